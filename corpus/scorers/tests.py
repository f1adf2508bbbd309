"""The `tests` scorer: a pytest suite, one case a test, as the base has it."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from corpus.cases import Case, Corpus
from corpus.checks import tampering
from corpus.errors import CorpusError
from corpus.project.draft import Draft, Project
from corpus.project.sandbox_only import suspects
from corpus.scorer import (
    AimWords,
    Batch,
    Observation,
    Prepared,
    Score,
    Scorer,
    SurveyWarning,
    Traits,
)
from corpus.scorers.shared.suite import (
    CAVEAT,
    TEST_FILES,
    PatientConfig,
    SuiteRun,
    run_suite,
    steady_cases,
    suite_folders,
    undoing,
)
from corpus.target import PYTEST_KEYS, Target
from corpus.text import count
from quarantine.snapshot import File, Snapshot
from sandbox.sandbox import Sandbox

_BASE_RUNS = 2
_DETAILS = 12_000  # characters of tracebacks in one message
_NAMES = 20_000
_TASK = "Make the failing tests pass by fixing their causes in the source."
_MORE_WORK = "Add a test that fails. Or raise coverage: `coldframe init --force --kind coverage`."


class SuiteConfig(PatientConfig):
    takes = PYTEST_KEYS | {"hidden"}

    @property
    def tools(self) -> list[str]:
        return ["pytest"]


@dataclass(frozen=True)
class SuiteScorer(Scorer):
    hidden_files: Snapshot
    base: Snapshot = Snapshot({})
    judges: Sequence[str] = ()  # globs of the files that always come from the base
    sound: Sequence[str] = ()  # the splits whose canary fails on the base

    kind = "tests"
    Config = SuiteConfig
    traits = Traits(cases="suite", steady=True, group="test file", more_work=_MORE_WORK)
    aims: ClassVar = {"tests": AimWords("Failing tests pass", _TASK)}
    rank = 30
    caveat = CAVEAT

    @classmethod
    def guess(cls, project: Project) -> str | None:
        return "tests" if project.tests and not project.options.command else None

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        if not project.tests:
            raise project.lacks("pytest tests")
        files = count(len(project.tests), "file")
        draft.notes.append(f"Found a pytest suite ({files}). Tests that it skips do not count.")

    @classmethod
    def for_target(cls, target: Target, sandbox: Sandbox, hidden_files: Snapshot) -> Self:
        return cls(target.score, sandbox, hidden_files)

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        runs = self._runs(base, hidden=False)
        if runs[0].broken:
            return Prepared(self, corpus, runs[0].batch([]))
        cases, flaky = steady_cases(runs)
        visible = runs[0].batch(cases)
        sound = ["visible"] if all(run.is_sound for run in runs) else []
        if self.hidden_files.files:
            hidden_runs = self._runs(base, hidden=True)
            if broken := hidden_runs[0].broken:
                raise CorpusError(f"With the hidden files, {broken}", "Check `hidden`.")
            more, unsteady = steady_cases(hidden_runs, list(self.hidden_files.files))
            cases, flaky = cases + more, flaky + unsteady
            if all(run.is_sound for run in hidden_runs):
                sound.append("hidden")
        if not cases:
            remedy = 'Name their folder under [score], such as options = ["tests"].'
            raise CorpusError("pytest finds no test that runs in the sandbox.", remedy)
        files = {*runs[0].check_files, *self.hidden_files.files}
        folders = suite_folders(str(case.group) for case in cases)
        judges = [*TEST_FILES, *tampering.SETTINGS, *folders, *map(glob.escape, files)]
        scorer = replace(self, base=base, judges=judges, sound=sound)
        return Prepared(scorer, Corpus(cases), visible, flaky)

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        if not cases:
            return Batch([])
        judged = snapshot.changed(undoing(snapshot, self.base, self.judges))
        split = cases[0].split
        run = self._run(judged, hidden=split == "hidden")
        batch = run.batch(cases, was_sound=split in self.sound)
        return replace(batch, objection=tampering.shadowing(self.base, judged) or batch.objection)

    def warnings(self, score: Score, folder: Path) -> Iterator[SurveyWarning]:
        if found := suspects(score.visible.failures, folder, self.base):
            text = "These tests may fail only in the sandbox. If so, list them under `leave_out`."
            yield SurveyWarning(text=text, cases=[f"{one.test}: {one.why}" for one in found])

    def literals(self, cases: Sequence[Case]) -> tuple[Sequence[Case], Mapping[str, File]]:
        suite, paths = self.base.changed(self.hidden_files.files), {case.group for case in cases}
        return [], {path: file for path, file in suite.files.items() if path in paths}

    def remarks(self, snapshot: Snapshot) -> list[str]:
        put_back = undoing(snapshot, self.base, self.judges)
        rewritten = [
            path
            for path in self.base.changes_from(snapshot)
            if path not in put_back and not _doctests(self.base, path) <= _doctests(snapshot, path)
        ]
        remarks = []
        if put_back:
            remarks.append(f"It changes {', '.join(put_back)}, but today's tests judged it.")
        if rewritten:
            remarks.append(f"It rewrites doctests in {', '.join(rewritten)}; read those closely.")
        judged, checks = snapshot.changed(put_back), tampering.checks_in(self.base)
        return [
            *remarks,
            *tampering.signs_in(self.base, judged, tampering.OF_CHECKS, checks),
            *tampering.borrowed_values(self.base, judged, checks),
        ]

    def describe(self, failures: Sequence[Observation], most: int) -> str:
        return describe_tests(failures, most)

    def _runs(self, base: Snapshot, *, hidden: bool) -> list[SuiteRun]:
        """Only the broken one, if one breaks."""
        runs = []
        for _ in range(_BASE_RUNS):
            if (run := self._run(base, hidden=hidden)).broken:
                return [run]
            runs.append(run)
        return runs

    def _run(self, snapshot: Snapshot, *, hidden: bool) -> SuiteRun:
        if not hidden:
            return run_suite(self.config, snapshot, self.sandbox)
        files = self.hidden_files.files
        only = [path for path in files if path.endswith(".py")]
        return run_suite(self.config, snapshot.changed(files), self.sandbox, only=only)


def _doctests(snapshot: Snapshot, path: str) -> set[bytes]:
    """They stand in the source, so they cannot be taken from the base."""
    data = snapshot.files[path].data if path in snapshot.files else b""
    return set(re.findall(rb">>> .*(?:\n(?!\s*>>>)[ \t]*\S.*)*", data))


def describe_tests(failures: Sequence[Observation], most: int) -> str:
    """Every failing test by name, and tracebacks from as many different files as there is room."""
    lines, room = [f"Failing tests ({len(failures)}):"], _NAMES
    for number, failure in enumerate(failures):
        if room < 0:
            lines.append(f"- and {len(failures) - number} more; run pytest to see them")
            break
        outcome = f" {failure.outcome[:200]}" if room > _NAMES / 2 else ""
        lines.append(f"- {failure.case.id}{' (passed before)' * failure.case.pinned}{outcome}")
        room -= len(lines[-1])
    one_a_function = {f.case.id.partition("[")[0]: f for f in reversed(failures) if f.details}
    room = _DETAILS * most // 10
    for failure in list(one_a_function.values())[::-1][:most]:
        if room <= 0:
            break
        lines.append(f"\n{failure.case.id}:\n{failure.details}")
        room -= len(failure.details)
    return "\n".join(lines)
