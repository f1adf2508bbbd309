"""Run a drafted target's tests, and give its sandbox what they plainly lack."""

import glob
import math
import re
import time
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from corpus.project.draft import Draft
from corpus.project.readiness import environment_faults, lacks_in, skipped_for
from corpus.project.sandbox_only import Suspect, suspects
from corpus.scorer import SurveyWarning
from corpus.scorers.shared.suite import SuiteRun, steady_cases
from corpus.scorers.tests import SuiteScorer
from corpus.target import ScoreConfig
from corpus.text import some
from quarantine.git.checkout import find_checkout
from quarantine.paths import is_private
from quarantine.snapshot import Snapshot
from sandbox.process import Job
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.targets.evaluator import open_sandbox
from supervisor.targets.registry import declared_by
from supervisor.targets.state import TargetState, read_state

_ROUNDS = 2  # one lack can hide another
_HANGS = "did not finish within"
_BENCHMARK_SECONDS = 30
_OF_TESTS = re.compile(r"(^|/)(tests?|testdata|fixtures|__tests__)/")


@dataclass(frozen=True)
class FirstRun:
    broken: str | None
    passing: list[str]
    failing: list[str]  # flaky ones too
    hanging: list[str]
    sandbox_only: list[Suspect]
    faults: list[SurveyWarning]  # of the environment
    seconds: float
    slowest: float  # of the tests that finished


@dataclass
class _Watcher:
    progress: Progress
    total: int = 0
    done: set[str] = field(default_factory=set)

    def __call__(self, line: Any) -> None:
        match line:
            case ["total", int(total)]:
                self.total = total
            case ["test", str(name), _, str(why), _]:
                self.done.add(name)
                if why.startswith(_HANGS):
                    self.progress.say(f"{name} {why}")
        done = min(len(self.done), self.total)
        self.progress.doing("Running your tests in the sandbox", done, self.total)


def try_tests(
    home: Home, folder: Path, draft: Draft, progress: Progress, *, as_guard: bool
) -> FirstRun:
    """On what the agent will see, and twice if they are to be the guard. It may add to `draft`."""
    run_tests = partial(_run_tests, home, folder, progress=progress, as_guard=as_guard)
    base, run, seconds = run_tests(draft)
    for _ in range(_ROUNDS):
        if not _supply(draft, run, folder, base, progress):
            break
        base, run, seconds = run_tests(draft)
    if _failures(run) and (fixtures := _fixtures_left_out(folder, base)):
        top = draft.top | {"include": [*draft.top["include"], *map(glob.escape, fixtures)]}
        if _failures((other := run_tests(replace(draft, top=top)))[1]) < _failures(run):
            draft.top, (base, run, seconds) = top, other
            draft.notes.append(
                f"Tests fail without {some(fixtures)}, so `include` lets the model read that too. "
                "Take it out if it holds a secret."
            )
    runs = [run, *([run_tests(draft)[1]] if as_guard else [])]
    steady, flaky = steady_cases(runs)
    failures = runs[0].batch(steady).failures if not runs[0].broken else []
    return FirstRun(
        broken=runs[0].broken,
        passing=[case.id for case in steady if case.pinned],
        failing=[case.id for case in (*steady, *flaky) if not case.pinned],
        hanging=[name for name, one in runs[0].outcomes.items() if one.message.startswith(_HANGS)],
        sandbox_only=[one for one in suspects(failures, folder, base) if one.is_certain],
        faults=list(environment_faults(failures, folder, base)),
        seconds=seconds,
        slowest=runs[0].slowest,
    )


def benchmark_fault(home: Home, folder: Path, draft: Draft, progress: Progress) -> str | None:
    """Why the drafted command cannot be timed."""
    state = _state_of(home, folder, replace(draft, score=draft.score | {"guard": "pytest"}))
    with open_sandbox(home.settings, progress, state=state) as sandbox:
        progress.doing("Trying the benchmark")
        argv = ["sh", "-c", state.target.score.command]
        result = sandbox.run(Job(argv, state.base.files, _BENCHMARK_SECONDS))
    last = result.tail(300).strip().rpartition("\n")[2]
    return None if result.code == 0 else ": ".join(filter(None, [result.ending, last]))


def _run_tests(
    home: Home, folder: Path, draft: Draft, progress: Progress, as_guard: bool
) -> tuple[Snapshot, SuiteRun, float]:
    score = draft.score | {"guard": "pytest"} if as_guard else draft.score
    state = _state_of(home, folder, replace(draft, score=score))
    own = state.target.score
    config = own if own.traits.examinable else ScoreConfig(kind=SuiteScorer.kind)
    with open_sandbox(home.settings, progress, state=state) as sandbox:
        target = state.target.model_copy(update={"score": config})
        scorer = config.scorer.for_target(target, sandbox, Snapshot({}))
        progress.doing("Running your tests in the sandbox")
        began, run = time.monotonic(), scorer.run_once(state.base, _Watcher(progress))
        return state.base, run, time.monotonic() - began


def _failures(run: SuiteRun) -> float:
    return math.inf if run.broken else sum(one.is_failure for one in run.outcomes.values())


def _fixtures_left_out(folder: Path, base: Snapshot) -> list[str]:
    """Files among the tests that look like secrets, although they are committed."""
    if not (checkout := find_checkout(folder)):
        return []
    tracked = checkout.listed("ls-files", "-z", "--", checkout.prefix or ".")
    paths = (path.removeprefix(checkout.prefix) for path in tracked)
    return [p for p in paths if is_private(p) and p not in base.files and _OF_TESTS.search(p)]


def _state_of(home: Home, folder: Path, draft: Draft) -> TargetState:
    state = read_state(home, folder, config=draft.text.encode())
    _ = state.corpus  # a bad case line is an error before the engine is started
    return replace(state, packages=declared_by(state, folder))


def _supply(draft: Draft, run: SuiteRun, folder: Path, base: Snapshot, progress: Progress) -> bool:
    """Whether it added anything."""
    errors = [run.broken or "", *(f"{one.message}\n{one.details}" for one in run.outcomes.values())]
    lacks = {one for text in errors for one in lacks_in(text, folder, base) if one.is_sure}
    skips = {one.message for one in run.outcomes.values() if one.word == "skipped"}
    lacks |= set(skipped_for(" ".join(skips), base))
    new = [one for one in lacks if one.value not in draft.sandbox.get(one.key, [])]
    for lack in sorted(new, key=lambda one: one.value):
        draft.sandbox[lack.key] = [*draft.sandbox.get(lack.key, []), lack.value]
        progress.say(f"The tests need {lack.what}, so it is added.")
    return bool(new)
