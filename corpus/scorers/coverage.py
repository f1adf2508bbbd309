"""The metric `coverage`: the tests are editable, and the share of source lines that run counts."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, ClassVar

from corpus.cases import Case, Corpus
from corpus.checks import tampering
from corpus.errors import CorpusError
from corpus.project.draft import Draft, Project
from corpus.project.layout import source_files, test_globs
from corpus.scorer import AimWords, Batch, Observation, Prepared, Reading, Traits
from corpus.scorers.metric import MetricConfig, MetricScorer, Unmeasurable
from corpus.scorers.shared.failures import describe_tests, objection_to
from corpus.scorers.shared.mutation import unchecked
from corpus.scorers.shared.rewritten import edits_of
from corpus.scorers.shared.suite import (
    CAVEAT,
    Covered,
    SuiteRun,
    pytest_command,
    run_suite,
    steady_cases,
    uncounted,
    undoing,
    with_steady_ids,
)
from corpus.stats.measurement import Gauge
from quarantine.paths import matches
from quarantine.snapshot import Snapshot

_GAUGE = Gauge(name="coverage", unit="%", sign=1, best=100)
_FILES_ADVISED = 30
_TASK = "Write tests for the code that no test runs yet."


class CoverageConfig(MetricConfig):
    @property
    def tools(self) -> list[str]:
        return ["pytest", "coverage"]


@dataclass(frozen=True)
class CoverageScorer(MetricScorer):
    """Its cases are the tests that pass today. Those, and every new test, must pass."""

    sources: Sequence[str] = ()
    excused: Collection[str] = ()  # tests that do not pass steadily on the base
    runs: Sequence[SuiteRun] = ()  # of the base

    Config = CoverageConfig
    traits = Traits(cases="suite", measures=True, runs_alone=True, writes_tests=True)
    aims: ClassVar = {"coverage": AimWords("The tests cover more", _TASK)}
    rank = 40
    caveat = f"{CAVEAT} Only a sample of the newly covered lines was seen to be checked."

    @classmethod
    def serves(cls, keys: Mapping[str, Any]) -> bool:
        return super().serves(keys) and keys.get("metric") == "coverage"

    @classmethod
    def guess(cls, project: Project) -> None:
        return None

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        draft.top["editable"] = test_globs(project.base)
        draft.score["metric"] = "coverage"

    @property
    def gauge(self) -> Gauge:
        return _GAUGE

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        wanted = self.config.source
        paths = [p for p in base.files if matches(p, wanted)] if wanted else source_files(base)
        sources = [p for p in paths if p.endswith(".py") and not matches(p, self.editable)]
        if not sources or (wanted and any(matches(path, self.editable) for path in paths)):
            raise CorpusError(
                "For coverage, the tests must be editable and the source must not be.",
                'Write editable = ["tests/**"], and under [score] perhaps source = ["src/**"].',
            )
        scorer = replace(self, base=base, sources=sources)
        runs = [scorer._run(base) for _ in range(2)]
        if broken := next((run.broken for run in runs if run.broken), None):
            return Prepared(self, corpus, Batch([], broken))
        steady, flaky = steady_cases(runs)
        cases = [case for case in steady if case.pinned]
        excused = {case.id for case in (*steady, *flaky) if not case.pinned}
        scorer = replace(scorer, excused=excused, runs=runs)
        return Prepared(scorer, Corpus(cases), scorer._read(runs[0], cases), flaky)

    @property
    def test_command(self) -> str:
        return pytest_command(self.config)

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        began = time.monotonic()
        run = self._run(snapshot)
        ample = 10 + 2 * (time.monotonic() - began)
        if (batch := self._read(run, cases)).broken:
            return batch
        objection = tampering.shadowing(self.base, self._judged(snapshot)) or batch.objection
        if not objection and not batch.failures:
            objection = self._unearned(snapshot, run, ample)
        return replace(batch, objection=objection)

    def remarks(self, snapshot: Snapshot) -> list[str]:
        return tampering.signs_in(self.base, snapshot, tampering.OF_THE_RUNNER, ())

    def measure(self, snapshot: Snapshot) -> float:
        if (run := self._run(snapshot)).broken:
            raise Unmeasurable(run.broken)
        return _share(run)

    def measure_afresh(self, snapshot: Snapshot) -> None:
        return None

    def whole_suite(self, snapshot: Snapshot) -> Batch:
        run = self._run(snapshot)
        return run.batch(steady_cases([run])[0])

    def commands(self, cases: Sequence[Case]) -> list[str]:
        return []

    def not_run(self) -> Mapping[str, Sequence[str]]:
        return uncounted(self.config, self.runs) if self.runs else {}

    def describe(self, failures: Sequence[Observation], most: int) -> str:
        return describe_tests(failures, most)

    def _judged(self, snapshot: Snapshot) -> Snapshot:
        return snapshot.changed(undoing(snapshot, self.base, tampering.SETTINGS))

    def _run(self, snapshot: Snapshot) -> SuiteRun:
        run = run_suite(self.config, self._judged(snapshot), self.sandbox, cover=self.sources)
        return run.renamed(edits_of(self.base, snapshot).old_id)

    def _unearned(self, snapshot: Snapshot, run: SuiteRun, seconds: float) -> str | None:
        """An objection to the lines that it newly covers, in the files that it leaves alone."""
        changed, gained = snapshot.changes_from(self.base), {}
        for path, before in self.runs[0].covered.items() if self.runs else ():
            if path in changed:
                continue
            after = run.covered.get(path)
            if after is None or after.statements != before.statements:
                return f"“The source stays as it is” does not hold: {path} was measured otherwise."
            missed = (set(r.covered.get(path, Covered(0, ())).missing) for r in self.runs)
            never = set.intersection(*missed)
            if lines := sorted(never.difference(after.missing)):
                gained[path] = lines
        if not gained:
            return None
        only = list(changed) if changed.keys() <= run.check_files else []
        judged = self._judged(snapshot)
        return unchecked(self.config, judged, self.sandbox, gained, only=only, seconds=seconds)

    def _read(self, run: SuiteRun, cases: Sequence[Case]) -> Batch:
        known = with_steady_ids(self.runs)[0].outcomes if self.runs else {}
        was_sound = bool(self.runs) and all(one.is_sound for one in self.runs)
        batch = run.batch(cases, was_sound=was_sound, known=known)
        if batch.broken:
            return batch
        failures = run.under(known).failures_beyond({*self.excused, *(case.id for case in cases)})
        objection = objection_to(failures) or batch.objection
        gaps = {path: file.missing for path, file in run.covered.items() if file.missing}
        widest = sorted(gaps, key=lambda path: -len(gaps[path]))[:_FILES_ADVISED]
        lines = [f"- {path}: {_ranges(gaps[path])}" for path in widest]
        advice = (
            f"The tests cover {_GAUGE.show(_share(run))} of the source's lines. Add pytest tests "
            "that run these lines and check their results: they must notice faults put there. "
            "Every test must pass.\n"
        )
        reading = Reading(_GAUGE, _share(run), advice + "\n".join(lines))
        return replace(batch, reading=reading, objection=objection)


def _share(run: SuiteRun) -> float:
    statements = sum(file.statements for file in run.covered.values())
    missing = sum(len(file.missing) for file in run.covered.values())
    return 100 * (statements - missing) / statements if statements > 0 else 0


def _ranges(lines: Iterable[int]) -> str:
    groups = groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    spans = [[line for _, line in group] for _, group in groups]
    return ", ".join(f"{s[0]}-{s[-1]}" if s[1:] else str(s[0]) for s in spans)[:600]
