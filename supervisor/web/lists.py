"""Long lists, a page at a time. Each query follows an index, so none sorts a whole table."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Query
from sqlmodel import col, func, select

from supervisor.runs.ownership import status_of
from supervisor.store.home import Home
from supervisor.store.tables import Candidate, Run

Row = TypeVar("Row", Candidate, Run)
Older = Annotated[int, Query(ge=0, le=10**6)]  # pages back from the newest

_CYCLES_SHOWN = 8


@dataclass(frozen=True)
class Listing:
    candidates: list[Candidate]
    older: int
    has_older: bool


def list_candidates(home: Home, older: int, size: int, *conditions: Any) -> Listing:
    """The waiting ones first."""
    is_waiting = col(Candidate.state) == "waiting"
    rows = _newest(home, Candidate, is_waiting, conditions, older * size, size + 1)
    return Listing(rows[:size], older, len(rows) > size)


def list_waiting(home: Home, older: int, size: int) -> Listing:
    rows = _slice(home, Candidate, [Candidate.state == "waiting"], older * size, size + 1)
    return Listing(rows[:size], older, len(rows) > size)


def list_cycles(home: Home, *conditions: Any) -> list[tuple[Run, str]]:
    """The unfinished ones first, each with its status."""
    is_unfinished = col(Run.status).in_(["running", "paused"])
    runs = _newest(home, Run, is_unfinished, conditions, 0, _CYCLES_SHOWN)
    return [(run, status_of(home, run)) for run in runs]


def _newest(
    home: Home, table: type[Row], first: Any, conditions: Any, skip: int, most: int
) -> list[Row]:
    rows = _slice(home, table, [first, *conditions], skip, most)
    if len(rows) == most:
        return rows
    if skip:
        skip = max(0, skip - home.all(select(func.count()).where(first, *conditions))[0])
    return rows + _slice(home, table, [~first, *conditions], skip, most - len(rows))


def _slice(home: Home, table: type[Row], conditions: Any, skip: int, most: int) -> list[Row]:
    query = select(table).where(*conditions).order_by(col(table.created).desc())
    return home.all(query.offset(skip).limit(most))
