"""From a project to a target: draft its coldframe.toml, try its tests, and survey it."""

import math
import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

from corpus import layout
from corpus.dependencies import declared_packages
from corpus.proposal import Hints, Proposal, guard_command, propose
from corpus.sandbox_only import Suspect, suspects
from corpus.scorers.suite import run_suite, steady_cases
from corpus.target import CONFIG, Target
from quarantine.blobs import write_durably
from quarantine.snapshot import take_snapshot
from supervisor.cycles.bench import open_sandbox
from supervisor.errors import SupervisorError
from supervisor.progress import Progress
from supervisor.store.basis import read_basis
from supervisor.store.home import Home
from supervisor.store.tables import Registration
from supervisor.store.targets import add_target, check_target, free_name

_LISTED = 20


@dataclass(frozen=True)
class _Trial:
    broken: str | None
    passing: int
    failing: list[str]  # flaky ones too
    sandbox_only: list[Suspect]
    seconds: float


def project_folder(path: Path) -> Path:
    folder = Path(os.path.expanduser(path)).resolve()
    if not folder.is_dir():
        raise SupervisorError(f"There is no folder {folder}.", "Check the path.")
    return folder


def draft(
    home: Home, folder: Path, hints: Hints, progress: Progress, like: Target | None = None
) -> Proposal:
    """Nothing is written to the folder. `like` lends its sandbox, and what it includes."""
    progress.doing("Looking at the project")
    base = take_snapshot(folder, [CONFIG], [home.folder, home.settings.cache])
    proposal = propose(folder, base, hints)
    if like:
        proposal.sandbox = like.sandbox.model_dump(exclude_unset=True)
        proposal.top["include"] = like.include
    if not hints.name:
        proposal.top["name"] = free_name(home, proposal.top["name"], folder)
    if not layout.suite_files(base):
        return proposal
    trial = _try_tests(home, folder, proposal, progress)
    has_work = trial.broken or len(trial.failing) > len(trial.sandbox_only)
    if proposal.aim == "tests" and not (hints.aim or has_work) and layout.benchmarks(base):
        proposal = propose(folder, base, replace(hints, aim="time", name=proposal.top["name"]))
        proposal.notes.insert(0, "No test fails, but there is a benchmark.")
    if proposal.aim in ("tests", "coverage"):
        proposal.score["leave_out"] = [suspect.test for suspect in trial.sandbox_only]
    elif trial.passing:
        proposal.score["guard"] = guard_command(trial.failing)
        without = f", without {len(trial.failing)} that fail today" if trial.failing else ""
        proposal.notes.append(f"Your {trial.passing} passing tests are the guard{without}.")
    else:
        why = trial.broken or "none of them passes in the sandbox"
        if proposal.aim in ("time", "size"):
            raise SupervisorError(
                f"Your tests cannot be the guard: {why}.", "Make them pass first."
            )
        proposal.notes.append(f"Your tests cannot be the guard: {why}.")
    if trial.seconds > (20 if "guard" in proposal.score else 150):
        proposal.score["batch_timeout"] = 60 * math.ceil(trial.seconds / 10)
    if found := [f"\n  {suspect.test}: {suspect.why}" for suspect in trial.sandbox_only]:
        more = f"\n  and {len(found) - _LISTED} more" if found[_LISTED:] else ""
        heading = "These tests fail only in the sandbox, and are left out:"
        proposal.notes.append(heading + "".join(found[:_LISTED]) + more)
    return proposal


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


def _try_tests(home: Home, folder: Path, proposal: Proposal, progress: Progress) -> _Trial:
    """Run the suite on what the agent will see, and twice if it is to be the guard."""
    is_guard = proposal.aim not in ("tests", "coverage")
    score = proposal.score | {"guard": "pytest"} if is_guard else proposal.score
    basis = read_basis(home, folder, config=replace(proposal, score=score).text.encode())
    _ = basis.corpus  # a bad case line is an error before the engine is started
    basis = replace(basis, packages=declared_packages(basis.target, basis.base).packages)
    config = type(basis.target.score).model_validate({"kind": "tests"})
    with open_sandbox(home.settings, progress, basis=basis) as sandbox:
        progress.doing("Running your tests in the sandbox")
        began = time.monotonic()
        runs = [run_suite(config, basis.base, sandbox)]
        seconds = time.monotonic() - began
        if is_guard or layout.benchmarks(basis.base):
            runs.append(run_suite(config, basis.base, sandbox))
    steady, flaky = steady_cases(runs)
    failures = runs[0].batch(steady).failures if not runs[0].broken else []
    return _Trial(
        broken=runs[0].broken,
        passing=sum(case.pinned for case in steady),
        failing=[case.id for case in (*steady, *flaky) if not case.pinned],
        sandbox_only=[one for one in suspects(failures, folder, basis.base) if one.is_certain],
        seconds=seconds,
    )
