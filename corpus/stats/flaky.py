"""Before the search blames a change for a pinned case, it runs that case again on both versions."""

from dataclasses import replace

from corpus.scorer import Batch, Scorer
from corpus.stats.comparison import Comparison
from quarantine.snapshot import Snapshot


def without_flaky_losses(
    scorer: Scorer, base: Snapshot, before: Batch, candidate: Snapshot, after: Batch
) -> Batch:
    """`after`, where a pinned case passes if the base fails it too by now, or the change does not.

    The verdict then runs such a case as often as it takes.
    """
    comparison = Comparison.between(before, after)
    lost = [old.case for old, _ in comparison.broken if old.case.pinned]
    is_promising = comparison.fixed or after.score > before.score
    if after.broken or scorer.noisy or not (lost and is_promising):
        return after
    on_base, again = scorer.repeat([base, candidate], [o.case for o in after.observations], lost)
    flaky = {one.case.id for one in again.observations if one.passed}
    flaky |= set() if on_base.broken else {one.case.id for one in on_base.failures}
    flaky &= {case.id for case in lost}
    observations = [
        replace(one, value=1, outcome="is flaky") if one.case.id in flaky else one
        for one in after.observations
    ]
    return replace(after, observations=observations)
