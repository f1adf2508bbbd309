"""What can go wrong with a target, its cases or its source."""

from collections.abc import Iterable
from difflib import get_close_matches


class CorpusError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is probably a typo for."""
    return next(iter(get_close_matches(word.lower(), list(choices), n=1, cutoff=0.75)), None)
