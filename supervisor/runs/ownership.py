"""Find a cycle that nobody is running, and take it over."""

import time

from filelock import FileLock
from sqlmodel import select

from supervisor.cycles.plan import CycleOptions
from supervisor.store.cycle_status import claim, cycle_status, unfinished_cycles
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow

_LOOK_SECONDS = 0.05


def status_of(home: Home, cycle: CycleRow) -> str:
    return cycle_status(home, cycle).word


def unfinished(home: Home) -> list[tuple[CycleRow, str]]:
    """Each cycle that is running, paused or interrupted, newest first, with that status."""
    return [(status.cycle, status.word) for status in unfinished_cycles(home)]


def take_over(home: Home, cycle_id: str, patience: float = 0.5) -> FileLock | None:
    """As `claim`, but an owner that is halting the cycle is waited for."""
    while not (lock := claim(home, cycle_id, patience)):
        cycle = home.first(select(CycleRow).where(CycleRow.id == cycle_id))
        if not (cycle and (cycle.is_pausing or cycle.status in ("paused", "failed"))):
            break
        time.sleep(_LOOK_SECONDS)
    return lock


def cut_short(home: Home, target: str, options: CycleOptions) -> CycleRow | None:
    """The newest paused or interrupted cycle of the kind that is being asked for."""
    for status in unfinished_cycles(home):
        cycle = status.cycle
        same = cycle.replay if options.replay else (cycle.replay, cycle.via) == (False, options.via)
        same = same and cycle.target == target and options.seed in (None, cycle.seed)
        same = same and cycle.task == (options.task and options.task.strip())
        if same and status.can_resume and not status.has_owner:
            return cycle
    return None
