"""How far long work has come, and how long it may still take."""

from dataclasses import dataclass

from supervisor.cycles.plan import attempts_of
from supervisor.cycles.search import seconds_to_go
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow


@dataclass(frozen=True)
class Pace:
    share: float | None = None  # that is done, or of a cycle's budget that is spent
    seconds_left: float | None = None  # at most, since a cycle ends once every case passes


def pace_of(home: Home, cycle: CycleRow) -> Pace:
    if cycle.total:  # a step that counts its own work, such as a download
        return Pace(cycle.done / cycle.total)
    attempts = attempts_of(home, cycle.id)
    if cycle.stop_requested or not (left := seconds_to_go(cycle, attempts)):
        return Pace()
    spent = sum(attempt.seconds for attempt in attempts)
    return Pace(spent / (spent + left), left)
