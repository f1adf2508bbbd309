"""A run belongs to the process that holds its file lock. A free lock means that one died."""

from filelock import FileLock
from sqlmodel import col, select

from supervisor.cycles.plan import Wishes
from supervisor.store.home import Home
from supervisor.store.tables import Run


def claim(home: Home, run_id: str, patience: float = 0.5) -> FileLock | None:
    """The lock, now held, unless the run has an owner. Patience outlasts a mere look."""
    return home.try_lock(f"run-{run_id}", patience)


def status_of(home: Home, run: Run) -> str:
    """The row's status, or `interrupted` if it says running and nobody is running it."""
    if run.status != "running" or not (lock := claim(home, run.id, patience=0)):
        return run.status
    try:
        status = home.get(Run, run.id).status  # its owner may have finished a moment ago
    finally:
        lock.release()
    return "interrupted" if status == "running" else status


def unfinished(home: Home) -> list[tuple[Run, str]]:
    """Each run that is running, paused or interrupted, newest first, with that status."""
    query = select(Run).where(col(Run.status).in_(["running", "paused"]))
    return [
        (run, status_of(home, run)) for run in home.all(query.order_by(col(Run.created).desc()))
    ]


def cut_short(home: Home, target: str, wishes: Wishes) -> Run | None:
    """The newest paused or interrupted cycle of the kind that is being asked for."""
    for run, status in unfinished(home):
        same = run.replay if wishes.replay else (run.replay, run.via) == (False, wishes.via)
        same = same and run.target == target and wishes.seed in (None, run.seed)
        if same and not run.goal and status in ("paused", "interrupted"):
            return run
    return None
