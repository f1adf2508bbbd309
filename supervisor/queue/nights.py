"""A night belongs to the process that holds the queue's lock. A free lock means that one died."""

import time

from filelock import FileLock
from sqlmodel import col, select

from supervisor.store.cycle_status import CycleStatus
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.queue import Night, QueueEntry

_NIGHTS_LISTED = 10
_LOOK_SECONDS = 0.05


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


def is_cut_short_at(home: Home, status: CycleStatus) -> bool:
    """Whether a night was cut short in this cycle's turn, and so has to go on with it."""
    in_turn = QueueEntry.cycle == status.cycle.id, col(QueueEntry.ended).is_(None)
    entry = home.first(select(QueueEntry).where(*in_turn))
    if status.has_owner or not (entry and entry.night):
        return False
    while night_status(home, home.get(Night, entry.night)) == "running":
        if not home.get(CycleRow, entry.cycle).held:
            return False
        time.sleep(_LOOK_SECONDS)  # the night pauses a moment after its cycle
    return True
