"""The guard: a command that must keep passing."""

from typing import NamedTuple

from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from sandbox.process import Job
from sandbox.sandbox import Sandbox


class GuardRun(NamedTuple):
    failure: str | None = None  # in words, if the change is to blame
    output: str = ""  # its end
    fails_on_base: bool = False  # by now, so its failure shows nothing


def run_guard(
    config: ScoreConfig, snapshot: Snapshot, sandbox: Sandbox, base: Snapshot | None = None
) -> GuardRun:
    """Before a change is blamed, the guard runs on its `base` again."""
    if not config.guard:
        return GuardRun()
    result = sandbox.run(Job(["sh", "-c", config.guard], snapshot.files, config.batch_timeout))
    output = result.tail(1500)
    if result.code == 0:
        return GuardRun(None, output)
    if base is not None and base != snapshot and run_guard(config, base, sandbox).failure:
        return GuardRun(None, output, fails_on_base=True)
    return GuardRun(f"`{config.guard}` failed ({result.ending}).\n{output}".strip(), output)


def is_of_the_guard(failure: str) -> bool:
    """Whether `run_guard` wrote it. A scorer's objection is kept in the same place."""
    return failure.startswith("`")


def guard_failure(config: ScoreConfig, snapshot: Snapshot, sandbox: Sandbox) -> str | None:
    """How the guard failed on `snapshot`; None if it passed or the target has none."""
    return run_guard(config, snapshot, sandbox).failure
