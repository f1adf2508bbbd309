"""All candidates and all cycles, paged and filtered."""

from typing import Any

from fastapi import APIRouter, Response

from corpus.verdict import Verdict
from supervisor.store.cycle_status import STATUSES, has_status
from supervisor.store.events import storable
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow
from supervisor.targets.registry import list_targets
from supervisor.web.context import TheHome
from supervisor.web.rendering import page
from supervisor.web.widgets.paging import Older, list_candidates, list_cycles

router = APIRouter()

PAGE = 25
_STATES = "waiting", "applied", "undone", "rejected", "carried"


@router.get("/candidates")
def candidates(
    home: TheHome, older: Older = 0, target: str = "", verdict: str = "", state: str = ""
) -> Response:
    chosen = _given(target=target, verdict=verdict, state=state)
    return page(
        "candidates.html",
        listing=list_candidates(home, older, PAGE, *_conditions(Candidate, chosen)),
        chosen=chosen,
        choices={"target": target_names(home), "verdict": list(Verdict), "state": _STATES},
    )


@router.get("/cycles")
def cycles(home: TheHome, older: Older = 0, target: str = "", status: str = "") -> Response:
    chosen = _given(target=target, status=status)
    conditions = _conditions(CycleRow, _given(target=target))
    conditions += [has_status(home, chosen["status"])] if status else []
    return page(
        "cycles.html",
        cycles=list_cycles(home, older, PAGE, *conditions),
        chosen=chosen,
        choices={"target": target_names(home), "status": STATUSES},
    )


def _given(**values: str) -> dict[str, str]:
    return {column: storable(value) for column, value in values.items() if value}


def _conditions(table: type[Candidate | CycleRow], chosen: dict[str, str]) -> list[Any]:
    return [getattr(table, column) == value for column, value in chosen.items()]


def target_names(home: Home) -> list[str]:
    return [target.name for target in list_targets(home)]
