"""How long work tells a person what it is doing, and learns that it should stop."""

import threading
import time
from collections.abc import Iterator
from typing import Protocol

_REFRESH_SECONDS = 0.1


class Progress(Protocol):
    def say(self, text: str) -> None:
        """A line that stays."""

    def warn(self, text: str) -> None: ...

    def doing(self, text: str, done: int = 0, total: int = 0) -> None:
        """What is happening now; the next call replaces it. With a total it is a bar."""

    def should_stop(self) -> bool: ...


def with_count(text: str, done: int, total: int) -> str:
    """What `doing` was told, as one line."""
    return f"{text} ({done:,} of {total:,} done)" if total else text


class Silent:
    """For work that nobody watches and nobody stops."""

    def say(self, text: str) -> None:
        pass

    def warn(self, text: str) -> None:
        pass

    def doing(self, text: str, done: int = 0, total: int = 0) -> None:
        pass

    def should_stop(self) -> bool:
        return False


def ticks(thread: threading.Thread) -> Iterator[None]:
    """Yields at short intervals while the thread runs, and once more after it has ended."""
    running = True
    while running:
        time.sleep(_REFRESH_SECONDS)  # Ctrl-C during `join` would mark the thread as ended
        running = thread.is_alive()
        yield
