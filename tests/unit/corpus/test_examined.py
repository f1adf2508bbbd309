"""The verdict with the examiner's tests, and which of those count."""

import pytest

from corpus.cases import Case
from corpus.examined import Examined, ExaminerTest, with_examiner
from corpus.scorer import Batch, Observation
from corpus.scorers.shared.examiners_tests import vet, with_only
from corpus.verdict import Judgement, Verdict
from quarantine.snapshot import File, Snapshot


def examined(marks, own=()):
    """Before and after, + passes and - fails. Then d is dismissed, and r revealed."""
    tests = [
        ExaminerTest(
            id=f"t.py::test_{number}",
            code="",
            failed_before=mark[0] == "-",
            passes=mark[1] == "+",
            outcome="",
            dismissed="why" * ("d" in mark),
            revealed="r" in mark,
        )
        for number, mark in enumerate(marks.split())
    ]
    return Examined(task="Do it.", model="m", tests=tests, own_tests=list(own))


@pytest.mark.parametrize(
    ("scored", "marks", "own", "verdict"),
    [
        ("unchanged", "-+ ++", [], "improved"),
        ("fixed", "-+", [], "improved"),
        ("unchanged", "-+ --", [], "mixed"),
        ("unchanged", "-+ +-", [], "mixed"),
        ("improved", "--", [], "mixed"),
        ("regressed", "-+", [], "regressed"),
        ("regressed", "--", [], "regressed"),
        ("mixed", "-+", [], "mixed"),
        ("overfit", "-+", [], "overfit"),
        ("unchanged", "-+ --d", [], "fixed"),
        ("unchanged", "--d", [], "unchanged"),
        ("unchanged", "-+r", [], "fixed"),
        ("unchanged", "++", ["mine"], "fixed"),
        ("improved", "++", [], "fixed"),
        ("unchanged", "", [], "unchanged"),
    ],
)
def test_the_verdict(scored, marks, own, verdict):
    judgement = Judgement(Verdict(scored), ["Headline.", "Counts."])
    assert with_examiner(judgement, examined(marks, own)).verdict == verdict


@pytest.mark.parametrize(
    ("outcome", "details", "counts"),
    [
        ("failed: assert -50 == 0", "t.py:3: in test", True),
        ("failed: Failed: DID NOT RAISE", "t.py:3: in test", True),
        ("failed: KeyError: 'a'", "t.py:3: in test\nshop/cart.py:9: in total", True),
        (
            "failed: ImportError: cannot import name 'refund' from 'shop.cart'",
            "t.py:3: in test",
            True,
        ),
        ("failed: TypeError: total() got an unexpected keyword argument 'floor'", "", True),
        (
            "failed: ImportError: cannot import name 'totl' from 'shop.cart'",
            "t.py:3: in test",
            False,
        ),
        ("failed: NameError: name 'refund' is not defined", "t.py:3: in test", False),
        ("failed: fixture 'refund' not found", "", False),
        ("could not be collected: SyntaxError", "", False),
    ],
)
def test_a_test_must_fail_for_the_tasks_reason(outcome, details, counts):
    class Scorer:
        def run_tests(self, snapshot, tests):
            case = Case("t.py::test", [], None, None, "hidden", group="t.py")
            return Batch([Observation(case, 0, outcome, details)])

    found = vet(Scorer(), Snapshot({}), Snapshot({}), "Add refund(), and total(floor=0).")
    assert (bool(found.failing), bool(found.faults)) == (counts, not counts)


def test_only_the_tests_that_count_are_kept():
    code = b"import m\n\n\ndef test_a():\n    pass\n\n\n"
    code += b"@mark\ndef test_b():\n    pass\n\n\ndef test_c():\n    1\n"
    kept = with_only(["t.py::test_a", "t.py::test_b[1]"], ["t.py::test_b[1]"], "t.py", File(code))
    assert kept.data == b"import m\n\n\ndef test_a():\n    pass\n"
