"""One entry's turn: run its cycle within its share, through whatever faults may pass."""

import errno
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sandbox.errors import Stopped
from supervisor.cycles import search
from supervisor.cycles.plan import attempts_of
from supervisor.errors import (
    Outage,
    explain,
    is_disk_full,
    kind_of_fault,
    log_if_unexpected,
    unless_disk_full,
)
from supervisor.models.waiting import pause
from supervisor.progress import Progress
from supervisor.queue.budget import Share
from supervisor.queue.entries import cycle_of
from supervisor.queue.plans import Planner
from supervisor.runs.foreground import follow
from supervisor.runs.ownership import status_of
from supervisor.runs.recording import save_recording
from supervisor.runs.runner import Runner
from supervisor.store.costs import cost_of
from supervisor.store.cycle_status import claim
from supervisor.store.events import storable
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.queue import Night, QueueEntry

_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 30.0
_ENGINE_FAULTS = 3  # with no attempt between them, from an engine that answers
_LOOK_SECONDS, _SAVE_SECONDS = 0.25, 5.0
# A cycle's own clock leaves out the examiner and scoring the base, so it may need a little longer.
_GRACE_SECONDS, _GRACE_PART = 60.0, 0.1


@dataclass(frozen=True)
class Fault:
    outcome: str
    remedy: str
    kind: str | None  # see `kind_of_fault`


@dataclass(frozen=True)
class NightResources:
    """What all the turns of a night use."""

    home: Home
    night: Night
    runner: Runner
    planner: Planner
    progress: Progress


class Turn:
    """It is its cycle's Progress, and so tells that when to stop."""

    def __init__(self, resources: NightResources, entry: QueueEntry, share: Share) -> None:
        self._home, self._night, self._runner = resources.home, resources.night, resources.runner
        self._planner, self._progress = resources.planner, resources.progress
        self._entry, self._share = entry, share
        self._began = time.monotonic() - max(entry.seconds, self._seconds_of_attempts())
        self._saved = time.monotonic()

    def take(self) -> None:
        """A fault ends the entry, not the night. Pause or an ending process raises Stopped."""
        home, entry = self._home, self._entry
        try:
            if fault := self._run_patiently():
                self.warn(f"{fault.outcome} {fault.remedy}")
                self._ship_the_best()
        finally:
            self._save_clock()
        if cycle := cycle_of(home, entry):
            home.update(entry, dollars=cost_of(home, [cycle]).dollars)
            if (path := entry.record) and not fault:
                fault = _fault_of(lambda: save_recording(home, cycle, Path(path)))
        self._note(fault, ended=time.time())

    def say(self, text: str) -> None:
        self._progress.say(text)

    def warn(self, text: str) -> None:
        self._progress.warn(text)

    def doing(self, text: str, done: int = 0, total: int = 0) -> None:
        self._progress.doing(text, done, total)

    def should_stop(self) -> bool:
        """Every wait calls this, so it also keeps the time that a crash must not forget."""
        if time.monotonic() >= self._saved + _SAVE_SECONDS:
            self._save_clock()
        grace = max(_GRACE_SECONDS, _GRACE_PART * self._share.seconds)
        return self._seconds_left < -grace or self._home.get(Night, self._night.id).stop_requested

    def _run_patiently(self) -> Fault | None:
        seconds, engine_faults, attempts = _FIRST_PAUSE, 0, 0
        while fault := self._run():
            if (finished := len(attempts_of(self._home, self._entry.cycle))) > attempts:
                seconds, engine_faults, attempts = _FIRST_PAUSE, 0, finished
            engine_faults += fault.kind == "engine"
            if not fault.kind or engine_faults > _ENGINE_FAULTS or not self._wait(fault, seconds):
                return fault
            seconds = min(2 * seconds, _LONGEST_PAUSE)
        return None

    def _ship_the_best(self) -> None:
        home, cycle = self._home, cycle_of(self._home, self._entry)
        if cycle and not cycle.stop_requested and search.pick(cycle, attempts_of(home, cycle.id)):
            home.update_cycle(cycle.id, stop_requested=True)
            self._run()

    def _run(self) -> Fault | None:
        """Until the cycle finishes or halts."""
        self._note(None)
        fault = _fault_of(self._start_and_follow)
        cycle = cycle_of(self._home, self._entry)
        if cycle and cycle.status == "finished":
            return None
        if self._runner.is_ending() or (cycle and cycle.held and not fault):
            raise Stopped
        return fault or (Fault(cycle.outcome, cycle.remedy, cycle.fault) if cycle else None)

    def _start_and_follow(self) -> None:
        home = self._home
        self._wait_for_other_owner()
        if (cycle := self._planner.cycle_for(self._entry)).status == "finished":
            return
        cycle.stop_requested |= self.should_stop()
        cycle.max_seconds = self._seconds_of_attempts() + max(0, self._seconds_left)
        cycle.max_tokens = self._share.tokens
        follow(home, self, self._runner, cycle)
        if status_of(home, home.get(CycleRow, cycle.id)) == "interrupted":
            raise OSError(errno.ENOSPC, "", str(home.folder))  # it had no room to say why it halted

    def _wait_for_other_owner(self) -> None:
        """The dashboard, or `coldframe cycle`, may have taken the cycle up."""
        while not (lock := claim(self._home, self._entry.cycle, patience=0)):
            if self.should_stop():
                self._home.update_cycle(self._entry.cycle, stop_requested=True)
            pause(_LOOK_SECONDS, self._runner.is_ending)
        lock.release()

    def _wait(self, fault: Fault, seconds: float) -> bool:
        """False if the share, or the night, ends first."""
        self._note(fault)
        self.say(f"{fault.outcome} Trying again in {seconds:g} s.")
        until = time.monotonic() + seconds
        while self._seconds_left > 0 and not self.should_stop():
            if time.monotonic() >= until:
                return True
            pause(min(seconds, _LOOK_SECONDS), self._runner.is_ending)
        return False

    @property
    def _seconds_left(self) -> float:
        return self._began + self._share.seconds - time.monotonic()

    def _seconds_of_attempts(self) -> float:
        return sum(attempt.seconds for attempt in attempts_of(self._home, self._entry.cycle))

    @unless_disk_full()  # which is the cycle's to wait out
    def _save_clock(self) -> None:
        self._saved = time.monotonic()
        self._home.update(self._entry, seconds=self._saved - self._began)
        self._home.update(self._night, seen=time.time())

    def _note(self, fault: Fault | None, **more: float) -> None:
        outcome, remedy = (fault.outcome, fault.remedy) if fault else ("", "")
        self._home.update(self._entry, outcome=storable(outcome), remedy=storable(remedy), **more)


def _fault_of(work: Callable[[], None]) -> Fault | None:
    try:
        work()
    except Stopped:
        raise
    except Exception as error:
        if is_disk_full(error):  # the next entry would fare no better
            raise
        log_if_unexpected("A cycle of the queue", error)
        if isinstance(error, Outage):  # once it is planned, a cycle waits for its model itself
            return Fault(*explain(error), "outage")
        return Fault(*explain(error), kind_of_fault(error))
    return None
