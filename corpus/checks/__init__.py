"""One file for each check. They are found here, so a new one is registered nowhere."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from corpus.check import Check, Finding, Hint, ScoredChange
from corpus.checks.shared.changed_file import sources
from quarantine.diff import FileDiff


def findings_on(change: ScoredChange) -> list[Finding]:
    checks: list[Check] = _checks_in(__name__)
    return [finding for check in checks for finding in check(change)]


def hints_on(files: Sequence[FileDiff]) -> Iterator[Hint]:
    """All that the two versions of the changed files give."""
    for source in sources(files):
        for check in _checks_in(f"{__name__}.diff"):
            yield from check(source)


@cache
def _checks_in(package: str) -> list[Any]:
    """In the order of their files' names."""
    files = (one.name for one in iter_modules(import_module(package).__path__) if not one.ispkg)
    return [import_module(f"{package}.{file}").check for file in files]
