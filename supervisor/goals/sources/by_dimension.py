"""Lets the search go by a dimension that is not the target's own score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from corpus.cases import Case
from corpus.scorer import Batch, Observation, Reading, Scorer
from corpus.stats.measurement import Gauge
from quarantine.snapshot import Snapshot
from supervisor.goals.define.dimension import Dimension
from supervisor.goals.sources.source import Seen
from supervisor.targets.evaluator import Evaluator

_UNKNOWN = 1e18  # as a distance


@dataclass(frozen=True)
class ByDimension(Scorer):
    dimension: Dimension
    evaluator: Evaluator
    read: Callable[[Snapshot], Seen]

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        own = self.evaluator.visible.observe(snapshot)
        if own.broken:
            return Batch.unrun(cases, own.broken)
        dimension, wanted = self.dimension, {case.id for case in cases}
        seen = self.read(snapshot)
        distance = dimension.distance(seen.value)
        gauge = Gauge(name=f"distance of {dimension.name} from its aim", unit="", sign=-1, best=0)
        advice = f"{dimension.name} is {dimension.show(seen.value)} now.\n{seen.advice}"
        return replace(
            own,
            observations=[one for one in own.observations if one.case.id in wanted],
            reading=Reading(gauge, _UNKNOWN if distance is None else distance, advice),
        )

    def rescaled(self, value: float, base: float, first: float) -> float:
        return self.evaluator.visible.scorer.rescaled(value, base, first)

    def describe(self, failures: Sequence[Observation], most: int) -> str:
        return self.evaluator.visible.scorer.describe(failures, most)
