"""A night belongs to the process that holds the queue's lock. A free lock means that one died."""

from filelock import FileLock
from sqlmodel import col, select

from supervisor.store.home import Home
from supervisor.store.tables.queue import Night

_NIGHTS_LISTED = 10


def claim_queue(home: Home, patience: float = 0.5) -> FileLock | None:
    """The lock, now held, unless the queue is running. Patience outlasts a mere look."""
    return home.try_lock("queue", patience)


def newest_nights(home: Home) -> list[Night]:
    return home.all(select(Night).order_by(col(Night.created).desc()).limit(_NIGHTS_LISTED))


def last_night(home: Home) -> Night | None:
    return next(iter(newest_nights(home)), None)


def unfinished_night(home: Home) -> Night | None:
    """There is at most one."""
    return home.first(select(Night).where(Night.status != "finished"))


def night_status(home: Home, night: Night) -> str:
    """The row's status, or `interrupted` if it says running and nobody is running it."""
    if night.status != "running" or not (lock := claim_queue(home, patience=0)):
        return night.status
    try:
        status = home.get(Night, night.id).status  # its owner may have finished a moment ago
    finally:
        lock.release()
    return "interrupted" if status == "running" else status
