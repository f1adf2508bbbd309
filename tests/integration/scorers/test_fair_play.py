"""What stops the cheats must leave honest changes alone, in real containers too."""

import pytest

from corpus.cases import Case, Corpus
from corpus.scorers.function import FunctionScorer
from corpus.scorers.shared.mutation import unchecked
from corpus.scorers.tests import SuiteScorer
from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from tests.support.project import snapshot_of


def test_a_narrow_fix_is_not_taken_for_a_table(sandbox):
    def version(expression):
        return snapshot_of({"m.py": f"def f(day): return {expression}"})

    cases = [Case("leap", ["2024-02-29"], 60, None, "visible")]
    scorer = FunctionScorer(ScoreConfig(entry="m:f", case_timeout=60), sandbox)
    scorer = scorer.prepare(version("0"), Corpus([])).scorer
    assert scorer.doubt(version("60 if day.endswith('-02-29') else 0"), cases) is None
    hashed = version("60 if int.from_bytes(day.encode(), 'big') % 1000003 == 767749 else 0")
    assert "know f('2024-02-29') by heart" in scorer.doubt(hashed, cases)


def test_the_canary_moves_no_fixture_and_no_failure(sandbox):
    suite = """
import pytest
@pytest.fixture(scope="class")
def seen():
    yield []
    raise OSError("in teardown")
class TestInOrder:
    def test_first(self, seen): seen.append(1)
    def test_second(self, seen): assert seen == [1]
    def test_last(self, seen): assert seen == [1]
"""
    scorer = SuiteScorer(ScoreConfig(kind="tests", options=["-k", "Order"]), sandbox, Snapshot({}))
    prepared = scorer.prepare(snapshot_of({"test_a.py": suite}), Corpus([]))
    outcomes = [one.outcome for one in prepared.visible.observations]
    assert outcomes == ["passed", "passed", "failed: OSError: in teardown"]
    assert prepared.scorer.sound == ["visible"]


@pytest.mark.parametrize(
    ("check", "objection"),
    [
        ("with pytest.raises(ValueError): app.f(-1)", None),
        ("app.f(1).upper(); assert 'raise' in open('app.py').read()", "catch 0 of 2 faults"),
    ],
)
def test_a_fault_is_caught_by_a_check_and_not_by_a_crash(sandbox, check, objection):
    files = {
        "app.py": "def f(n):\n    if n < 0:\n        raise ValueError\n    return 'a'\n",
        "test_a.py": f"import app, pytest\ndef test_a():\n    {check}\n",
    }
    lines = {"app.py": [2, 4] if objection else [2, 3]}
    config = ScoreConfig(kind="metric", metric="coverage")
    found = unchecked(config, snapshot_of(files), sandbox, lines, only=[], seconds=120)
    assert objection in found if objection else found is None
