"""How long work tells a person what it is doing, and learns that it should stop."""

from typing import Protocol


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
