"""One run of a pytest suite, and which files belong to a suite."""

import os
import re
import shlex
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from corpus.cases import Case, Split
from corpus.scorer import Batch, Observation
from corpus.scorers.shared.harness import Watch, cut, run_harness
from corpus.target import ScoreConfig, Seconds, config_key
from quarantine.paths import matches
from quarantine.snapshot import Changes, Snapshot
from sandbox.sandbox import Sandbox

VARYING = "[varying "  # stands for a parameter that is another one in each run
UNCOLLECTED = "could not be collected"
TEST_FILES = ("**/test_*.py", "**/*_test.py", "**/tests.py", "**/conftest.py")
CAVEAT = (
    "The changed code runs in the same process as its checks, so it could tamper with them. "
    "Read the diff before you trust this verdict."
)


class PatientConfig(ScoreConfig):
    """A suite or a benchmark takes longer than a call."""

    case_timeout: Seconds = config_key(60, "2")
    batch_timeout: Seconds = config_key(900, "120")


class Outcome(NamedTuple):
    word: str  # passed, failed, skipped or uncollected
    message: str = ""
    details: str = ""

    @property
    def is_failure(self) -> bool:
        return self.word in ("failed", "uncollected")


class Covered(NamedTuple):
    statements: int
    missing: Sequence[int]  # the lines that did not run


@dataclass
class SuiteRun:
    broken: str | None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    check_files: set[str] = field(default_factory=set)
    covered: dict[str, Covered] = field(default_factory=dict)
    canary: str = "vanished"  # what became of a test that cannot pass
    slowest: float = 0  # the seconds of the slowest test that finished, if the run was watched

    @property
    def is_sound(self) -> bool:
        return self.canary not in ("passed", "vanished")

    def batch(
        self, cases: Sequence[Case], *, was_sound: bool = False, known: Iterable[str] = ()
    ) -> Batch:
        """`known` are the ids of the base's tests, also of those that are no case.

        Some suites upset the canary by themselves, so it counts only if the base's did not.
        """
        if self.broken:
            return Batch.unrun(cases, self.broken)
        if was_sound and not self.is_sound:
            why = f"a test that was added in order to fail has {self.canary}"
            doubted = [Observation(case, 0, f"cannot be believed: {why}") for case in cases]
            return Batch(doubted, objection=f"“The tests report truly” does not hold: {why}.")
        run = self.under(dict.fromkeys([*known, *(case.id for case in cases)]))
        return Batch([run._observe(case) for case in cases])

    def under(self, known: Collection[str]) -> "SuiteRun":
        """With the base's ids. A test with a new id takes the place of a sibling that is gone.

        An id changes with a parameter that comes from the source or from chance, and with the name
        of a function that has a doctest.
        """
        gone: dict[str, deque[str]] = defaultdict(deque)
        for name in known:
            if name not in self.outcomes:
                gone[self._family(name)].append(name)

        def heir(name: str) -> str:
            siblings = gone[self._family(name)]
            return siblings.popleft() if siblings and name not in known else name

        return self.renamed(heir)

    def renamed(self, new_id: Callable[[str], str]) -> "SuiteRun":
        return replace(self, outcomes={new_id(name): one for name, one in self.outcomes.items()})

    def failures_beyond(self, known: Collection[str]) -> list[Observation]:
        """The failures that are neither `known`, nor of a file that is."""
        names = (name for name, one in self.outcomes.items() if one.is_failure)
        new = (name for name in names if name not in known and file_of(name) not in known)
        return [self._observe(Case(name, [name], None, None, "visible")) for name in new]

    def _family(self, name: str) -> str:
        is_doctest = "::" in name and "[" not in name and file_of(name) not in self.check_files
        return f"{file_of(name)}::" if is_doctest else function_of(name)

    def _observe(self, case: Case) -> Observation:
        outcome = self.outcomes.get(case.id) or self._inherited(case.id)
        words = {
            "failed": f"failed: {outcome.message}",
            "uncollected": f"{UNCOLLECTED}: {outcome.message}",
            "skipped": "was skipped",
        }.get(outcome.word, outcome.word)
        return Observation(case, float(outcome.word == "passed"), words, outcome.details)

    def _inherited(self, name: str) -> Outcome:
        """A test shares its file's fate; a file that did not load before, that of its tests."""
        if outcome := self.outcomes.get(file_of(name)):
            return outcome
        inside = [
            o for key, o in self.outcomes.items() if key.startswith((f"{name}::", f"{name}/"))
        ]
        ranked = sorted(inside, key=lambda one: (not one.is_failure, one.word != "passed"))
        return ranked[0] if ranked else Outcome("vanished")


def file_of(test: str) -> str:
    return test.partition("::")[0]


def function_of(test: str) -> str:
    return test.partition("[")[0]


