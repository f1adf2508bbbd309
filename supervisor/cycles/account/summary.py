"""What one attempt tried. It is the last entry of the attempt's transcript."""

import re
from collections.abc import Iterator
from typing import Self

from pydantic import BaseModel

from corpus.stats.comparison import Comparison
from quarantine.snapshot import File, Snapshot
from supervisor.store.events import storable
from supervisor.targets.evaluator import VisibleEvaluator
from zencode.session import Transcript

KIND = "summary"

_LONGEST_SAYING, _LONGEST_LINE = 200, 100  # characters
_FILES, _LINES = 3, 9


class Summary(BaseModel, frozen=True):
    said: str  # the model's last words
    lines: list[str]  # each file's path, then its first new lines with "+" and lost ones with "-"
    fixed: int  # visible cases, since its start
    broken: int

    @classmethod
    def of(cls, start: Snapshot, end: Snapshot, said: str, evaluator: VisibleEvaluator) -> Self:
        changes = list(end.changes_from(start).items())
        shown = changes[:_FILES]
        lines = [
            line
            for path, file in shown
            for line in (path, *_excerpt(start.files.get(path), file, _LINES // len(shown)))
        ]
        lines += [f"and {len(changes) - _FILES} more"] if changes[_FILES:] else []
        comparison = Comparison.between(evaluator.observe(start), evaluator.observe(end))
        return cls(
            said=_cut(" ".join(re.sub(r"(?s)```.*?(```|$)", "", said).split()), _LONGEST_SAYING),
            lines=[_cut(line, _LONGEST_LINE) for line in lines],
            fixed=len(comparison.fixed),
            broken=len(comparison.broken),
        )

    def record(self, transcript: Transcript) -> None:
        transcript.record(KIND, "", **self.model_dump())


def _excerpt(before: File | None, after: File | None, most: int) -> list[str]:
    """No diff, which can take quadratic time on text that an agent wrote."""
    old, new = dict.fromkeys(_lines(before)), dict.fromkeys(_lines(after))
    lines = [f"+ {line}" for line in new if line not in old]
    lines += [f"- {line}" for line in old if line not in new]
    return [*lines[:most], "..."] if lines[most:] else lines


def _lines(file: File | None) -> Iterator[str]:
    text = file.data.decode(errors="replace") if file and b"\0" not in file.data else ""
    return filter(None, map(str.rstrip, text.splitlines()))


def _cut(text: str, most: int) -> str:
    return storable(text if len(text) <= most else f"{text[: most - 3]}...")
