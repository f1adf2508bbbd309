"""A goal's progress goes into its log, so that any process can follow it and pause it."""

import threading
import time

from supervisor.progress import with_count
from supervisor.store.events import storable
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, GoalEvent

_STOP_POLL_SECONDS = 0.2


class GoalProgress:
    def __init__(self, home: Home, goal: Goal, interrupted: threading.Event) -> None:
        self._home, self._goal, self._interrupted = home, goal, interrupted
        self._is_halted, self._next_look = False, 0.0

    def say(self, text: str, kind: str = "progress") -> None:
        self._home.save(GoalEvent(goal=self._goal.id, kind=kind, text=storable(text)))

    def warn(self, text: str) -> None:
        self.say(text, "warning")

    def doing(self, text: str, done: int = 0, total: int = 0) -> None:
        self._home.update(self._goal, doing=storable(with_count(text, done, total)))

    def should_stop(self) -> bool:
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _STOP_POLL_SECONDS
            goal = self._home.get(Goal, self._goal.id)
            self._is_halted = goal.paused or goal.archived
        return self._is_halted or self._interrupted.is_set()
