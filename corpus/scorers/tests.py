"""The `tests` scorer: a pytest suite, one case a test, as the base has it.

The tests that a change adds or edits are run too. They can count against it, and never for it.
"""

import glob
import posixpath
import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Self

from corpus.cases import Case, Corpus
from corpus.checks import tampering
from corpus.errors import CorpusError
from corpus.parallel import side_by_side
from corpus.project import layout, python_suites
from corpus.project.draft import Draft, Project
from corpus.project.readiness import environment_faults, uncollected
from corpus.project.sandbox_only import suspects
from corpus.scorer import (
    AimWords,
    Batch,
    NewTests,
    Observation,
    Prepared,
    Score,
    Scorer,
    SurveyWarning,
    Traits,
)
from corpus.scorers.shared.failures import NEW_TESTS_PASS, describe_tests, objection_to
from corpus.scorers.shared.harness import Watch
from corpus.scorers.shared.rewritten import edits_of, with_rewritten
from corpus.scorers.shared.suite import (
    CAVEAT,
    PatientConfig,
    SuiteRun,
    file_of,
    leaving_out,
    pytest_command,
    run_suite,
    steady_cases,
    suite_folders,
    uncounted,
    undoing,
    with_steady_ids,
)
from corpus.target import PYTEST_KEYS, Target
from corpus.text import count
from quarantine.snapshot import Changes, File, Snapshot
from sandbox.sandbox import Sandbox