def is_within(test: str, parts: Iterable[str]) -> bool:
    """`parts` are tests, files and folders."""
    return any(test == p or test.startswith((f"{p}::", f"{p.rstrip('/')}/")) for p in parts)


def leaving_out(test: str) -> str:
    """pytest's option for a test, a file or a folder."""
    return f"--{'deselect' if '::' in test else 'ignore'}={test}"


def pytest_command(config: ScoreConfig) -> str:
    return shlex.join(["python3", "-m", "pytest", "-q", *config.options])


def order_for(config: ScoreConfig, only: Sequence[str]) -> dict[str, Any]:
    return {
        "options": config.options,
        "only": only,
        "leave_out": config.leave_out,
        "cover": [],
        "timeout": config.case_timeout,
        "canary": "",
        "adapt": False,
    }


def run_suite(
    config: ScoreConfig,
    snapshot: Snapshot,
    sandbox: Sandbox,
    *,
    only: Sequence[str] = (),
    cover: Sequence[str] = (),
    without: Iterable[str] = (),
    watch: Watch | None = None,
) -> SuiteRun:
    """While somebody may `watch`, a test's time limit follows from what the others take."""
    canary = f"test_{os.urandom(6).hex()}"
    order = order_for(config, only) | {"cover": cover, "canary": canary, "adapt": bool(watch)}
    order["options"] = [*config.options, *(f"--ignore={path}" for path in without)]
    seconds, subject = config.batch_timeout, "the test suite"
    replies = run_harness(
        "suite", order, snapshot, sandbox, seconds=seconds, subject=subject, watch=watch
    )
    run = SuiteRun(replies.broken)
    for line in replies.lines:
        match line:
            case ["test", str(name), "passed" | "failed" | "skipped" as word, *_] if canary in name:
                run.canary = word
            case [
                "test",
                str(name),
                "passed" | "failed" | "skipped" as word,
                str(why),
                str(more),
            ] | ["uncollected" as word, str(name), str(why), str(more)]:
                if not run.outcomes.get(name, Outcome("")).is_failure:  # no later line undoes one
                    run.outcomes[cut(name, 10_000)] = Outcome(word, cut(why), cut(more, 4000))
            case ["slowest", float(seconds)]:
                run.slowest = max(run.slowest, seconds)
            case ["checks", str(path)]:
                run.check_files.add(path)
            case ["covered", str(path), int(statements), list(missing)] if path in cover:
                run.covered[path] = Covered(statements, [n for n in missing if isinstance(n, int)])
    return run


def with_steady_ids(runs: Sequence[SuiteRun]) -> list[SuiteRun]:
    numbers = Counter[str]()

    def steady_id(name: str) -> str:
        if "[" not in name or all(name in run.outcomes for run in runs):
            return name
        numbers[function_of(name)] += 1
        return f"{function_of(name)}{VARYING}{numbers[function_of(name)]}]"

    first = runs[0].renamed(steady_id)
    return [first, *(run.under(first.outcomes) for run in runs[1:])]


def steady_cases(
    runs: Sequence[SuiteRun], hidden: Sequence[str] = ()
) -> tuple[list[Case], list[Case]]:
    """The tests that do the same in every run, pinned if they pass; and the flaky ones."""
    runs = with_steady_ids(runs)
    steady: list[Case] = []
    flaky: list[Case] = []
    for name in dict.fromkeys(name for run in runs for name in run.outcomes):
        words = {run.outcomes.get(name, Outcome("")).word for run in runs}
        path = file_of(name)
        if words != {"skipped"} and (not hidden or path in hidden):
            split: Split = "hidden" if hidden else "visible"
            case = Case(name, [name], None, None, split, words == {"passed"}, group=path)
            (steady if len(words) == 1 else flaky).append(case)
    return steady, flaky


def suite_folders(check_files: Iterable[str]) -> set[str]:
    """Globs of the folders named tests, test or testing that hold any of these files."""
    found = (re.match(r"(.*/)?(tests?|testing)/", path) for path in check_files)
    return {f"{folder[0]}**" for folder in found if folder}


def undoing(snapshot: Snapshot, base: Snapshot, globs: Sequence[str]) -> Changes:
    """What puts the files that match `globs` back as the base has them."""
    return {
        path: file for path, file in base.changes_from(snapshot).items() if matches(path, globs)
    }


def uncounted(config: ScoreConfig, runs: Sequence[SuiteRun]) -> dict[str, Sequence[str]]:
    """The ids of the base's tests that are no case, by the reason."""
    steady, flaky = steady_cases(runs)
    seen = {case.id for case in (*steady, *flaky)}
    skipped = [name for name in with_steady_ids(runs)[0].outcomes if name not in seen]
    return {"skipped": skipped, "flaky": [case.id for case in flaky], "left out": config.leave_out}
