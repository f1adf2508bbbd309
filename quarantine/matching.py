"""Find the lines that two versions share, with a bound on the work.

difflib can take cubic time, and an archive of 20 MB can hold 50 million lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from itertools import accumulate
from typing import TypeVar

_Line = TypeVar("_Line", bound=str | bytes)


@dataclass
class Allowance:
    """What is left for comparing the files of one change, all together."""

    steps: int = 5_000_000
    lines: int = 1_000_000

    def take_lines(self, *versions: bytes) -> bool:
        """False, taking none, if these have more lines than are left. Ask before splitting them."""
        lines = sum(map(line_count, versions))
        if lines > self.lines:
            return False
        self.lines -= lines
        return True


class Matcher(SequenceMatcher[_Line]):
    """Out of steps, it finds no more equal lines. Its edits are then wider, and still right."""

    def __init__(self, old: Sequence[_Line], new: Sequence[_Line], allowance: Allowance) -> None:
        super().__init__(None, old, new)
        self.gave_up = False
        self._allowance = allowance
        places = vars(self)["b2j"]  # where each line stands in `new`
        self._costs = [0, *accumulate(1 + len(places.get(line, ())) for line in old)]

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        cost = self._costs[-1 if ahi is None else ahi] - self._costs[alo]
        if cost > self._allowance.steps:
            self.gave_up = True
            return Match(alo, blo, 0)
        self._allowance.steps -= cost
        return super().find_longest_match(alo, ahi, blo, bhi)


def line_count(data: bytes) -> int:
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
