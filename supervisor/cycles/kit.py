"""All that a worker is told of a target: its source, its rules and its visible cases."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, Self

from pydantic import BaseModel

from corpus.cases import Case, Corpus
from corpus.compare import NOTHING
from corpus.scorer import Prepared
from corpus.values import Printed, Record, from_wire, to_wire
from quarantine.snapshot import Snapshot
from sandbox.packages import Packages
from supervisor.cycles.bench import Bench, VisibleBench, open_sandbox, scorer_for
from supervisor.errors import SupervisorError
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.settings import Settings
from supervisor.store.basis import Basis
from supervisor.store.tables import new_id

_FLAKY_SHARE = 0.1
_NOTHING = {"$": "nothing"}


class Kit(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    config: bytes
    base: str
    packages: Packages
    cases: str  # as the supervisor's scorer settled them, so that all machines count the same ones
    passed: int  # of those, by the base

    @classmethod
    def of(cls, bench: Bench) -> Self:
        basis = bench.basis
        cases = [[getattr(c, field.name) for field in fields(c)] for c in bench.corpus.visible]
        return cls(
            config=basis.config,
            base=basis.base.hash,
            packages=basis.packages,
            passed=bench.visible.observe(basis.base).passed,
            cases=json.dumps(_encoded(cases)),
        )

    @property
    def visible(self) -> list[Case]:
        return [Case(*values) for values in json.loads(self.cases, object_hook=_decoded)]

    @contextmanager
    def opened(
        self, base: Snapshot, settings: Settings, progress: Progress, models: ModelPool
    ) -> Iterator[VisibleBench]:
        basis = Basis(self.config, b"{}", base, packages=self.packages)
        with open_sandbox(settings, progress, new_id(), basis) as sandbox:
            scorer = scorer_for(basis, sandbox, settings, progress, models)
            own = scorer.prepare(base, Corpus([]))
            measured = None if self.visible else own.visible
            prepared = Prepared(own.scorer, Corpus(self.visible), measured)
            bench = VisibleBench(basis, prepared)
            here = bench.baseline()
            is_steady = basis.target.score.kind == "tests"  # a suite's flaky tests are left out
            slack = 0 if is_steady else here.total * _FLAKY_SHARE
            if abs(here.passed - self.passed) > slack and not scorer.noisy:
                raise SupervisorError(
                    f"Today's source passes {here.passed} visible cases on this machine, but "
                    f"{self.passed} on the supervisor.",
                    "Give both the same image and the same versions of packages.",
                )
            yield bench


def _encoded(value: Any) -> Any:
    """Expected values have kinds that arguments lack, and that `to_wire` leaves alone."""
    if isinstance(value, list):
        return [_encoded(item) for item in value]
    if isinstance(value, dict):
        return {"$": "dict", "value": _encoded([list(pair) for pair in value.items()])}
    if isinstance(value, Record):
        pairs = _encoded([list(pair) for pair in value.fields.items()])
        return {"$": "record", "value": [value.name, pairs, value.is_tuple]}
    if isinstance(value, Printed):
        return {"$": "printed", "value": [value.name, value.text]}
    return _NOTHING if value is NOTHING else to_wire(value)


def _decoded(found: dict[str, Any]) -> Any:
    return NOTHING if found == _NOTHING else from_wire(found)
