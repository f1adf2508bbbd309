"""The first page: what waits, what is running, and whether things got better."""

from fastapi import APIRouter, Response
from sqlmodel import col

from operators.roster import Operator
from supervisor.goals.status import inbox, records
from supervisor.store.cycle_status import running_rows
from supervisor.store.events import frames_of
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.goals import Goal
from supervisor.targets.teach import unread_replies
from supervisor.web.context import TheHome
from supervisor.web.pages.goal import branches
from supervisor.web.pages.queue import night_in_brief
from supervisor.web.rendering import page
from supervisor.web.widgets.history import gain_of
from supervisor.web.widgets.pace import pace_of
from supervisor.web.widgets.paging import Older, Polled, list_cycles, list_waiting
from supervisor.web.widgets.target_cards import target_cards

router = APIRouter()

_WAITING_SHOWN = 8
_CYCLES_SHOWN = 5


@router.get("/")
def overview(home: TheHome, older: Older = 0, polled: Polled = False) -> Response:
    owned = [status for status in running_rows(home) if status.has_owner]
    running = [status for status in owned if status.word == "running"]
    goals, cards = records.forest(home), target_cards(home)
    operated = {
        status.cycle.operator: (status, frames_of(home, status.cycle.id)[-1:])
        for status in owned
        if status.cycle.operator
    }
    busy = {status.cycle.goal for status in owned}
    kept = inbox.kept_gains(home)
    return page(
        "overview.html",
        waiting=inbox.count_waiting(home, kept),
        listing=list_waiting(home, older, _WAITING_SHOWN, polled=polled),
        items=[(item, home.get(Goal, item.goal)) for item in inbox.open_items(home)],
        kept=kept,
        unread=len(unread_replies(home)),
        running=[(status, pace_of(home, status.cycle)) for status in running],
        at_work=[g for _, g in goals if g.id not in busy and records.is_at_work(home, g)],
        operators={name: operated.get(name) for name in Operator} if operated else {},
        gains=[gain for card in cards if (gain := gain_of(home, card.target.name))],
        branches=branches(home, goals),
        cycles=list_cycles(
            home, 0, _CYCLES_SHOWN, col(CycleRow.id).not_in([status.cycle.id for status in running])
        ),
        cards=cards,
        night=night_in_brief(home),
    )
