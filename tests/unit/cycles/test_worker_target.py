"""What a worker is told of a target."""

from datetime import date
from decimal import Decimal
from types import SimpleNamespace

from corpus.casefiles.compare import NOTHING
from corpus.casefiles.values import Printed, Record
from corpus.cases import Case, Corpus
from corpus.scorer import Batch
from supervisor.cycles.worker_target import WorkerTarget
from supervisor.targets.state import TargetState
from tests.support.project import CONFIG, SECRET, snapshot_of


def test_every_kind_of_case_reaches_a_worker_as_it_is():
    values = [
        {"$": "date", "value": [date(2024, 2, 29), Decimal("1.10"), None, True, 1.0]},
        Record("Point", {"x": Printed("set", "{1}"), "y": NOTHING}, True),
        {"$": "nothing"},
    ]
    cases = [Case("a", values[:1], value, None, "visible", True, "group") for value in values]
    hidden = Case(SECRET, [SECRET], SECRET, None, "hidden")
    state = TargetState(CONFIG.encode(), SECRET.encode(), snapshot_of({}))
    visible = SimpleNamespace(scorer=None, observe=lambda base: Batch([]))
    evaluator = SimpleNamespace(state=state, corpus=Corpus([*cases, hidden]), visible=visible)
    sent = WorkerTarget.of(evaluator).model_dump_json()
    assert repr(WorkerTarget.model_validate_json(sent).visible) == repr(cases)
    assert SECRET not in sent
