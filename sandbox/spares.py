"""Containers that are started ahead and removed afterwards, so that no command waits for either."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from sandbox.container import Blueprint, Container
from sandbox.errors import EngineFault

_LIFETIME = 6 * 3600  # of a spare, its job included: the label that says so cannot be changed
_BOOT_SECONDS = 60
_ANSWER_SECONDS = 2
# A run that never pauses gains nothing from spares, and would pay for those that are left over.
_LULL_SECONDS = 0.2
_REMOVAL_DELAY = 0.02  # lets the caller go on first


class Spares:
    """Each container is lent once and then removed. Safe from several threads.

    `first` spares are started at once. After that, up to `keep` are made in the lulls between
    commands.
    """

    def __init__(self, blueprint: Blueprint, *, keep: int, first: int) -> None:
        self._blueprint, self._keep = blueprint, keep
        self._changed = threading.Condition()
        self._ready: deque[Container] = deque()
        self._lent: set[Container] = set()
        self._timed: set[Container] = set()  # while one of these runs, no background work begins
        self._used: list[Container] = []
        self._chores: set[threading.Thread] = set()
        self._starting = self._awaited = 0
        self._last_use = time.monotonic()
        self._closed = self._failing = False
        with self._changed:
            for _ in range(first):
                self._start_spare()
        threading.Thread(target=self._tend, name="spares", daemon=True).start()

    def take(self, blueprint: Blueprint, lifetime: float, *, timed: bool = False) -> Container:
        """A spare if one fits and still answers, else a new container. Raises EngineFault."""
        fits = blueprint == self._blueprint and lifetime < _LIFETIME / 2
        while fits and (spare := self._next_spare()):
            if time.time() + lifetime < spare.expires and spare.answers(_ANSWER_SECONDS):
                return self._lend(spare, timed)
            self.give_back(spare)
        return self._lend(Container(blueprint, lifetime), timed)

    def give_back(self, container: Container) -> None:
        with self._changed:
            if container not in self._lent:
                return
            self._lent.remove(container)
            self._timed.discard(container)
            self._last_use = time.monotonic()
            if not self._closed:
                self._used.append(container)
                self._changed.notify_all()
                return
        container.remove()

    def close(self) -> None:
        """Remove every container, also those that are still lent."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            while True:
                self._used += [*self._ready, *self._lent]
                self._ready.clear()
                self._lent.clear()
                self._remove_used()
                if not self._chores:
                    return
                self._changed.wait()

    def _next_spare(self) -> Container | None:
        with self._changed:
            if not self._ready and self._starting > self._awaited:
                self._awaited += 1
                try:
                    self._changed.wait_for(lambda: self._ready or not self._starting)
                finally:
                    self._awaited -= 1
            self._last_use = time.monotonic()
            if not self._ready:
                return None
            self._lent.add(spare := self._ready.popleft())
            return spare

    def _lend(self, container: Container, timed: bool) -> Container:
        with self._changed:
            self._lent.add(container)
            self._last_use, self._failing = time.monotonic(), False
            self._changed.notify_all()
            if timed:
                self._remove_used()
                self._timed.add(container)
                self._changed.wait_for(lambda: not self._chores)
        return container

    def _tend(self) -> None:
        with self._changed:
            while not self._closed:
                self._changed.wait(None if self._timed else self._begin_chores())

    def _begin_chores(self) -> float | None:
        """Begin what is due, and return the seconds until more may be."""
        lull = time.monotonic() - self._last_use
        if self._used:
            if lull < _REMOVAL_DELAY and len(self._used) == 1:
                return _REMOVAL_DELAY - lull
            self._remove_used()
        if self._failing or self._starting or len(self._ready) >= self._keep:
            return None
        if lull < _LULL_SECONDS:
            return _LULL_SECONDS - lull
        self._start_spare()
        return None

    def _remove_used(self) -> None:
        while self._used:
            self._in_background(self._used.pop().remove)

    def _start_spare(self) -> None:
        self._starting += 1
        self._in_background(self._make_spare)

    def _make_spare(self) -> None:
        """A failure stops the refilling; the next command meets it for itself, and reports it."""
        spare, is_up = None, False
        try:
            with suppress(EngineFault):
                spare = Container(self._blueprint, _LIFETIME)
                is_up = spare.answers(_BOOT_SECONDS)
        finally:
            with self._changed:
                self._starting -= 1
                self._failing = not is_up
                if spare:
                    (self._ready if is_up else self._used).append(spare)

    def _in_background(self, action: Callable[[], None]) -> None:
        def work() -> None:
            try:
                action()
            finally:
                with self._changed:
                    self._chores.discard(thread)
                    self._changed.notify_all()

        thread = threading.Thread(target=work, name="spares", daemon=True)
        thread.start()
        self._chores.add(thread)
