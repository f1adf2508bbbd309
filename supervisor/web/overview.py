"""The first page: what waits, what runs, and the targets."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response
from sqlmodel import col, select

from supervisor.errors import EXPECTED
from supervisor.models.replay import recorded_examples
from supervisor.runs.ownership import status_of
from supervisor.store.basis import read_config
from supervisor.store.tables import Candidate, Registration, Run
from supervisor.store.targets import list_targets
from supervisor.web.context import TheHome
from supervisor.web.rendering import page

router = APIRouter()

_PAGE = 25
_RECENT_CYCLES = 8


@router.get("/")
def overview(home: TheHome, older: Annotated[int, Query(ge=0, le=10**6)] = 0) -> Response:
    waiting_first = col(Candidate.state) != "waiting", col(Candidate.created).desc()
    query = select(Candidate).order_by(*waiting_first).offset(older * _PAGE).limit(_PAGE + 1)
    candidates = home.all(query)
    unfinished_first = col(Run.status).not_in(["running", "paused"]), col(Run.created).desc()
    runs = home.all(select(Run).order_by(*unfinished_first).limit(_RECENT_CYCLES))
    return page(
        "overview.html",
        candidates=candidates[:_PAGE],
        older=older,
        has_older=len(candidates) > _PAGE,
        runs=[(run, status_of(home, run)) for run in runs],
        targets=[(target, _task(target)) for target in list_targets(home)],
        recorded=recorded_examples(),
    )


def _task(registration: Registration) -> str:
    try:
        return read_config(Path(registration.folder))[1].task
    except EXPECTED as error:
        return str(error)