_BASE_RUNS = 2
_TASK = "Make the failing tests pass by fixing their causes in the source."
_MORE_WORK = (
    'Say what should change, with `coldframe cycle --task "..."`, or add a test that fails.'
)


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
    known: Collection[str] = ()  # the ids of the base's tests, in their order
    left_out: Mapping[str, Sequence[str]] = field(default_factory=dict)
    own_runs: dict[str, SuiteRun] = field(default_factory=dict, repr=False, compare=False)

    kind = "tests"
    Config = SuiteConfig
    traits = Traits(
        cases="suite", steady=True, examinable=True, group="test file", more_work=_MORE_WORK
    )
    aims: ClassVar = {
        "tests": AimWords("Failing tests pass", _TASK, "the project has a test suite")
    }
    rank = 30
    caveat = CAVEAT

    @classmethod
    def serves(cls, keys: Mapping[str, Any]) -> bool:
        return super().serves(keys) and not (keys.get("command") or keys.get("report"))

    @classmethod
    def guess(cls, project: Project) -> str | None:
        return "tests" if project.tests and not project.options.command else None

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        if not project.tests:
            raise project.lacks("pytest tests")
        if project.options.task or project.options.edits_tests:
            draft.top["editable"] += layout.test_globs(project.base) + layout.changelogs(
                project.base
            )
        files = count(len(project.tests), "file")
        draft.notes.append(f"Found {files} of tests. Those that pytest skips do not count.")
        python_suites.for_unittest(draft, project.base)

    @classmethod
    def for_target(cls, target: Target, sandbox: Sandbox, hidden_files: Snapshot) -> Self:
        return cls(target.score, sandbox, hidden_files)

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        runs = self._runs(base, hidden=False)
        if runs[0].broken:
            return Prepared(self, corpus, runs[0].batch([]))
        cases, flaky = steady_cases(runs)
        known = list(with_steady_ids(runs)[0].outcomes)
        visible = runs[0].batch(cases, known=known)
        sound = ["visible"] if all(run.is_sound for run in runs) else []
        if self.hidden_files.files:
            hidden_runs = self._runs(base, hidden=True)
            if broken := hidden_runs[0].broken:
                raise CorpusError(f"With the hidden files, {broken}", "Check `hidden`.")
            more, unsteady = steady_cases(hidden_runs, list(self.hidden_files.files))
            cases, flaky = cases + more, flaky + unsteady
            known += with_steady_ids(hidden_runs)[0].outcomes
            if all(run.is_sound for run in hidden_runs):
                sound.append("hidden")
        if not cases:
            remedy = 'Name their folder under [score], such as options = ["tests"].'
            problem = f"`{self.test_command}` finds no test that runs in the sandbox."
            raise CorpusError(problem, "Check `command`." if self.config.command else remedy)
        files = {*runs[0].check_files, *self.hidden_files.files, *self._suite_files(base)}
        scorer = replace(
            self,
            base=base,
            judges=self._judges(base, files, cases),
            sound=sound,
            known=dict.fromkeys([*known, *(case.id for case in flaky)]),
            left_out=uncounted(self.config, runs),
            own_runs={},
        )
        return Prepared(scorer, Corpus(cases), visible, flaky)

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        return self._observe(snapshot, cases) if cases else Batch([])

    def repeat(
        self, snapshots: Sequence[Snapshot], cases: Sequence[Case], moved: Sequence[Case]
    ) -> Iterable[Batch]:
        """Only the files in which a test has moved, if any has."""
        files = {case.group for case in moved or cases}
        others = {str(case.group) for case in cases if case.group not in files}
        cases = [case for case in cases if case.group in files]
        return side_by_side(*(partial(self._observe, one, cases, others) for one in snapshots))

    def run_tests(
        self, snapshot: Snapshot, tests: Snapshot, cases: Sequence[Case] | None = None
    ) -> Batch:
        judged = snapshot.changed({**self._put_back(snapshot), **tests.files})
        run = self._run_only(judged, list(tests.files))
        cases = steady_cases([run], list(tests.files))[0] if cases is None else cases
        return run.batch(cases, was_sound="visible" in self.sound and bool(run.outcomes))

    @property
    def test_command(self) -> str:
        return pytest_command(self.config)

    def run_once(self, snapshot: Snapshot, watch: Watch | None = None) -> SuiteRun:
        return run_suite(self.config, snapshot, self.sandbox, watch=watch)

    def new_tests(self, base: Snapshot, stem: str) -> NewTests:
        """Where most of the project's tests lie, so that its fixtures reach there."""
        folders = Counter(map(posixpath.dirname, layout.suite_files(base))).most_common(1)
        path = posixpath.join(folders[0][0] if folders else "", f"test_{stem}.py")
        is_for_unittest = "python_functions=" in self.config.options
        sort = "unittest tests" if is_for_unittest else "pytest tests"
        return NewTests(path, sort, f"python3 -m pytest -q {path}")

    def test_files(self, snapshot: Snapshot) -> list[str]:
        return layout.test_code(snapshot)

    def own_tests(self, snapshot: Snapshot) -> list[str]:
        edited = self._put_back(snapshot)
        own = self.own_runs.get(snapshot.hash)
        if not own or not (paths := [path for path in edited if path in own.check_files]):
            return []
        if (key := f"{snapshot.hash} on the base") not in self.own_runs:
            tested = self.base.changed({path: snapshot.files.get(path) for path in edited})
            self.own_runs[key] = self._run_only(tested, paths).under(own.outcomes)
        passing = [case for case in steady_cases([own])[0] if case.pinned and case.group in paths]
        before = self.own_runs[key].batch(passing)
        return [] if before.broken else [one.case.id for one in before.failures]

    def commands(self, cases: Sequence[Case]) -> list[str]:
        left_out = map(leaving_out, self.config.leave_out)
        options = [*self.config.options, "--continue-on-collection-errors", *left_out]
        return [shlex.join(["python3", "-m", "pytest", *options])]

    def not_run(self) -> Mapping[str, Sequence[str]]:
        return self.left_out

    def warnings(self, score: Score, folder: Path) -> Iterator[SurveyWarning]:
        failures = score.visible.failures
        faults = list(environment_faults(failures, folder, self.base))
        yield from faults or uncollected(score.visible)
        explained = {name for fault in faults for name in fault.cases}
        others = (one for one in failures if one.case.id not in explained)
        if found := suspects(others, folder, self.base):
            text = "These tests may fail only in the sandbox. If so, list them under `leave_out`."
            yield SurveyWarning(text=text, cases=[f"{one.test}: {one.why}" for one in found])

    def literals(self, cases: Sequence[Case]) -> tuple[Sequence[Case], Mapping[str, File]]:
        suite, paths = self.base.changed(self.hidden_files.files), {case.group for case in cases}
        return [], {path: file for path, file in suite.files.items() if path in paths}

    def remarks(self, snapshot: Snapshot) -> list[str]:
        put_back = self._put_back(snapshot)
        remarks = []
        weakened = set(map(file_of, edits_of(self.base, snapshot).rewritten))
        extended = set(self._suite_files(snapshot)) - weakened
        if others := [path for path in put_back if path not in extended]:
            remarks.append(f"It changes {', '.join(others)}, but today's tests judged it.")
        judged, checks = snapshot.changed(put_back), tampering.checks_in(self.base)
        return [
            *remarks,
            *tampering.signs_in(self.base, judged, tampering.OF_CHECKS, checks),
            *tampering.borrowed_values(self.base, judged, checks),
        ]

    def describe(self, failures: Sequence[Observation], most: int) -> str:
        return describe_tests(failures, most)

    def _observe(
        self, snapshot: Snapshot, cases: Sequence[Case], without: Iterable[str] = ()
    ) -> Batch:
        split, put_back = cases[0].split, self._put_back(snapshot)
        judged = snapshot.changed(put_back)
        run = self._run(judged, hidden=split == "hidden", without=without).under(self.known)
        batch = run.batch(cases, was_sound=split in self.sound, known=self.known)
        objection = tampering.shadowing(self.base, judged) or batch.objection
        if objection or batch.broken or split == "hidden":
            return replace(batch, objection=objection)
        failures = run.failures_beyond({*self.known, *map(file_of, self.known)})
        if not put_back:
            return replace(batch, objection=objection_to(failures))
        if snapshot.hash not in self.own_runs:
            self.own_runs[snapshot.hash] = self._run(snapshot, hidden=False).under(self.known)
        own = self.own_runs[snapshot.hash]
        failing = (name for name, outcome in run.outcomes.items() if outcome.is_failure)
        failures += own.failures_beyond({*failing, *self.left_out["flaky"]})
        objection = f"{NEW_TESTS_PASS}: {own.broken}" if own.broken else objection_to(failures)
        return replace(with_rewritten(batch, own, self.known, put_back), objection=objection)

    def _put_back(self, snapshot: Snapshot) -> Changes:
        """What makes its tests and their settings those of the base again."""
        new = (glob.escape(p) for p in self._suite_files(snapshot) if p not in self.base.files)
        undone = undoing(snapshot, self.base, [*self.judges, *new])
        return {path: file for path, file in undone.items() if not self._is_its_own(path)}

    def _is_its_own(self, path: str) -> bool:
        """Whether the person lets a change be judged with its own version of this file."""
        return False

    def _suite_files(self, snapshot: Snapshot) -> list[str]:
        return layout.suite_files(snapshot)

    def _judges(self, base: Snapshot, files: Collection[str], cases: Sequence[Case]) -> list[str]:
        folders = suite_folders(str(case.group) for case in cases)
        return ["**/conftest.py", *tampering.SETTINGS, *folders, *map(glob.escape, files)]

    def _run_suite(
        self, snapshot: Snapshot, only: Sequence[str] = (), without: Iterable[str] = ()
    ) -> SuiteRun:
        only = [path for path in only if path.endswith(".py")]
        return run_suite(self.config, snapshot, self.sandbox, only=only, without=without)

    def _run_only(self, snapshot: Snapshot, paths: Sequence[str]) -> SuiteRun:
        others = [path for path in self._suite_files(snapshot) if path not in paths]
        return self._run_suite(snapshot, paths, others)

    def _runs(self, base: Snapshot, *, hidden: bool) -> list[SuiteRun]:
        """Only the broken one, if one breaks."""
        runs = side_by_side(*[partial(self._run, base, hidden=hidden)] * _BASE_RUNS)
        return [run for run in runs if run.broken][:1] or runs

    def _run(self, snapshot: Snapshot, *, hidden: bool, without: Iterable[str] = ()) -> SuiteRun:
        files = self.hidden_files.files if hidden else {}
        only = [path for path in files if path not in without]
        return self._run_suite(snapshot.changed(files), only, without)
