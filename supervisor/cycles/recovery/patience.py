"""A cycle with a deadline waits for its model's server to come back, and for room on the disk."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from sandbox.errors import Stopped
from supervisor.durations import roughly, when
from supervisor.errors import Outage, explain, is_disk_full
from supervisor.models.providers.remote import RemoteModel
from supervisor.models.waiting import pause
from supervisor.store.events import CycleProgress
from supervisor.store.home import has_room
from zencode.model import Model, Prompt, Reply

T = TypeVar("T")

_PAUSES = (0.5, 2.0, 4.0, 8.0, 15.0)  # before each retry; the last is repeated
_DISK_PAUSE = 5.0


class Patience:
    def __init__(self, progress: CycleProgress, seconds: float | None) -> None:
        """With None for `seconds`, nothing is waited for."""
        self._progress, self.is_on = progress, seconds is not None
        self._deadline = time.monotonic() + (seconds or 0)
        self.waited = 0.0  # seconds

    def around(self, model: Model) -> Model:
        """Its conversations outlast an outage, for as long as their own time does."""
        return (
            _PatientModel(model, self) if self.is_on and isinstance(model, RemoteModel) else model
        )

    def outlast(self, work: Callable[[int], T], should_stop: Callable[[], bool]) -> T:
        """Call `work`, with the number of its failures so far, until it meets no Outage.

        The Outage is raised if the time ends first, be it the cycle's or that of `should_stop`.
        """
        failures, last, retry_at, began = 0, None, 0.0, time.monotonic()
        with ExitStack() as notice:
            while True:
                try:
                    pause(retry_at - time.monotonic(), should_stop if last else _never)
                    result = work(failures)
                    break
                except Stopped:
                    if not last or self._progress.should_stop():
                        raise
                    last.retry_after = retry_at - time.monotonic()
                    raise last from None
                except Outage as outage:
                    seconds = max(_PAUSES[min(failures, len(_PAUSES) - 1)], outage.retry_after)
                    if (retry_at := time.monotonic() + seconds) >= self._deadline:
                        raise
                    notice.close()
                    words = f"{str(outage).rstrip('.')}. Trying again in {roughly(seconds)}."
                    shown = f"Waiting for the model (last try: {when(time.time())}). {words}"
                    notice.enter_context(self._progress.waiting(shown))
                    if not last:
                        self._progress.say(f"{words} The cycle waits for as long as it has time.")
                    failures, last, self.waited = failures + 1, outage, self.waited + seconds
        if last:
            self._progress.say(
                f"The model answers again, after {roughly(time.monotonic() - began)}."
            )
        return result

    def outlast_full_disk(self, work: Callable[[], T], folder: Path) -> T:
        interrupted = self._progress.interrupted.is_set
        while True:
            try:
                return work()
            except OSError as error:
                if not is_disk_full(error) or time.monotonic() >= self._deadline:
                    raise
                words = f"{explain(error)[0]} The cycle goes on once there is room in {folder}."
                logging.getLogger("coldframe").warning("Warning: %s", words)  # no event would fit
            pause(_DISK_PAUSE, interrupted)
            while not has_room(folder) and time.monotonic() < self._deadline:
                pause(_DISK_PAUSE, interrupted)


@dataclass(frozen=True)
class _PatientModel:
    model: RemoteModel
    patience: Patience

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        return self.patience.outlast(
            lambda failures: self.model.try_reply(prompt, should_stop, failures), should_stop
        )


def _never() -> bool:
    return False
