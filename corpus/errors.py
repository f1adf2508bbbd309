"""What can go wrong with a target, its cases or its source."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class CorpusError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class BadLine(CorpusError):
    """A fault on one line of a file, or one row of a sheet. `naming_lines_of` adds the file."""

    def __init__(self, line: int, problem: str, remedy: str) -> None:
        super().__init__(f"line {line}: {problem}.", remedy)


@contextmanager
def naming_lines_of(name: str) -> Iterator[None]:
    try:
        yield
    except BadLine as fault:
        raise CorpusError(f"{name}, {fault}", fault.remedy) from None


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is probably a typo for."""
    spelled = {choice.lower(): choice for choice in choices}
    return next(map(spelled.get, get_close_matches(word.lower(), spelled, n=1, cutoff=0.75)), None)
