"""From a project to a target: draft its coldframe.toml, try its tests, and survey it."""

import math
import os
from dataclasses import replace
from pathlib import Path

from corpus.project import layout, python_suites
from corpus.project.detect import detect, guard_command
from corpus.project.draft import Draft, InitOptions
from corpus.project.readiness import cannot_run
from corpus.scorer import Traits
from corpus.scorers import all_scorers
from corpus.target import CONFIG, Target
from corpus.text import count
from quarantine.blobs import write_durably
from quarantine.paths import matches
from quarantine.snapshot import Snapshot, take_snapshot
from sandbox.errors import NoImage
from supervisor.errors import SupervisorError
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.targets.first_run import FirstRun, benchmark_fault, try_tests
from supervisor.targets.registry import (
    add_target,
    check_target,
    find_or_add_target,
    free_name,
    list_targets,
)

_LISTED = 20


def project_folder(path: Path) -> Path:
    folder = Path(os.path.expanduser(path)).resolve()
    if not folder.is_dir():
        raise SupervisorError(f"There is no folder {folder}.", "Check the path.")
    return folder


def draft_target(
    home: Home, folder: Path, options: InitOptions, progress: Progress, like: Target | None = None
) -> Draft:
    """Nothing is written to the folder. `like` lends its sandbox and its choice of files."""
    progress.doing("Looking at the project")
    base = take_snapshot(folder, [CONFIG], [home.folder, home.settings.cache])
    if like:
        base = base.changed({p: None for p in base.files if matches(p, like.score.hidden)})
    draft = detect(folder, base, options)
    if like:
        draft.sandbox = like.sandbox.model_dump(exclude_unset=True)
        draft.top["include"] = like.include
    if not options.name:
        draft.top["name"] = free_name(home, draft.top["name"], folder)
    is_suite = _traits(draft).cases == "suite"
    has_own_command = is_suite and draft.score.get("command")
    if not (has_own_command or layout.suite_files(base)):
        return draft
    if not (like or has_own_command):
        python_suites.for_django(draft, base)
    try:
        run = try_tests(home, folder, draft, progress, as_guard=not is_suite)
    except NoImage as error:
        if _traits(draft).needs_guard:
            raise
        return replace(draft, trouble=(f"Not ready. {error}", error.remedy))
    if is_suite and run.broken:
        return replace(draft, trouble=cannot_run(run.broken, folder, base))
    if options.edits_tests and run.faults:  # a task in words has no survey that would say so
        draft.trouble = f"Not ready: {run.faults[0].text}", run.faults[0].remedy
    has_work = len(run.failing) > len(run.sandbox_only)
    if is_suite and not (options.aim or has_work or has_own_command):
        draft = _timed_instead(home, folder, base, draft, options, progress)
        if _traits(draft).cases != "suite":
            run = try_tests(home, folder, draft, progress, as_guard=True)
    _take_in(run, draft)
    return draft


def _timed_instead(
    home: Home, folder: Path, base: Snapshot, draft: Draft, options: InitOptions, progress: Progress
) -> Draft:
    """No test fails. A benchmark gives a cycle something to do, if it runs."""
    if not layout.runnable_benchmarks(base):
        return draft
    timed = detect(folder, base, replace(options, aim="time", name=draft.top["name"]))
    timed.sandbox, timed.top["include"] = draft.sandbox, draft.top["include"]
    if fault := benchmark_fault(home, folder, timed, progress):
        draft.notes.append(f"`{timed.score['command']}` is not timed, since it fails ({fault}).")
        return draft
    why = "The kind is `metric`, because no test fails and there is a benchmark."
    timed.notes.insert(0, why)
    return timed


def _take_in(run: FirstRun, draft: Draft) -> None:
    if _traits(draft).cases == "suite":
        draft.score["leave_out"] = [suspect.test for suspect in run.sandbox_only]
        if run.hanging or run.slowest > 10:
            limit = draft.score["case_timeout"] = max(2, math.ceil(6 * run.slowest))
            hanging = f"{count(len(run.hanging), 'test')} did not finish. " * bool(run.hanging)
            slowest = f"The slowest test that finished took {run.slowest:.2f} s"
            draft.notes.append(f"{hanging}{slowest}, so each gets {limit} s (`case_timeout`).")
    elif run.passing:
        draft.score["guard"] = guard_command(run.failing, run.passing)
        without = f", without {len(run.failing)} that fail today" if run.failing else ""
        draft.notes.append(f"Your {len(run.passing)} passing tests are the guard{without}.")
    else:
        why = run.broken or "none of them passes in the sandbox"
        if _traits(draft).needs_guard:
            raise SupervisorError(
                f"Your tests cannot be the guard: {why}.", "Make them pass first."
            )
        draft.notes.append(f"Your tests cannot be the guard: {why}.")
    if run.seconds > (20 if "guard" in draft.score else 150):
        draft.score["batch_timeout"] = 60 * math.ceil(run.seconds / 10)
    if found := [f"\n  {suspect.test}: {suspect.why}" for suspect in run.sandbox_only]:
        more = f"\n  and {len(found) - _LISTED} more" if found[_LISTED:] else ""
        heading = "These tests fail only in the sandbox, and are left out:"
        draft.notes.append(heading + "".join(found[:_LISTED]) + more)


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
    if draft.trouble:
        raise SupervisorError(*draft.trouble)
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


def _traits(draft: Draft) -> Traits:
    return next(one.traits for one in all_scorers() if draft.aim in one.aims)
