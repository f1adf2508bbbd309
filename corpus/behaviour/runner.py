"""A container that stays, and makes batches of calls on one version."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from corpus.behaviour.calls import Call, as_code
from corpus.behaviour.changes import Side
from corpus.behaviour.outcome import Outcome
from corpus.scorers.shared.harness import harness_job
from quarantine.snapshot import Snapshot
from sandbox.limits import MIB
from sandbox.process import Process
from sandbox.sandbox import Sandbox

_LIFETIME = 600
_IMPORT_SECONDS = 60


@dataclass(frozen=True)
class Pace:
    seconds: float  # for the batch; the calls that are left then get no outcome
    each: float = 0.3
    alone: bool = False  # no call meets what an earlier one left behind


class Runner:
    def __init__(
        self,
        sandbox: Sandbox,
        snapshot: Snapshot,
        side: Side,
        roots: Collection[str],
        hash_seed: int = 0,
    ) -> None:
        job = harness_job("calls", snapshot, _LIFETIME, uses=["describe", "literal"])
        self._job = replace(job, argv=["env", f"PYTHONHASHSEED={hash_seed}", *job.argv])
        self._sandbox, self._setup = sandbox, {"roots": sorted(roots), "watched": side.watched}
        self._process: Process | None = None

    def run(self, calls: Sequence[Call], pace: Pace, seed: int) -> list[Outcome]:
        """Those of the first calls. `random` starts each call from `seed`."""
        if not calls:
            return []
        if not (process := self._process):
            process = self._process = self._sandbox.start(self._job)
            process.write(json.dumps(self._setup).encode() + b"\n")
        order = {"calls": [list(map(as_code, call)) for call in calls], "seed": seed, **vars(pace)}
        process.allow(pace.seconds + _IMPORT_SECONDS)
        process.write(json.dumps(order).encode() + b"\n")
        outcomes: list[Outcome] = []
        while (line := process.read_line(MIB)) and len(outcomes) < len(calls):
            outcomes.append(Outcome.read(line))
        if line != b"":  # it has died, or talks nonsense; the next batch gets a new one
            self.close()
        return outcomes

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None
