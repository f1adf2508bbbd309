"""The first page: what waits, what is running, and whether things got better."""

from fastapi import APIRouter, Response
from sqlmodel import col, select

from operators.roster import Operator
from supervisor.goals import inbox, records
from supervisor.review.teaching import unread_replies
from supervisor.runs.ownership import status_of
from supervisor.store.events import frames_of
from supervisor.store.goal_tables import Goal
from supervisor.store.tables import Run
from supervisor.web.context import TheHome
from supervisor.web.goals import branches
from supervisor.web.history import gain_of
from supervisor.web.lists import Older, list_cycles, list_waiting
from supervisor.web.pace import pace_of
from supervisor.web.rendering import page
from supervisor.web.target_cards import target_cards

router = APIRouter()

_WAITING_SHOWN = 8
_CYCLES_SHOWN = 5


@router.get("/")
def overview(home: TheHome, older: Older = 0) -> Response:
    started = select(Run).where(Run.status == "running").order_by(col(Run.created).desc())
    running = [run for run in home.all(started) if status_of(home, run) == "running"]
    goals, cards = records.forest(home), target_cards(home)
    operated = {
        run.operator: (run, frames_of(home, run.id)[-1:]) for run in running if run.operator
    }
    busy = {run.goal for run in running}
    return page(
        "overview.html",
        waiting=inbox.count_waiting(home),
        listing=list_waiting(home, older, _WAITING_SHOWN),
        asks=[(ask, home.get(Goal, ask.goal)) for ask in inbox.open_asks(home)],
        unread=len(unread_replies(home)),
        running=[(run, pace_of(home, run)) for run in running],
        at_work=[g for _, g in goals if g.id not in busy and records.is_at_work(home, g)],
        operators={name: operated.get(name) for name in Operator} if operated else {},
        gains=[gain for card in cards if (gain := gain_of(home, card.target.name))],
        branches=branches(home, goals),
        runs=list_cycles(home, 0, _CYCLES_SHOWN, col(Run.id).not_in([run.id for run in running])),
        cards=cards,
    )
