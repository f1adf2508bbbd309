"""The verdict: a pure function of what was observed on the base and on the candidate."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from corpus.cases import Case, Split
from corpus.check import Finding
from corpus.guard import is_of_the_guard
from corpus.scorer import Score
from corpus.stats.chance import MOST_RUNS, Tally, level
from corpus.stats.comparison import Comparison as Comparison
from corpus.stats.comparison import Reruns
from corpus.stats.measurement import Measurement
from corpus.text import count

_CHANCE = 0.05
_NOISE = "It shows no gain beyond noise."


class Verdict(StrEnum):
    REJECTED = "rejected"
    BROKEN = "broken"
    REGRESSED = "regressed"
    MIXED = "mixed"
    IMPROVED = "improved"
    OVERFIT = "overfit"
    FIXED = "fixed"
    UNCHANGED = "unchanged"

    @property
    def can_apply(self) -> bool:
        return self not in (Verdict.REJECTED, Verdict.BROKEN)

    @property
    def needs_reason(self) -> bool:
        return self in (Verdict.REGRESSED, Verdict.MIXED, Verdict.OVERFIT, Verdict.UNCHANGED)


_OVERRULED = {  # what a finding's verdict takes the place of, in the order of the table
    Verdict.REGRESSED: set(Verdict) - {Verdict.REJECTED, Verdict.BROKEN, Verdict.REGRESSED},
    Verdict.MIXED: {Verdict.IMPROVED, Verdict.OVERFIT, Verdict.FIXED},
    Verdict.OVERFIT: {Verdict.FIXED},
}


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reasons: Sequence[str]  # the first one is the headline
    is_noisy: bool = False  # it was a try of luck
    runs_to_settle: int | None = None  # of each version, for a close call


def judge(
    base: Score,
    candidate: Score,
    *,
    guard_failure: str | None,
    copied: Sequence[Case],
    noisy: bool = False,
    measured: Measurement | None = None,
    reruns: Mapping[Split, Reruns] | None = None,
    tries: int = 0,
    twin: Measurement | None = None,
    is_settled: bool = False,
) -> Judgement:
    """The first verdict that fits.

    `copied` are the fixed cases that now stand in the code. `reruns` has the splits that are
    unsteady, and `tries` counts the earlier scorings against this base that met noise. `twin` is
    the measurement of a metric's hidden twin. If it `is_settled`, more runs would show nothing.
    """
    if broken := candidate.visible.broken or candidate.hidden.broken:
        return Judgement(Verdict.BROKEN, [f"It cannot be scored: {broken.rstrip()}."])
    reruns = reruns or {}
    visible = Comparison.between(base.visible, candidate.visible, reruns.get("visible"))
    hidden = Comparison.between(base.hidden, candidate.hidden, reruns.get("hidden"))
    if measured:
        counts = _readings(measured, twin)
    else:
        sides = {"unseen": hidden, "visible": visible}
        counts = [comparison.words(side) for side, comparison in sides.items() if comparison.total]
    is_noisy = noisy or bool(reruns) or any(one and not one.is_exact for one in (measured, twin))
    if regressions := _regressions(visible, hidden, guard_failure, noisy):
        return Judgement(Verdict.REGRESSED, [*regressions, *counts], is_noisy and not guard_failure)
    if measured and twin:
        judgement = _by_twin(measured, twin, counts, level(tries))
    elif measured:
        judgement = _by_metric(measured, counts, level(tries))
    else:
        judgement = _by_cases(base, visible, hidden, copied, counts, noisy, level(tries))
    if not is_noisy:
        return judgement
    runs = None
    if judgement.verdict not in (Verdict.IMPROVED, Verdict.REGRESSED) and not is_settled:
        is_open = judgement.verdict == Verdict.UNCHANGED and not noisy
        deciding = twin or measured
        calls = [deciding] if deciding else _calls(visible if is_open else None, hidden, noisy)
        runs = min(filter(None, (c.runs_to_settle(level(tries + 1)) for c in calls)), default=None)
    return replace(
        judgement,
        reasons=[*judgement.reasons, *_on_luck(runs, tries)],
        is_noisy=True,
        runs_to_settle=runs if runs and runs <= MOST_RUNS else None,
    )


def with_findings(judgement: Judgement, findings: Sequence[Finding]) -> Judgement:
    """The last word. Only here does a check change a verdict."""
    asked = {one.verdict for one in findings}
    fitting = (one for one, old in _OVERRULED.items() if one in asked and judgement.verdict in old)
    verdict = next(fitting, None)
    leading = [one.title for one in findings if verdict and one.verdict == verdict]
    others = [one.title for one in findings if one.title not in leading]
    headline, *reasons = filter(None, [*leading, *judgement.reasons, *others])
    verdict = verdict or judgement.verdict
    if verdict.can_apply and verdict != Verdict.REGRESSED:
        headline = " ".join([headline, *filter(None, (one.limit for one in findings))])
    return replace(judgement, verdict=verdict, reasons=[headline, *reasons])


def is_lopsided(base: Score, gain: int, groups: Collection[str | None] | None = None) -> bool:
    """Whether a real fix of `gain` failing cases would hardly have missed all the hidden ones.

    A fix for some `groups` of cases, such as test files, is not expected to mend the others.
    """
    visible, hidden = (
        sum(groups is None or one.case.group in groups for one in batch.failures)
        for batch in (base.visible, base.hidden)
    )
    draws = range(min(gain, visible))  # an unsteady split may have failed less in its first run
    return math.prod((visible - drawn) / (visible + hidden - drawn) for drawn in draws) < _CHANCE


def _swapping(hidden: Comparison) -> str:
    broken = count(len(hidden.broken), "unseen case")
    return f"It breaks {broken} and fixes {len(hidden.fixed)}, which chance alone could give."


def _readings(measured: Measurement, twin: Measurement | None) -> list[str]:
    if not twin:
        return [measured.words(), measured.method()]
    return [twin.words("hidden"), measured.words("visible"), twin.method()]


def _by_twin(
    measured: Measurement, twin: Measurement, counts: list[str], allowed: float
) -> Judgement:
    if measured.direction < 0:
        return Judgement(Verdict.REGRESSED, [counts[1], counts[0], *counts[2:]])
    # A noisy twin may have gained as much, in proportion, and still not show it.
    most = twin.interval[1]
    lags = most <= 0 or most * abs(measured.base) < measured.interval[0] * abs(twin.base)
    if measured.direction > 0 and twin.direction <= 0 and lags:
        how = "gets worse" if twin.direction else "shows no gain"
        return Judgement(
            Verdict.OVERFIT,
            [f"It gains only on the visible metric: the hidden one {how}.", *counts],
        )
    return _by_metric(twin, counts, allowed)


def _by_metric(measured: Measurement, counts: list[str], allowed: float) -> Judgement:
    if measured.direction < 0:
        return Judgement(Verdict.REGRESSED, counts)
    if measured.is_gain(allowed):
        return Judgement(Verdict.IMPROVED, counts)
    return Judgement(Verdict.UNCHANGED, [_NOISE, *counts])


def _by_cases(
    base: Score,
    visible: Comparison,
    hidden: Comparison,
    copied: Sequence[Case],
    counts: list[str],
    noisy: bool,
    allowed: float,
) -> Judgement:
    copying = [f"The code now spells out {count(len(copied), 'visible case')}."] if copied else []
    if hidden.sure_gain(noisy, allowed) > 0:
        if hidden.broken and not (noisy or hidden.reruns) and hidden.luck > _CHANCE:
            return Judgement(Verdict.MIXED, [_swapping(hidden), *counts, *copying])
        return Judgement(Verdict.IMPROVED, [*counts, *copying])
    gain = visible.sure_gain(False, allowed)
    if noisy and not (copying and gain > 0):
        # The pick was made on the visible runs, so their gain proves nothing by itself.
        return Judgement(Verdict.UNCHANGED, [_NOISE, *counts])
    if gain > 0 and hidden.broken:
        return Judgement(Verdict.MIXED, [_swapping(hidden), *counts, *copying])
    groups = {new.case.group for _, new in visible.fixed} or None
    if gain > 0 and (copying or is_lopsided(base, gain, groups)):
        gap = f"It gains {count(gain, 'visible case')} and no unseen one"
        return Judgement(
            Verdict.OVERFIT, [*(copying or [f"{gap}: too lopsided for chance."]), *counts]
        )
    is_whole = not hidden.reruns or _both(visible, hidden).direction(allowed) > 0
    if gain > 0 and is_whole and not visible.broken and not hidden.broken:
        headline = f"It fixes {count(gain, 'visible case')} and breaks none"
        if not hidden.total:
            doubt = "The target has no hidden cases to show that the fix is general: read the diff."
            averages = counts if visible.reruns else []
            return Judgement(Verdict.FIXED, [f"{headline}.", doubt, *averages])
        return Judgement(Verdict.FIXED, [f"{headline}, but no unseen case confirms it.", *counts])
    is_unsteady = visible.reruns or hidden.reruns
    headline = _NOISE if is_unsteady else "It shows no clear gain."
    return Judgement(Verdict.UNCHANGED, [headline, *counts])


def _both(visible: Comparison, hidden: Comparison) -> Tally:
    """Both splits together, so that a visible gain must outweigh what unsteady hidden ones lose."""
    runs = zip(visible.tally(MOST_RUNS).pairs, hidden.tally(MOST_RUNS).pairs, strict=False)
    return Tally([(one[0] + other[0], one[1] + other[1]) for one, other in runs])


def _calls(visible: Comparison | None, hidden: Comparison, noisy: bool) -> list[Tally]:
    """What more runs could turn into a better verdict."""
    calls = [hidden.tally()] if noisy or hidden.reruns else []
    if visible and visible.tally().gain > 0 and not (visible.broken or hidden.broken):
        calls.append(_both(visible, hidden))
    return calls


def _on_luck(runs: int | None, tries: int) -> list[str]:
    found = []
    if tries:
        earlier = count(tries, "earlier scoring")
        found.append(f"The bar for a gain is higher after {earlier} against this source met noise.")
    if runs and runs <= MOST_RUNS:
        found.append(f"It is a close call: about {runs} runs of each version should settle it.")
    elif runs:
        found.append(f"A gain this small would not show even in {MOST_RUNS} runs.")
    return found


def _regressions(
    visible: Comparison, hidden: Comparison, guard_failure: str | None, noisy: bool
) -> list[str]:
    found = []
    if guard_failure:
        first = guard_failure.splitlines()[0]
        found.append(f"The guard {first}" if is_of_the_guard(first) else first)
    if pinned := visible.pinned_broken + hidden.pinned_broken:
        found.append(f"It breaks {count(pinned, 'pinned case')}.")
    for side, comparison in (("unseen", hidden), ("visible", visible)):
        if (gain := comparison.sure_gain(noisy)) < 0:
            about = "about " if comparison.reruns else ""
            found.append(f"It passes {about}{count(-gain, f'{side} case')} fewer than before.")
    return found
