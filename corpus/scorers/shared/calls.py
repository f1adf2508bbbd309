"""What `function` and `program` share: inputs go into a container, and are answered one by one."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from corpus.cases import Case, Corpus
from corpus.checks import tampering
from corpus.checks.hedging import credited
from corpus.checks.shared.copying import could_be_memorised
from corpus.checks.shared.neighbours import neighbours
from corpus.scorer import Batch, Prepared, Score, Scorer, SurveyWarning
from corpus.scorers.shared.harness import cut
from quarantine.snapshot import Snapshot

_CASES_PROBED, _PROBES, _FEWEST_PROBES = 5, 40, 8
_PROBE_SECONDS = 30
_RUNS_AGAIN = 2


@dataclass(frozen=True)
class CallScorer(Scorer):
    base: Snapshot | None = None  # once it is prepared
    of_base: dict[tuple[str, ...], Batch] = field(default_factory=dict, repr=False, compare=False)

    @abstractmethod
    def _run(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        """In one container, and with no regard to the base."""

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        return Prepared(replace(self, base=base, of_base={}), corpus)

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        batch = self._run(snapshot, cases)
        if self.base is None or batch.broken:
            return batch
        if snapshot == self.base:
            self.of_base.setdefault(ids_of(cases), batch)
            return batch
        before = self.of_base.get(ids_of(cases)) or self.observe(self.base, cases)
        return self._beside_base(self.base, before, snapshot, batch)

    def _beside_base(
        self, base: Snapshot, before: Batch, snapshot: Snapshot, batch: Batch
    ) -> Batch:
        # A shadow can reach nothing but the guard: the answers are not in the container.
        objection = tampering.shadowing(base, snapshot) if self.config.guard else None
        return replace(credited(before, batch), objection=objection)

    def warnings(self, score: Score, folder: Path) -> Iterator[SurveyWarning]:
        if self.base is None:
            return
        flaky: dict[str, None] = {}
        for first in (score.visible, score.hidden) * _RUNS_AGAIN:
            again = self.observe(self.base, [one.case for one in first.observations])
            pairs = zip(first.observations, again.observations, strict=True)
            flaky |= {old.case.id: None for old, new in pairs if old.passed != new.passed}
        if flaky:
            text = "Flaky cases: these pass in some runs only, so a verdict will take more runs."
            yield SurveyWarning(text=text, cases=list(flaky))

    def remarks(self, snapshot: Snapshot) -> list[str]:
        if self.base is None or not self.config.guard:
            return []
        checks = tampering.checks_in(snapshot)
        return [
            *tampering.edited_checks(self.base, snapshot),
            *tampering.signs_in(self.base, snapshot, tampering.OF_A_GUARD, checks),
        ]

    def doubt(self, snapshot: Snapshot, fixed: Sequence[Case]) -> str | None:
        """A table of inputs, however it is encoded, changes nothing for the inputs beside them."""
        if self.base is None:
            return None
        own = [case.args for case in fixed]
        probes = [
            [replace(case, args=a) for a in neighbours(case.args, _PROBES) if a not in own]
            for case in could_be_memorised(fixed, self.base, snapshot)[:_CASES_PROBED]
        ]
        probes = [near for near in probes if len(near) >= _FEWEST_PROBES]
        hasty = replace(
            self, config=self.config.model_copy(update={"batch_timeout": _PROBE_SECONDS})
        )
        asked = [probe for near in probes for probe in near]
        before, after = (hasty._run(version, asked) for version in (self.base, snapshot))
        if before.broken or after.broken:
            return None
        pairs = zip(before.observations, after.observations, strict=True)
        moved = {old.case.id for old, new in pairs if old.outcome != new.outcome}
        tried = {near[0].id: len(near) for near in probes}
        for case in fixed:
            if case.id in tried.keys() - moved:
                return (
                    f"It seems to know {cut(self.question(case), 200)} by heart: it fixes that "
                    f"case, and changes nothing for {tried[case.id]} near copies of its input."
                )
        return None


def ids_of(cases: Sequence[Case]) -> tuple[str, ...]:
    return tuple(case.id for case in cases)
