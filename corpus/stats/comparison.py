"""How one split moved from the base to the candidate, in one run of each or in many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from corpus.cases import Case
from corpus.scorer import Batch, Observation
from corpus.stats.chance import FIRST_LEVEL, Tally, sign_test
from corpus.text import count

Marks = tuple[bool, ...]
"""Which cases passed in one run."""


def marks(batch: Batch) -> Marks:
    return tuple(observation.passed for observation in batch.observations)


class Unsteady(NamedTuple):
    case: Case
    before: int  # runs in which it passed
    after: int


@dataclass(frozen=True)
class Reruns:
    """Fresh runs of both versions on one split, taken in turns."""

    before: Sequence[Marks]
    after: Sequence[Marks]
    independent: bool = False

    @property
    def averages(self) -> tuple[float, float]:
        return fmean(map(sum, self.before)), fmean(map(sum, self.after))

    @cached_property
    def tally(self) -> Tally:
        return self.tally_of(range(len(self.before[0])))

    def tally_of(self, places: Sequence[int]) -> Tally:
        runs = zip(self.before, self.after, strict=True)
        moves = ([new[n] for n in places if new[n] != old[n]] for old, new in runs)
        return Tally([(one.count(True), one.count(False)) for one in moves], self.independent)


@dataclass(frozen=True)
class Comparison:
    """As pairs of (before, after). With reruns, a case is fixed or broken only if it always is."""

    fixed: Sequence[tuple[Observation, Observation]]
    broken: Sequence[tuple[Observation, Observation]]
    total: int
    reruns: Reruns | None = None
    unsteady: Sequence[Unsteady] = ()
    pinned_unsteady: int = 0  # that fail more often now, if that is beyond luck

    @classmethod
    def between(cls, before: Batch, after: Batch, reruns: Reruns | None = None) -> "Comparison":
        pairs = list(zip(before.observations, after.observations, strict=True))
        unsteady: dict[int, Unsteady] = {}
        pinned = 0
        if reruns:
            sides = (zip(*runs, strict=True) for runs in (reruns.before, reruns.after))
            for place, ((old, new), olds, news) in enumerate(zip(pairs, *sides, strict=True)):
                if (not old.passed) in olds or (not new.passed) in news:
                    unsteady[place] = Unsteady(old.case, sum(olds), sum(news))
            pins = [place for place, one in unsteady.items() if one.case.pinned]
            if reruns.tally_of(pins).direction(FIRST_LEVEL) < 0:
                pinned = sum(unsteady[place].after < unsteady[place].before for place in pins)
        steady = [pair for place, pair in enumerate(pairs) if place not in unsteady]
        return cls(
            fixed=[(old, new) for old, new in steady if new.passed and not old.passed],
            broken=[(old, new) for old, new in steady if old.passed and not new.passed],
            total=len(pairs),
            reruns=reruns,
            unsteady=list(unsteady.values()),
            pinned_unsteady=pinned,
        )

    @property
    def gain(self) -> int:
        return len(self.fixed) - len(self.broken)

    @property
    def luck(self) -> float:
        """The chance of a split this uneven between fixed and broken, by coin toss (sign test)."""
        losses, wins = sorted((len(self.fixed), len(self.broken)))
        return sign_test(wins, losses)

    def tally(self, runs: int = 1) -> Tally:
        """Without reruns, as if the first run had come `runs` times."""
        if self.reruns:
            return self.reruns.tally
        return Tally([(len(self.fixed), len(self.broken))] * runs, independent=True)

    def sure_gain(self, noisy: bool, allowed: float = FIRST_LEVEL) -> int:
        """In whole cases, and 0 if luck could have given it."""
        if not (noisy or self.reruns):
            return self.gain
        tally = self.tally()
        return tally.direction(allowed) * max(1, round(abs(tally.gain)))

    @property
    def pinned_broken(self) -> int:
        return sum(old.case.pinned for old, _ in self.broken) + self.pinned_unsteady

    def interval(self) -> tuple[float, float]:
        """95% interval for the change in pass rate (Agresti and Min, for paired counts)."""
        if self.reruns:
            low, high = self.reruns.tally.interval()
            return max(-1, low / self.total), min(1, high / self.total)
        size, changed = self.total + 2, len(self.fixed) + len(self.broken) + 1
        margin = 1.96 * math.sqrt(changed - self.gain**2 / size) / size
        return max(-1, self.gain / size - margin), min(1, self.gain / size + margin)

    def words(self, side: str) -> str:
        cases = count(self.total, f"{side} case")
        steady = f"{len(self.fixed)} fixed, {len(self.broken)} broken"
        if not self.reruns:
            return f"{steady} on {cases}."
        before, after = self.reruns.averages
        return (
            f"Over {len(self.reruns.after)} runs, {after:.1f} of {cases} pass, against "
            f"{before:.1f} before: {steady}, {len(self.unsteady)} unsteady."
        )
