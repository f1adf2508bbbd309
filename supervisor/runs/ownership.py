"""A cycle belongs to the process that holds its file lock. A free lock means that one died."""

from filelock import FileLock
from sqlmodel import col, select

from supervisor.cycles.plan import CycleOptions
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow


def claim(home: Home, cycle_id: str, patience: float = 0.5) -> FileLock | None:
    """The lock, now held, unless the cycle has an owner. Patience outlasts a mere look."""
    return home.try_lock(f"run-{cycle_id}", patience)


def status_of(home: Home, cycle: CycleRow) -> str:
    """The row's status, or `interrupted` if it says running and nobody is running it."""
    if cycle.status != "running" or not (lock := claim(home, cycle.id, patience=0)):
        return cycle.status
    try:
        status = home.get(CycleRow, cycle.id).status  # its owner may have finished a moment ago
    finally:
        lock.release()
    return "interrupted" if status == "running" else status


def unfinished(home: Home) -> list[tuple[CycleRow, str]]:
    """Each cycle that is running, paused or interrupted, newest first, with that status."""
    query = select(CycleRow).where(col(CycleRow.status).in_(["running", "paused"]))
    return [
        (cycle, status_of(home, cycle))
        for cycle in home.all(query.order_by(col(CycleRow.created).desc()))
    ]


def cut_short(home: Home, target: str, options: CycleOptions) -> CycleRow | None:
    """The newest paused or interrupted cycle of the kind that is being asked for."""
    for cycle, status in unfinished(home):
        same = cycle.replay if options.replay else (cycle.replay, cycle.via) == (False, options.via)
        same = same and cycle.target == target and options.seed in (None, cycle.seed)
        same = same and cycle.task == (options.task and options.task.strip())
        if same and not cycle.goal and status in ("paused", "interrupted"):
            return cycle
    return None
