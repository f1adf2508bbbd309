"""The cycle that an entry of the queue stands for."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from supervisor.cycles.plan import CycleOptions, plan_cycle, replan
from supervisor.errors import EXPECTED, SupervisorError
from supervisor.queue.entries import cycle_of, options_of
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.queue import Night, QueueEntry
from supervisor.targets.registry import find_target
from supervisor.targets.state import current_state


class Planner:
    """Chooses models when the night begins, while the person can still read a warning.

    A server that is away between two cycles is then waited for, and not replaced by another.
    """

    def __init__(self, home: Home, night: Night) -> None:
        self._home, self._night = home, night
        self._ahead: dict[int, CycleRow] = {}

    def plan_ahead(self, entries: Iterable[QueueEntry]) -> list[tuple[QueueEntry, Exception]]:
        """Returns those that could not start now, each with its reason."""
        refused: list[tuple[QueueEntry, Exception]] = []
        for entry in entries:
            try:
                if not cycle_of(self._home, entry):
                    self._ahead[entry.id] = self._plan(entry)
            except EXPECTED as error:
                refused.append((entry, error))
        return refused

    def cycle_for(self, entry: QueueEntry) -> CycleRow:
        """The one that has begun, or a new one on the source as it is now. It is not saved."""
        home, options = self._home, options_of(entry)
        if cycle := cycle_of(home, entry):
            with suppress(SupervisorError):  # then it waits for the model that it had
                replan(home, cycle, CycleOptions(options.model, download=options.download))
            return cycle
        if options.replay or options.version or not (cycle := self._ahead.get(entry.id)):
            return self._plan(entry)
        state = current_state(home, find_target(home, entry.target))
        return cycle.sqlmodel_update({**state.keep(home.blobs), "created": time.time()})

    def _plan(self, entry: QueueEntry) -> CycleRow:
        """The night's budget lifts the usual limit on attempts, as a cycle's own would."""
        home, night, own = self._home, self._night, options_of(entry)
        options = replace(
            own, seconds=own.seconds or night.max_seconds, tokens=own.tokens or night.max_tokens
        )
        registration = find_target(home, entry.target)
        cycle = plan_cycle(home, registration, current_state(home, registration), options)
        cycle.id = entry.cycle
        return cycle
