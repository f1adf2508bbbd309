"""Progress and transcripts go into one table, so any process can follow any cycle."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import delete
from sqlmodel import col, select

from sandbox.errors import Stopped
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow, Event

_STOP_POLL_SECONDS = 0.2


def storable(text: str) -> str:
    """PostgreSQL cannot store a NUL, and no database half of a surrogate pair."""
    return text.replace("\0", "\u2400").encode(errors="replace").decode()


class CycleProgress:
    """Stops for three reasons: a person pressed Stop or Pause, or this process is ending."""

    def __init__(self, home: Home, cycle_id: str, interrupted: threading.Event) -> None:
        self._home, self._cycle_id, self.interrupted = home, cycle_id, interrupted
        self._stop_requested = self.is_pausing = False
        self._next_look = 0.0
        self._heeding = True
        self._doing = self._around_bar = ""

    def say(self, text: str) -> None:
        self._home.save(Event(run=self._cycle_id, kind="progress", text=text))

    def warn(self, text: str) -> None:
        self._home.save(Event(run=self._cycle_id, kind="warning", text=text))

    def doing(self, text: str, done: int = 0, total: int = 0) -> None:
        """A full bar gives way to the work that it was a part of, such as an attempt."""
        if not total:
            self._around_bar = text
        elif done == total and self._around_bar:
            text, done, total = self._around_bar, 0, 0
        self._doing = text
        self._home.update_cycle(self._cycle_id, doing=text, done=done, total=total)

    @contextmanager
    def waiting(self, text: str) -> Iterator[None]:
        """Shown in place of what it is doing."""
        self._home.update_cycle(self._cycle_id, doing=storable(text))
        try:
            yield
        finally:
            self._home.update_cycle(self._cycle_id, doing=self._doing)

    def should_stop(self) -> bool:
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _STOP_POLL_SECONDS
            cycle = self._home.get(CycleRow, self._cycle_id)
            self.is_pausing |= self._heeding and cycle.is_pausing
            self._stop_requested = cycle.stop_requested or self.is_pausing
        return self.interrupted.is_set() or (self._heeding and self._stop_requested)

    def is_held(self) -> bool:
        return self._home.get(CycleRow, self._cycle_id).held

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """Stop ends the block, and the work so far is kept. The other reasons raise Stopped."""
        try:
            yield
        except Stopped:
            if self.interrupted.is_set() or self.is_pausing:
                raise
            self.wrap_up()

    def wrap_up(self) -> None:
        """Stop ends the attempts, not the scoring of the best one."""
        self._heeding = False


@dataclass(frozen=True)
class AttemptTranscript:
    home: Home
    cycle_id: str
    number: int

    def record(self, kind: str, text: str, **details: Any) -> None:
        text = storable(text)
        self.home.save(
            Event(run=self.cycle_id, attempt=self.number, kind=kind, text=text, details=details)
        )

    def clear(self) -> None:
        """Forget what an interrupted try at this attempt had written."""
        with self.home.transaction() as session:
            here = col(Event.run) == self.cycle_id, col(Event.attempt) == self.number
            session.exec(delete(Event).where(*here))


def events_of(home: Home, cycle_id: str, attempt: int | None = None, after: int = 0) -> list[Event]:
    """The cycle's own lines, or the transcript of one attempt."""
    query = select(Event).where(
        Event.run == cycle_id, Event.attempt == attempt, col(Event.id) > after
    )
    return home.all(query.order_by(col(Event.id)))


def frames_of(home: Home, cycle_id: str) -> list[Event]:
    """What the cycle's operator saw and did, step by step."""
    query = select(Event).where(Event.run == cycle_id, col(Event.kind).in_(["frame", "unread"]))
    return home.all(query.order_by(col(Event.id)))


def latest_act(home: Home, cycle_id: str) -> str:
    """What the agent is at, to follow the words for the attempt: ": wrote a.py"."""
    event = home.first(select(Event).where(Event.run == cycle_id).order_by(col(Event.id).desc()))
    if not event or event.attempt is None:
        return ""
    verb = {"write": "wrote", "run": "ran"}.get(event.kind)
    line = event.text.strip().partition("\n")[0][:50]
    return f": {verb} {line}" if verb else ": waiting for the model"
