"""From a project to a target: draft its coldframe.toml, try its tests, and survey it."""

import math
import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

from corpus.project import layout
from corpus.project.dependencies import declared_packages
from corpus.project.detect import detect, guard_command
from corpus.project.draft import Draft, InitOptions
from corpus.project.sandbox_only import Suspect, suspects
from corpus.scorer import Traits
from corpus.scorers import all_scorers
from corpus.scorers.shared.suite import run_suite, steady_cases
from corpus.scorers.tests import SuiteConfig, SuiteScorer
from corpus.target import CONFIG, Target
from quarantine.blobs import write_durably
from quarantine.snapshot import take_snapshot
from supervisor.errors import SupervisorError
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.targets.evaluator import open_sandbox
from supervisor.targets.registry import (
    add_target,
    check_target,
    find_or_add_target,
    free_name,
    list_targets,
)
from supervisor.targets.state import read_state

_LISTED = 20


@dataclass(frozen=True)
class _SuiteResult:
    broken: str | None
    passing: list[str]
    failing: list[str]  # flaky ones too
    sandbox_only: list[Suspect]
    seconds: float


def project_folder(path: Path) -> Path:
    folder = Path(os.path.expanduser(path)).resolve()
    if not folder.is_dir():
        raise SupervisorError(f"There is no folder {folder}.", "Check the path.")
    return folder


def draft_target(
    home: Home, folder: Path, options: InitOptions, progress: Progress, like: Target | None = None
) -> Draft:
    """Nothing is written to the folder. `like` lends its sandbox, and what it includes."""
    progress.doing("Looking at the project")
    base = take_snapshot(folder, [CONFIG], [home.folder, home.settings.cache])
    draft = detect(folder, base, options)
    if like:
        draft.sandbox = like.sandbox.model_dump(exclude_unset=True)
        draft.top["include"] = like.include
    if not options.name:
        draft.top["name"] = free_name(home, draft.top["name"], folder)
    if not layout.suite_files(base):
        return draft
    suite = _try_tests(home, folder, draft, progress)
    benchmarks = layout.benchmarks(base)
    has_work = suite.broken or len(suite.failing) > len(suite.sandbox_only)
    if _traits(draft).cases == "suite" and not (options.aim or has_work) and benchmarks:
        draft = detect(folder, base, replace(options, aim="time", name=draft.top["name"]))
        draft.notes.insert(0, "No test fails, but there is a benchmark.")
    if _traits(draft).cases == "suite":
        draft.score["leave_out"] = [suspect.test for suspect in suite.sandbox_only]
    elif suite.passing:
        draft.score["guard"] = guard_command(suite.failing, suite.passing)
        without = f", without {len(suite.failing)} that fail today" if suite.failing else ""
        draft.notes.append(f"Your {len(suite.passing)} passing tests are the guard{without}.")
    else:
        why = suite.broken or "none of them passes in the sandbox"
        if _traits(draft).needs_guard:
            raise SupervisorError(
                f"Your tests cannot be the guard: {why}.", "Make them pass first."
            )
        draft.notes.append(f"Your tests cannot be the guard: {why}.")
    if suite.seconds > (20 if "guard" in draft.score else 150):
        draft.score["batch_timeout"] = 60 * math.ceil(suite.seconds / 10)
    if found := [f"\n  {suspect.test}: {suspect.why}" for suspect in suite.sandbox_only]:
        more = f"\n  and {len(found) - _LISTED} more" if found[_LISTED:] else ""
        heading = "These tests fail only in the sandbox, and are left out:"
        draft.notes.append(heading + "".join(found[:_LISTED]) + more)
    return draft


def target_for_task(
    home: Home, name_or_folder: str, task: str | None, progress: Progress
) -> Registration:
    """Only a task in words makes a target of a folder that is none yet."""
    if task:
        return find_or_draft_target(home, name_or_folder, progress)
    return find_or_add_target(home, name_or_folder)


def find_or_draft_target(home: Home, name_or_folder: str, progress: Progress) -> Registration:
    """For a task in words. A folder that is no target yet becomes one, scored by its tests."""
    path = Path(os.path.expanduser(name_or_folder))
    is_known = any(one.name == name_or_folder for one in list_targets(home))
    if is_known or not path.is_dir() or (path / CONFIG).exists():
        return find_or_add_target(home, name_or_folder)
    folder = project_folder(path)
    draft = draft_target(home, folder, InitOptions(aim="tests", edits_tests=True), progress)
    for note in draft.notes:
        progress.say(note)
    registration = adopt(home, folder, draft.text)
    progress.say(f"Wrote {folder / CONFIG}. It may change {', '.join(draft.top['editable'])}.")
    return registration


def adopt(home: Home, folder: Path, text: str) -> Registration:
    """Write coldframe.toml, once it is seen to be right, and add the target.

    A different one that is there already is kept beside it.
    """
    path, data = folder / CONFIG, text.replace("\r\n", "\n").encode()
    check_target(home, folder, data or b"\n")
    if path.exists() and path.read_bytes() != data:
        names = (folder / f"{CONFIG}.bak{number or ''}" for number in range(10**6))
        write_durably(next(name for name in names if not name.exists()), path.read_bytes())
    write_durably(path, data)
    return add_target(home, folder)


def _try_tests(home: Home, folder: Path, draft: Draft, progress: Progress) -> _SuiteResult:
    """Run the suite on what the agent will see, and twice if it is to be the guard."""
    is_guard = _traits(draft).cases != "suite"
    score = draft.score | {"guard": "pytest"} if is_guard else draft.score
    state = read_state(home, folder, config=replace(draft, score=score).text.encode())
    _ = state.corpus  # a bad case line is an error before the engine is started
    state = replace(state, packages=declared_packages(state.target, state.base).packages)
    config = SuiteConfig(kind=SuiteScorer.kind)
    with open_sandbox(home.settings, progress, state=state) as sandbox:
        progress.doing("Running your tests in the sandbox")
        began = time.monotonic()
        runs = [run_suite(config, state.base, sandbox)]
        seconds = time.monotonic() - began
        if is_guard or layout.benchmarks(state.base):
            runs.append(run_suite(config, state.base, sandbox))
    steady, flaky = steady_cases(runs)
    failures = runs[0].batch(steady).failures if not runs[0].broken else []
    return _SuiteResult(
        broken=runs[0].broken,
        passing=[case.id for case in steady if case.pinned],
        failing=[case.id for case in (*steady, *flaky) if not case.pinned],
        sandbox_only=[one for one in suspects(failures, folder, state.base) if one.is_certain],
        seconds=seconds,
    )


def _traits(draft: Draft) -> Traits:
    return next(one.traits for one in all_scorers() if draft.aim in one.aims)
