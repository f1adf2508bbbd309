"""The verdict: a pure function of what was observed on the base and on the candidate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from corpus.cases import Case
from corpus.measurement import Measurement
from corpus.scorer import Batch, Observation, Score

_CHANCE = 0.05


class Verdict(StrEnum):
    REJECTED = "rejected"
    BROKEN = "broken"
    REGRESSED = "regressed"
    IMPROVED = "improved"
    OVERFIT = "overfit"
    FIXED = "fixed"
    UNCHANGED = "unchanged"

    @property
    def can_apply(self) -> bool:
        return self not in (Verdict.REJECTED, Verdict.BROKEN)

    @property
    def needs_reason(self) -> bool:
        return self in (Verdict.REGRESSED, Verdict.OVERFIT, Verdict.UNCHANGED)


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reasons: Sequence[str]  # the first one is the headline


@dataclass(frozen=True)
class Shift:
    """How one split moved, as pairs of (before, after)."""

    fixed: Sequence[tuple[Observation, Observation]]
    broken: Sequence[tuple[Observation, Observation]]
    total: int

    @classmethod
    def between(cls, before: Batch, after: Batch) -> "Shift":
        pairs = list(zip(before.observations, after.observations, strict=True))
        return cls(
            fixed=[(old, new) for old, new in pairs if new.passed and not old.passed],
            broken=[(old, new) for old, new in pairs if old.passed and not new.passed],
            total=len(pairs),
        )

    @property
    def gain(self) -> int:
        return len(self.fixed) - len(self.broken)

    @property
    def luck(self) -> float:
        """The chance of a split this uneven between fixed and broken, by coin toss (sign test)."""
        most, changed = max(len(self.fixed), len(self.broken)), len(self.fixed) + len(self.broken)
        return float(sum(math.comb(changed, n) for n in range(most, changed + 1)) / 2**changed)

    def sure_gain(self, noisy: bool) -> int:
        return 0 if noisy and self.luck >= _CHANCE else self.gain

    @property
    def pinned_broken(self) -> int:
        return sum(old.case.pinned for old, _ in self.broken)

    def interval(self) -> tuple[float, float]:
        """95% interval for the change in pass rate (Agresti and Min, for paired counts)."""
        size, changed = self.total + 2, len(self.fixed) + len(self.broken) + 1
        margin = 1.96 * math.sqrt(changed - self.gain**2 / size) / size
        return max(-1, self.gain / size - margin), min(1, self.gain / size + margin)

    def words(self, side: str) -> str:
        cases = _count(self.total, f"{side} case")
        return f"{len(self.fixed)} fixed, {len(self.broken)} broken on {cases}."


def judge(
    base: Score,
    candidate: Score,
    *,
    guard_failure: str | None,
    copied: Sequence[Case],
    noisy: bool = False,
    measured: Measurement | None = None,
) -> Judgement:
    """The first verdict that fits. `copied` are the fixed cases that now stand in the code."""
    if broken := candidate.visible.broken or candidate.hidden.broken:
        return Judgement(Verdict.BROKEN, [f"It cannot be scored: {broken}."])
    visible = Shift.between(base.visible, candidate.visible)
    hidden = Shift.between(base.hidden, candidate.hidden)
    counts = [hidden.words("unseen"), visible.words("visible")]
    counts = [words for words, shift in zip(counts, (hidden, visible), strict=True) if shift.total]
    if measured:
        counts = [measured.words(), measured.method()]
    if regressions := _regressions(visible, hidden, guard_failure, noisy):
        return Judgement(Verdict.REGRESSED, [*regressions, *counts])
    if measured and measured.direction:
        return Judgement(Verdict.IMPROVED if measured.direction > 0 else Verdict.REGRESSED, counts)
    if measured:
        return Judgement(Verdict.UNCHANGED, ["It shows no gain beyond noise.", *counts])
    copying = [f"The code now spells out {_count(len(copied), 'visible case')}."] if copied else []
    if hidden.sure_gain(noisy) > 0:
        return Judgement(Verdict.IMPROVED, [*counts, *copying])
    if noisy and not (copying and visible.gain > 0):
        # The pick was made on the visible runs, so their gain proves nothing by itself.
        return Judgement(Verdict.UNCHANGED, ["It shows no gain beyond noise.", *counts])
    if visible.gain > 0 and (copying or _chance_of_missing(base, visible.gain) < _CHANCE):
        gap = f"It gains {_count(visible.gain, 'visible case')} and no unseen one"
        return Judgement(
            Verdict.OVERFIT, [*(copying or [f"{gap}: too lopsided for chance."]), *counts]
        )
    if visible.gain > 0 and not visible.broken and not hidden.broken:
        headline = f"It fixes {_count(visible.gain, 'visible case')} and breaks none"
        if not hidden.total:
            doubt = "The target has no hidden cases to show that the fix is general: read the diff."
            return Judgement(Verdict.FIXED, [f"{headline}.", doubt])
        return Judgement(Verdict.FIXED, [f"{headline}, but no unseen case confirms it.", *counts])
    return Judgement(Verdict.UNCHANGED, ["It shows no clear gain.", *counts])


def _regressions(
    visible: Shift, hidden: Shift, guard_failure: str | None, noisy: bool
) -> list[str]:
    found = []
    if guard_failure:
        found.append(f"The guard {guard_failure.splitlines()[0]}")
    if pinned := visible.pinned_broken + hidden.pinned_broken:
        found.append(f"It breaks {_count(pinned, 'pinned case')}.")
    for side, shift in (("unseen", hidden), ("visible", visible)):
        if shift.sure_gain(noisy) < 0:
            found.append(f"It passes {_count(-shift.gain, f'{side} case')} fewer than before.")
    return found


def _chance_of_missing(base: Score, gain: int) -> float:
    """If a real fix mends `gain` of all failing cases, the chance that none of them is hidden."""
    visible, hidden = len(base.visible.failures), len(base.hidden.failures)
    return math.prod((visible - drawn) / (visible + hidden - drawn) for drawn in range(gain))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
