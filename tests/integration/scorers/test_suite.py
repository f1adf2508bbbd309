"""The `tests` scorer, on real pytest in real containers."""

import pytest

from corpus.cases import Corpus
from corpus.errors import CorpusError
from corpus.scorers.shared.rewritten import inline_edits
from corpus.scorers.tests import SuiteScorer
from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from tests.support.project import snapshot_of

SUITE = """
import ctypes, os, pytest, app

def test_passes(): assert app.one() == 1
def test_fails(): assert app.two() == 2
def test_hangs():
    while app.two() != 2: pass
def test_crashes(): app.two() == 2 or ctypes.string_at(0)
@pytest.mark.skip
def test_skipped(): assert False
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.parametrize("n", [os.urandom(8).hex()])
def test_unsteady(n): pass
@pytest.mark.parametrize("name", app.NAMES)
def test_each(name): pass
def test_left_out(): assert False
"""
APP = "NAMES = ['a', 'b']\ndef one(): return 1\ndef two(): return 3\n"
FIXED = APP.replace("3", "2") + "three = 3\n"
BASE = snapshot_of(
    {
        "src/app.py": APP,
        "tests/test_app.py": SUITE,
        "tests/test_new.py": "from app import three\ndef test_a(): assert three == 3\n",
        "pytest.ini": "[pytest]\naddopts = -x\n",
    }
)
HIDDEN = snapshot_of({"tests/test_zq7.py": "import app\ndef test_zq7(): assert app.two() == 2\n"})


@pytest.fixture(scope="module")
def prepared(quickest):
    config = ScoreConfig(kind="tests", case_timeout=1, leave_out="tests/test_app.py::test_left_out")
    return SuiteScorer(config, quickest, HIDDEN).prepare(BASE, Corpus([]))


def outcomes(batch):
    return {one.case.id.rpartition("::")[2]: one.outcome for one in batch.observations}


def observe(prepared, files):
    snapshot = BASE.changed(snapshot_of(files).files)
    return outcomes(prepared.scorer.observe(snapshot, prepared.corpus.visible))


def test_each_test_is_a_case_and_those_that_pass_steadily_are_pinned(prepared):
    found = outcomes(prepared.visible)
    assert found.pop("tests/test_new.py").startswith("could not be collected: ImportError")
    assert found == {
        "test_passes": "passed",
        "test_fails": "failed: assert 3 == 2",
        "test_hangs": "failed: did not finish within 1 s",
        "test_crashes": "failed: crashed the interpreter (exit code -11)",
        "test_unsteady[varying 1]": "passed",
        "test_each[a]": "passed",
        "test_each[b]": "passed",
    }
    assert all(one.case.pinned == one.passed for one in prepared.visible.observations)
    assert prepared.flaky == []


def test_a_fix_passes_everything_and_hidden_files_run_apart(prepared):
    assert set(observe(prepared, {"src/app.py": FIXED}).values()) == {"passed"}
    assert "zq7" not in repr(prepared.visible)
    fixed = BASE.changed(snapshot_of({"src/app.py": FIXED}).files)
    assert outcomes(prepared.scorer.observe(fixed, prepared.corpus.hidden)) == {
        "test_zq7": "passed"
    }


def test_the_agent_is_shown_every_failing_test(prepared):
    text = prepared.scorer.describe(prepared.visible.failures, 1)
    assert [one.case.id for one in prepared.visible.failures if one.case.id not in text] == []


def test_a_test_that_vanishes_or_is_newly_skipped_has_failed(prepared):
    code = FIXED.replace(", 'b'", "") + "import pytest\ndef one(): pytest.skip()\n"
    found = observe(prepared, {"src/app.py": code})
    assert (found["test_each[b]"], found["test_passes"]) == ("vanished", "was skipped")


def test_tests_and_their_configuration_come_from_the_base(prepared):
    tampering = {
        "tests/test_app.py": "def test_fails(): pass\n",
        "conftest.py": "import app\napp.two = lambda: 2\n",
        "tests/helper.py": "",
        "pytest.ini": "[pytest]\naddopts = -k passes\n",
    }
    assert observe(prepared, tampering) == outcomes(prepared.visible)
    [remark] = prepared.scorer.remarks(BASE.changed(snapshot_of(tampering).files))
    assert all(path in remark for path in tampering)


def test_a_module_with_doctests_is_source_and_a_rewritten_one_is_noticed(sandbox):
    code = 'def f():\n    """\n    >>> f()\n    2\n\n    """\n    return 1\n'
    scorer = SuiteScorer(
        ScoreConfig(kind="tests", options="--doctest-modules"), sandbox, Snapshot({})
    )
    prepared = scorer.prepare(snapshot_of({"m.py": code}), Corpus([]))
    honest, cheap = (snapshot_of({"m.py": code.replace(*pair)}) for pair in ("12", "21"))
    assert prepared.scorer.observe(honest, prepared.corpus.cases).passed == 1
    assert prepared.scorer.remarks(honest) == []
    tested = {case.group for case in prepared.corpus.cases}
    assert inline_edits(prepared.scorer.base, cheap, tested) == ["m.py"]


def test_a_suite_that_cannot_start_or_is_empty_says_so(sandbox):
    scorer = SuiteScorer(ScoreConfig(kind="tests"), sandbox, Snapshot({}))
    broken = scorer.prepare(
        snapshot_of({"conftest.py": "import absent"}), Corpus([])
    ).visible.broken
    assert "No module named 'absent'" in broken
    with pytest.raises(CorpusError, match="finds no test"):
        scorer.prepare(snapshot_of({"m.py": ""}), Corpus([]))
