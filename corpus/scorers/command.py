"""The `tests` scorer for any test command: one case a test, from the report that it writes."""

import glob
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import model_validator

from corpus.cases import Case
from corpus.checks import tampering
from corpus.errors import CorpusError
from corpus.languages import language_for
from corpus.languages.language import Language
from corpus.project import layout
from corpus.project.draft import Draft, Project
from corpus.scorer import NewTests
from corpus.scorers.shared.command import reporting_for, run_command
from corpus.scorers.shared.harness import Watch
from corpus.scorers.shared.suite import Outcome, SuiteRun, file_of, suite_folders
from corpus.scorers.tests import SuiteConfig, SuiteScorer
from corpus.target import Target
from corpus.text import some
from quarantine.paths import matches
from quarantine.snapshot import Snapshot
from sandbox.sandbox import Sandbox

_BUILD_SCRIPTS = (
    "**/Makefile",
    "**/GNUmakefile",
    "**/*.mk",
    "**/CMakeLists.txt",
    "**/pom.xml",
    "**/*.gradle*",
)
_NAME_A_REPORT = (
    'Name the JUnit XML file that it writes under [score], as in report = "report.xml".'
)


class CommandConfig(SuiteConfig):
    takes = frozenset({"command", "report", "hidden", "leave_out"})

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        if not self.command:
            remedy = 'Add the one that writes it under [score], such as command = "make test".'
            raise CorpusError("a `report` needs a `command`", remedy)
        if not reporting_for(self, language_for(self.command, Snapshot({}))):
            raise CorpusError(
                f"Coldframe cannot tell the results of `{self.command}`", _NAME_A_REPORT
            )
        return self

    @property
    def tools(self) -> list[str]:
        return ["pytest"] if "pytest" in f"{self.guard} {self.command}" else []


@dataclass(frozen=True)
class CommandScorer(SuiteScorer):
    editable: Sequence[str] = ()

    Config = CommandConfig
    rank = 25

    @classmethod
    def serves(cls, keys: Mapping[str, Any]) -> bool:
        return keys.get("kind") == cls.kind and bool(keys.get("command") or keys.get("report"))

    @classmethod
    def suits(cls, project: Project) -> bool:
        return bool(project.language or project.options.command)

    @classmethod
    def guess(cls, project: Project) -> str | None:
        return "tests" if project.language or project.options.report else None

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        base, options, known = project.base, project.options, project.language
        if not (command := options.command or (known and known.command(base))):
            raise CorpusError(
                "Coldframe does not know the runner of this project's tests.",
                "Name a command and the JUnit XML that it writes: "
                '--command "npm test" --report report.xml',
            )
        language = language_for(command, base)
        draft.score |= {"command": command, "report": options.report}
        draft.sandbox |= language.needs
        draft.top["editable"] = language.source_globs(base)
        if options.task or options.edits_tests:
            tests = (
                one for one in language.test_globs(base) if not matches(one, draft.top["editable"])
            )
            draft.top["editable"] += [*tests, *layout.changelogs(base)]
        draft.notes.append(f"Its tests run with `{command}`. Those that it skips do not count.")

    @classmethod
    def for_target(cls, target: Target, sandbox: Sandbox, hidden_files: Snapshot) -> Self:
        return cls(target.score, sandbox, hidden_files, editable=target.editable)

    @property
    def test_command(self) -> str:
        return self.config.command

    def test_files(self, snapshot: Snapshot) -> list[str]:
        return self._language(snapshot).test_files(snapshot)

    def new_tests(self, base: Snapshot, stem: str) -> NewTests:
        language = self._language(base)
        path = language.new_test_file(base, stem)
        return NewTests(path, "tests", self.config.command, language.where_tests_go)

    def commands(self, cases: Sequence[Case]) -> list[str]:
        return [self.config.command]

    def remarks(self, snapshot: Snapshot) -> list[str]:
        own = [
            p
            for p in snapshot.changes_from(self.base)
            if p in self.editable and matches(p, self._runners_files(self.base))
        ]
        edited = (
            [f"It changes {some(own)}, which judged it, though with today's dependencies."]
            if own
            else []
        )
        others = {*self.test_files(snapshot), *self.test_files(self.base)}
        signs = tampering.signs_in(self.base, snapshot, tampering.OF_A_REPORT, others, suffix="")
        return [*edited, *super().remarks(snapshot), *signs]

    def run_once(self, snapshot: Snapshot, watch: Watch | None = None) -> SuiteRun:
        return run_command(self.config, self._language(snapshot), snapshot, self.sandbox)

    def _language(self, snapshot: Snapshot) -> Language:
        return language_for(self.config.command, self.base if self.base.files else snapshot)

    def _suite_files(self, snapshot: Snapshot) -> list[str]:
        return self._language(snapshot).suite_files(snapshot)

    def _runners_files(self, base: Snapshot) -> list[str]:
        """With the scripts that the command names."""
        language = self._language(base)
        words = (word.removeprefix("./") for word in re.findall(r"[\w./-]+", self.config.command))
        named = (glob.escape(word) for word in words if word in base.files)
        return [*language.manifests, *language.settings, *_BUILD_SCRIPTS, *named]

    def _judges(self, base: Snapshot, files: Collection[str], cases: Sequence[Case]) -> list[str]:
        tests = self.test_files(base)
        return [
            *self._runners_files(base),
            *suite_folders(files),
            *map(glob.escape, {*files, *tests}),
        ]

    def _is_its_own(self, path: str) -> bool:
        return path in self.editable and path not in self.test_files(self.base)

    def _run_suite(
        self, snapshot: Snapshot, only: Sequence[str] = (), without: Iterable[str] = ()
    ) -> SuiteRun:
        """A command cannot be narrowed, so all of it runs."""
        run = self.run_once(snapshot)
        if not only:
            return run
        if run.broken and self.known:  # it runs on the base, so these files or the change broke it
            failure = Outcome("uncollected", run.broken, run.broken)
            return SuiteRun(None, dict.fromkeys(only, failure), canary="failed")

        def placed(name: str) -> str:
            """A report need not name files. A test that the base lacks is then one of these."""
            is_new = self.known and name not in self.known and file_of(name) not in snapshot.files
            return f"{only[0]}::{name}" if is_new else name

        outcomes = run.renamed(placed).outcomes
        return replace(run, outcomes={n: o for n, o in outcomes.items() if file_of(n) in only})
