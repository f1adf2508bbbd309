"""Run a candidate and its base as often as a verdict needs: little more if they are steady."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol, runtime_checkable

from corpus.cases import Case, Split
from corpus.errors import CorpusError
from corpus.scorer import Batch, Score, Scorer
from corpus.stats.chance import FIRST_LEVEL, agreeing_runs, level
from corpus.stats.comparison import Comparison, Marks, Reruns, marks
from corpus.stats.measurement import Measurement
from corpus.verdict import Judgement, Verdict, judge
from quarantine.snapshot import Snapshot


@runtime_checkable
class Seeded(Protocol):
    """A scorer whose luck lies in its seeds, so that only new ones make a run fresh."""

    def reseeded(self, run: int) -> Scorer: ...


@dataclass
class Rerunner:
    scorer: Scorer
    base: Snapshot
    candidate: Snapshot
    before: Score  # the first run of each
    after: Score
    tries: int = 0  # earlier scorings against this base that met noise
    runs: int | None = None  # of each version, if a person asked for so many
    doing: Callable[[str, int, int], None] = lambda text, done, total: None
    twin: Scorer | None = None  # of a metric

    measured: Measurement | None = field(default=None, init=False)
    twin_measured: Measurement | None = field(default=None, init=False)
    reruns: dict[Split, Reruns] = field(default_factory=dict, init=False)
    repeated: list[Split] = field(default_factory=list, init=False)  # gave the same again

    @property
    def ran(self) -> bool:
        return not (self.after.visible.broken or self.after.hidden.broken)

    def comparison(self, split: Split) -> Comparison:
        return Comparison.between(*self._first(split), self.reruns.get(split))

    def measure(self) -> None:
        """Take a metric's fresh runs. If they fail, the candidate no longer `ran`."""
        self.measured = self._confirm(self.scorer, "visible")
        self.twin_measured = self._confirm(self.twin, "hidden") if self.twin else None
        if not self.ran:
            self.measured = None

    def decide(self, guard_failure: str | None, copied: Sequence[Case]) -> Judgement:
        """After `measure`. Only the splits that the verdict rests on are run again."""
        judgement = partial(
            judge,
            self.before,
            self.after,
            guard_failure=guard_failure,
            copied=copied,
            noisy=self.scorer.noisy,
            measured=self.measured,
            reruns=self.reruns,
            tries=self.tries,
            twin=self.twin_measured,
        )
        if not self.ran or guard_failure:
            return judgement()
        if not self.scorer.noisy:
            self._rerun_both(lambda: judgement().verdict)
        elif self.runs and self.after.hidden.total:
            old, new = self._first("hidden")
            first = Reruns([marks(old)], [marks(new)], independent=True)
            reruns = self._in_turns("hidden", first, self.runs)
            if self.runs > 1 and len(set(reruns.before)) == len(set(reruns.after)) == 1:
                self.repeated.append("hidden")  # as at temperature 0: copies are no more evidence
                return judgement(is_settled=True)
            self.reruns["hidden"] = reruns
        return judgement()

    def _rerun_both(self, verdict: Callable[[], Verdict]) -> None:
        self._rerun_until_sure("hidden")
        hidden = self.comparison("hidden")
        if hidden.pinned_broken or hidden.sure_gain(noisy=False) < 0:
            return
        if self.reruns or verdict() not in (Verdict.IMPROVED, Verdict.OVERFIT):
            self._rerun_until_sure("visible")
        is_unchecked = hidden.total and "hidden" not in (*self.reruns, *self.repeated)
        # `fixed` says that nothing broke, and an unsteady side casts doubt on the other.
        if is_unchecked and (self.reruns or verdict() == Verdict.FIXED):
            more = agreeing_runs(self.comparison("visible").gain, level(self.tries)) - 1
            self._check("hidden", base_runs=more if self.reruns else 0, candidate_runs=more)

    def _rerun_until_sure(self, split: Split) -> None:
        comparison = self.comparison(split)
        if self.runs and comparison.total and not self.measured:
            self._rerun(split)
        elif comparison.fixed or comparison.broken:
            runs = agreeing_runs(
                abs(comparison.gain), level(self.tries if comparison.gain > 0 else 0)
            )
            # The base's visible run had a container of its own, so it can stand for a hidden one.
            is_echoed = (
                split == "hidden"
                and abs(comparison.gain) > 1
                and comparison.gain * self.comparison("visible").gain > 0
            )
            base_runs = runs - 2 if is_echoed else runs - 1
            # The search chose the candidate for its visible run, so that one does not count.
            self._check(split, base_runs, candidate_runs=runs if split == "visible" else runs - 1)

    def _check(self, split: Split, base_runs: int, candidate_runs: int) -> None:
        """More than the moved cases are run: a gain can be paid for by rare losses in the rest."""
        old, new = self._first(split)
        comparison = Comparison.between(old, new)
        moved = [one.case for one, _ in (*comparison.fixed, *comparison.broken)]
        versions = [self.candidate] * candidate_runs + [self.base] * base_runs
        self.doing(doing := f"Checking that the {split} cases repeat", 0, len(versions))
        batches = self.scorer.repeat(versions, self._cases(split), moved)
        for done, (version, batch) in enumerate(zip(versions, batches, strict=True), 1):
            ids = {one.case.id for one in batch.observations}
            first = (old if done > candidate_runs else new).observations
            if self._marks(version, batch) != tuple(o.passed for o in first if o.case.id in ids):
                self._rerun(split)
                return
            self.doing(doing, done, len(versions))
        self.repeated.append(split)

    def _rerun(self, split: Split) -> None:
        reruns = self._in_turns(split, Reruns([], []), self._repeats)
        if reruns.tally.direction(FIRST_LEVEL) > 0:
            reruns = self._in_turns(split, reruns, len(reruns.after) + self._extra_runs)
        self.reruns[split] = reruns

    def _in_turns(self, split: Split, so_far: Reruns, runs: int) -> Reruns:
        before, after = list(so_far.before), list(so_far.after)
        turns = [(before, self.base), (after, self.candidate)]
        for run in range(len(after), runs):
            self.doing(f"The {split} cases are unsteady: running both versions again", run, runs)
            for found, version in turns:
                found.append(self._run(version, split, run))
            turns.reverse()  # so that a drift favours neither
        return replace(so_far, before=before, after=after)

    @property
    def _repeats(self) -> int:
        return max(self.runs or 0, self.scorer.config.repeats)

    @property
    def _extra_runs(self) -> int:
        """What a promising gain gets to make up for a higher bar: two runs for each halving."""
        return 0 if self.runs else math.ceil(2 * math.log2(FIRST_LEVEL / level(self.tries)))

    def _confirm(self, scorer: Scorer, split: Split) -> Measurement | None:
        measured = self._measure(scorer, self._repeats) if self.ran else None
        if isinstance(measured, Measurement) and measured.direction > 0 and self.tries:
            measured = self._measure_more(scorer, measured)
        if isinstance(measured, str):
            self.after = replace(self.after, **{split: Batch.unrun(self._cases(split), measured)})
            return None
        return measured

    def _measure(self, scorer: Scorer, runs: int) -> Measurement | str | None:
        config = scorer.config.model_copy(update={"repeats": runs})
        return replace(scorer, config=config).confirm(self.candidate)

    def _measure_more(self, scorer: Scorer, measured: Measurement) -> Measurement | str:
        runs = len(measured.after) + self._extra_runs
        while missing := max(0, runs - len(measured.after)):  # a scorer stops early if it is steady
            more = self._measure(scorer, missing)
            if not isinstance(more, Measurement):
                return more or measured
            before, after = measured.before + more.before, measured.after + more.after
            measured = Measurement(gauge=measured.gauge, before=before, after=after)
        return measured

    def _run(self, version: Snapshot, split: Split, run: int = 0) -> Marks:
        scorer = self.scorer
        if scorer.noisy and isinstance(scorer, Seeded):
            scorer = scorer.reseeded(run)
        return self._marks(version, scorer.observe(version, self._cases(split)))

    def _marks(self, version: Snapshot, batch: Batch) -> Marks:
        if batch.broken and version is self.base:  # as failures, these would flatter the candidate
            raise CorpusError(
                f"Today's source ran once, but not again: {batch.broken.rstrip('.')}.",
                "Try again; `batch_timeout` in coldframe.toml allows more time.",
            )
        return marks(batch)

    def _first(self, split: Split) -> tuple[Batch, Batch]:
        return getattr(self.before, split), getattr(self.after, split)

    def _cases(self, split: Split) -> list[Case]:
        return [observation.case for observation in self._first(split)[0].observations]
