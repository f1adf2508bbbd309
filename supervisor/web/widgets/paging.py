"""Long lists, a page at a time. Each query follows an index, so none sorts a whole table."""

import time
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Header, Query
from sqlmodel import col, func, select

from supervisor.candidates.status import columns_now, out_of_date
from supervisor.goals.status.inbox import AWAITS_REVIEW
from supervisor.store.cycle_status import IS_UNFINISHED, CycleStatus, cycle_status
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow
from supervisor.targets.state import Columns

Row = TypeVar("Row", Candidate, CycleRow)
T = TypeVar("T")
Older = Annotated[int, Query(ge=0, le=10**6)]  # pages back from the newest
Polled = Annotated[bool, Header(alias="HX-Request")]  # the page asked, and no person

_REST = 20  # times as long as it took to read a target
_READ: dict[tuple[Path, str], tuple[Columns, float]] = {}  # and until when polls reuse it

IS_WAITING = col(Candidate.state) == "waiting"


@dataclass(frozen=True)
class Paged(Generic[T]):
    rows: Sequence[T]
    older: int
    has_older: bool

    @classmethod
    def of(cls, rows: Sequence[T], older: int, size: int) -> "Paged[T]":
        """`rows` begin with this page's, and go on if there are more."""
        return cls(rows[:size], older, len(rows) > size)


@dataclass(frozen=True)
class CandidateList(Paged[Candidate]):
    out_of_date: Set[str] = frozenset()  # ids


def list_candidates(home: Home, older: int, size: int, *conditions: Any) -> CandidateList:
    """The waiting ones first."""
    rows = _in_two_parts(home, Candidate, IS_WAITING, conditions, older * size, size + 1)
    return CandidateList(rows[:size], older, len(rows) > size, out_of_date(home, rows[:size]))


def list_waiting(home: Home, older: int, size: int, *, polled: bool = False) -> CandidateList:
    rows = newest(home, Candidate, [AWAITS_REVIEW], size + 1, older * size)
    stale = out_of_date(home, rows[:size], partial(_columns, reuse=polled))
    return CandidateList(rows[:size], older, len(rows) > size, stale)


def _columns(home: Home, target: str, *, reuse: bool) -> Columns:
    """A page that refreshes itself must not keep a core busy with reading a large project."""
    began, key = time.monotonic(), (home.folder, target)
    if not (reuse and key in _READ and began < _READ[key][1]):
        columns = columns_now(home, target)
        _READ[key] = columns, began + (time.monotonic() - began) * _REST
    return _READ[key][0]


def list_cycles(
    home: Home, older: int, size: int, *conditions: Any
) -> Paged[tuple[CycleRow, CycleStatus, Candidate | None]]:
    """The unfinished ones first, each with its status and the candidate that it left."""
    cycles = _in_two_parts(home, CycleRow, IS_UNFINISHED, conditions, older * size, size + 1)
    query = select(Candidate).where(col(Candidate.run).in_([cycle.id for cycle in cycles]))
    left = {candidate.run: candidate for candidate in home.all(query)}
    return Paged.of(
        [(cycle, cycle_status(home, cycle), left.get(cycle.id)) for cycle in cycles], older, size
    )


def neighbours(home: Home, candidate: Candidate) -> tuple[str | None, str | None]:
    """The waiting candidates before and after it in their list. After the last comes the first."""
    waiting = select(Candidate.id).where(AWAITS_REVIEW, Candidate.id != candidate.id)
    made = col(Candidate.created)
    newer = home.first(waiting.where(made > candidate.created).order_by(made))
    older = home.first(waiting.where(made <= candidate.created).order_by(made.desc()))
    return newer, older or home.first(waiting.order_by(made.desc()))


def newest(home: Home, table: type[Row], conditions: Any, most: int, skip: int = 0) -> list[Row]:
    query = select(table).where(*conditions).order_by(col(table.created).desc())
    return home.all(query.offset(skip).limit(most))


def _in_two_parts(
    home: Home, table: type[Row], first: Any, conditions: Any, skip: int, most: int
) -> list[Row]:
    rows = newest(home, table, [first, *conditions], most, skip)
    if len(rows) == most:
        return rows
    if skip:
        skip = max(0, skip - home.all(select(func.count()).where(first, *conditions))[0])
    return rows + newest(home, table, [~first, *conditions], most - len(rows), skip)
