"""All that a worker is told of a target: its source, its rules and its visible cases."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, Self

from pydantic import BaseModel

from corpus.casefiles.compare import NOTHING
from corpus.casefiles.values import Printed, Record, from_wire, to_wire
from corpus.cases import Case, Corpus
from corpus.scorer import Prepared
from corpus.target import without_hidden
from quarantine.snapshot import Snapshot
from sandbox.packages import Packages
from supervisor.errors import SupervisorError
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.settings import Settings
from supervisor.store.tables.core import new_id
from supervisor.targets.evaluator import Evaluator, VisibleEvaluator, open_sandbox, scorer_for
from supervisor.targets.scorers.model import scoring_model
from supervisor.targets.state import TargetState

_FLAKY_SHARE = 0.1
_NOTHING = {"$": "nothing"}


class WorkerTarget(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    config: bytes
    base: str
    packages: Packages
    cases: str  # as the supervisor's scorer settled them, so that all machines count the same ones
    passed: int  # of those, by the base
    scoring_model: str | None = None

    @classmethod
    def of(cls, evaluator: Evaluator) -> Self:
        state = evaluator.state
        cases = [[getattr(c, field.name) for field in fields(c)] for c in evaluator.corpus.visible]
        return cls(
            config=without_hidden(state.config),
            base=state.base.hash,
            packages=state.packages,
            passed=evaluator.visible.observe(state.base).passed,
            cases=json.dumps(_encoded(cases)),
            scoring_model=scoring_model(evaluator.visible.scorer),
        )

    @property
    def visible(self) -> list[Case]:
        return [Case(*values) for values in json.loads(self.cases, object_hook=_decoded)]

    @contextmanager
    def opened(
        self, base: Snapshot, settings: Settings, progress: Progress, models: ModelPool
    ) -> Iterator[VisibleEvaluator]:
        state = TargetState(self.config, b"{}", base, packages=self.packages)
        with open_sandbox(settings, progress, new_id(), state) as sandbox:
            scorer = scorer_for(state, sandbox, settings, progress, models)
            if self.scoring_model not in (None, scoring_model(scorer)):
                raise SupervisorError(
                    f"This machine scores with {scoring_model(scorer)}, but the supervisor with "
                    f"{self.scoring_model}.",
                    "Give both the same COLDFRAME_SCORING_MODEL.",
                )
            own = scorer.prepare(base, Corpus([]))
            measured = None if self.visible else own.visible
            prepared = Prepared(own.scorer, Corpus(self.visible), measured)
            evaluator = VisibleEvaluator(state, prepared, settings.behaviour_calls)
            here = evaluator.baseline()
            slack = 0 if scorer.traits.steady else here.total * _FLAKY_SHARE
            if abs(here.passed - self.passed) > slack and not scorer.noisy:
                raise SupervisorError(
                    f"Today's source passes {here.passed} visible cases on this machine, but "
                    f"{self.passed} on the supervisor.",
                    "Give both the same image and the same versions of packages.",
                )
            yield evaluator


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
