"""The guard: a command that must keep passing."""

from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from sandbox.process import Job
from sandbox.sandbox import Sandbox


def guard_failure(config: ScoreConfig, snapshot: Snapshot, sandbox: Sandbox) -> str | None:
    """How the guard failed on `snapshot`; None if it passed or the target has none."""
    if not config.guard:
        return None
    result = sandbox.run(Job(["sh", "-c", config.guard], snapshot.files, config.batch_timeout))
    if result.code == 0:
        return None
    return f"`{config.guard}` failed ({result.ending}).\n{result.tail(1500)}".strip()
