"""How a cycle stands, for every page, report and command.

A cycle belongs to the process that holds its file lock. A free lock means that one died.
"""

import errno
from dataclasses import dataclass
from typing import Any

from filelock import FileLock
from sqlmodel import col, select

from supervisor.errors import explain
from supervisor.store.home import Home, has_room
from supervisor.store.tables.core import CycleRow

STATUSES = "running", "paused", "interrupted", "failed", "finished"
IS_UNFINISHED = col(CycleRow.status).in_(["running", "paused"])
PAUSED_BY_PERSON = "You paused it."


@dataclass(frozen=True)
class CycleStatus:
    cycle: CycleRow
    word: str  # one of STATUSES
    line: str  # what it is doing, or why it does nothing
    remedy: str = ""
    has_owner: bool = False  # which a paused operator's cycle keeps

    @property
    def can_pause(self) -> bool:
        """Of a goal's tasks only an operator can. For the others, the goal is paused."""
        cycle = self.cycle
        is_ending = cycle.stop_requested or cycle.held
        return (
            self.word == "running" and not is_ending and (cycle.via == "operator" or not cycle.goal)
        )

    @property
    def can_resume(self) -> bool:
        return self.word not in ("running", "finished") and (self.has_owner or not self.cycle.goal)

    @property
    def can_stop(self) -> bool:
        is_resting = self.word in ("paused", "interrupted") and not self.cycle.goal
        return self.has_owner or is_resting


def claim(home: Home, cycle_id: str, patience: float = 0.5) -> FileLock | None:
    """The lock, now held, unless the cycle has an owner. Patience outlasts a mere look."""
    return home.try_lock(f"run-{cycle_id}", patience)


def cycle_status(home: Home, cycle: CycleRow) -> CycleStatus:
    if cycle.status == "running":
        if not (lock := claim(home, cycle.id, patience=0)):
            return _with_owner(home, cycle)
        try:
            cycle = home.get(CycleRow, cycle.id)  # its owner may have finished a moment ago
        finally:
            lock.release()
    if cycle.status != "running":
        return CycleStatus(cycle, cycle.status, cycle.outcome, cycle.remedy)
    if cycle.held:
        return CycleStatus(cycle, "paused", PAUSED_BY_PERSON)
    if not has_room(home.folder):  # so the row could not say why it halted
        return CycleStatus(cycle, "interrupted", *_full_disk(home))
    gone = "The process that ran it is gone."
    line = f"{gone} It could not go on. {cycle.outcome}" if cycle.outcome else gone
    return CycleStatus(cycle, "interrupted", line, cycle.remedy)


def unfinished_cycles(home: Home) -> list[CycleStatus]:
    """Those that are running, paused or interrupted, newest first."""
    query = select(CycleRow).where(IS_UNFINISHED).order_by(col(CycleRow.created).desc())
    return [cycle_status(home, cycle) for cycle in home.all(query)]


def running_rows(home: Home) -> list[CycleStatus]:
    """Those whose rows say running, newest first. Only their status can differ from the row's."""
    query = select(CycleRow).where(CycleRow.status == "running")
    return [
        cycle_status(home, one) for one in home.all(query.order_by(col(CycleRow.created).desc()))
    ]


def has_status(home: Home, word: str) -> Any:
    """The condition that selects those cycles."""
    if word in ("failed", "finished"):
        return CycleRow.status == word
    ids = [status.cycle.id for status in running_rows(home) if status.word == word]
    is_stored = (col(CycleRow.status) == word) & (col(CycleRow.status) != "running")
    return IS_UNFINISHED & (is_stored | col(CycleRow.id).in_(ids))


def _with_owner(home: Home, cycle: CycleRow) -> CycleStatus:
    word, line, remedy = "running", cycle.doing or "Starting", ""
    if not has_room(home.folder):
        full, remedy = _full_disk(home)
        line = f"Waiting for room. {full}"
    elif cycle.is_pausing:
        line = "Pausing"
    elif cycle.stop_requested:
        line = "Stopping"
    elif cycle.held and cycle.via == "operator":
        word, line = "paused", "The operator is paused."
    elif cycle.page:
        line = "ZenCode's page is open"
    return CycleStatus(cycle, word, line, remedy, has_owner=True)


def _full_disk(home: Home) -> tuple[str, str]:
    return explain(OSError(errno.ENOSPC, "", str(home.folder)))
