"""The first page: what waits, what runs, and the targets."""

from pathlib import Path

from fastapi import APIRouter, Response
from sqlmodel import col, select

from corpus.target import parse_target
from operators.roster import Operator
from supervisor.errors import EXPECTED
from supervisor.goals.records import forest
from supervisor.models.replay import recorded_examples
from supervisor.review.teaching import unread_replies
from supervisor.runs.ownership import status_of
from supervisor.store.basis import read_config
from supervisor.store.events import frames_of
from supervisor.store.home import Home
from supervisor.store.shipped import is_outdated, kind_of
from supervisor.store.tables import Event, Registration, Run
from supervisor.store.targets import list_targets
from supervisor.web.context import TheHome
from supervisor.web.goals import branches
from supervisor.web.lists import Older, list_candidates, list_cycles
from supervisor.web.rendering import page

router = APIRouter()

_PAGE = 25


@router.get("/")
def overview(home: TheHome, older: Older = 0) -> Response:
    return page(
        "overview.html",
        branches=branches(home, forest(home)),
        listing=list_candidates(home, older, _PAGE),
        runs=list_cycles(home),
        targets=[
            (target, _task(target), kind_of(target), is_outdated(target))
            for target in list_targets(home)
        ],
        operators=_operators(home),
        unread=len(unread_replies(home)),
        recorded=recorded_examples(),
    )


def _operators(home: Home) -> dict[str, tuple[Run, list[Event]] | None]:
    """For each of the two, its running cycle and that cycle's newest frame."""
    busy: dict[str, tuple[Run, list[Event]] | None] = dict.fromkeys(Operator)
    running = select(Run).where(Run.status == "running").order_by(col(Run.created).desc())
    for run in home.all(running):
        if run.operator and status_of(home, run) == "running":
            busy[run.operator] = run, frames_of(home, run.id)[-1:]
    return busy


def _task(registration: Registration) -> str:
    try:
        if registration.config:
            return parse_target(registration.config.encode()).task
        return read_config(Path(registration.folder))[1].task
    except EXPECTED as error:
        return str(error)
