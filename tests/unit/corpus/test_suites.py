"""Tests whose ids move, tests that a change edits, and the guard that `init` drafts."""

import shlex

import pytest

from corpus.project.detect import guard_command
from corpus.scorer import Batch, Observation
from corpus.scorers.shared.rewritten import edits_of
from corpus.scorers.shared.suite import Outcome, SuiteRun, steady_cases
from corpus.stats.flaky import without_flaky_losses
from tests.support.project import snapshot_of


def run(*names):
    """A name that ends in ! fails."""
    outcomes = {n.rstrip("!"): Outcome("failed" if "!" in n else "passed") for n in names}
    return SuiteRun(None, outcomes, {"t.py"})


def test_a_test_whose_id_varies_by_run_is_pinned_and_its_failure_is_noticed():
    cases, flaky = steady_cases(
        [run("t.py::a[x1]", "t.py::a[k]"), run("t.py::a[x2]", "t.py::a[k]")]
    )
    assert [(one.id, one.pinned) for one in cases] == [
        ("t.py::a[varying 1]", True),
        ("t.py::a[k]", True),
    ]
    assert flaky == []
    assert [one.case for one in run("t.py::a[x3]!", "t.py::a[k]").batch(cases).failures] == cases[
        :1
    ]


@pytest.mark.parametrize(
    ("after", "failing", "new"),
    [
        (["t.py::a[1]", "t.py::a[3]", "m.py::m.f"], [], []),
        (["t.py::a[1]", "t.py::a[3]!", "m.py::m.f"], ["t.py::a[2]"], []),
        (["t.py::a[1]", "t.py::b", "m.py::m.f"], ["t.py::a[2]"], []),
        (["t.py::a[1]", "t.py::a[2]", "t.py::a[3]!", "m.py::m.f"], [], ["t.py::a[3]"]),
        (["t.py::a[1]", "t.py::a[2]", "m.py::m.renamed"], [], []),
    ],
)
def test_a_new_id_takes_the_place_of_a_sibling_that_is_gone(after, failing, new):
    base = run("t.py::a[1]", "t.py::a[2]", "m.py::m.f")
    assert [one.case.id for one in run(*after).batch(steady_cases([base])[0]).failures] == failing
    beyond = run(*after).under(base.outcomes).failures_beyond(base.outcomes)
    assert [one.case.id for one in beyond] == new


ROWS = "@mark.parametrize('a, b', [(1, 2), (2, 1)])\ndef test_a(a, b):\n    assert a != b\n"


@pytest.mark.parametrize(
    ("after", "rewritten"),
    [
        (ROWS.replace("assert a != b", "assert  (a != b)  # why"), False),
        (ROWS.replace("test_a", "test_b"), False),
        (ROWS.replace("(2, 1)", "(2, 1), (3, 4)") + "    assert a\n", False),
        (ROWS.replace("(2, 1)", "(1, 1)"), True),
        (ROWS.replace("    assert", "    return\n    assert"), True),
        ("@mark.skip\n" + ROWS, True),
        ("", True),
    ],
)
def test_a_rewritten_test_is_told_from_a_renamed_or_extended_one(after, rewritten):
    edits = edits_of(*(snapshot_of({"tests/test_x.py": code}) for code in (ROWS, after)))
    assert edits.rewritten == ["tests/test_x.py::test_a"] * rewritten


@pytest.mark.parametrize("more", [0, 30])
def test_the_drafted_guard_runs_every_test_that_passes_and_no_other(more):
    failing = ["t.py::a", "t.py::p[1]", "t.py::T::m", *(f"t.py::q[{n}]" for n in range(more + 1))]
    passing = [
        "t.py::a_label",
        "t.py::ab[1]",
        "t.py::p[2]",
        "t.py::p[1]x]",
        "t.py::T::m2",
        "t.py::q2",
    ]
    first, second = (shlex.split(one)[4:] for one in guard_command(failing, passing).split("&&"))
    starts = tuple(option.removeprefix("--deselect=") for option in first)
    ran = [
        n for n in failing + passing if not n.startswith(starts) or {n, n.split("[")[0]} & {*second}
    ]
    assert ran == passing


@pytest.mark.parametrize(
    ("on_base", "again", "is_excused"), [(0, 0, True), (1, 1, True), (1, 0, False)]
)
def test_a_pinned_case_is_run_again_before_the_search_blames_a_change(on_base, again, is_excused):
    cases = steady_cases([run("t.py::wanted!", "t.py::pinned")])[0]

    def batch(*values):
        return Batch([Observation(c, value, "") for c, value in zip(cases, values, strict=True)])

    class Scorer:
        noisy = False

        def repeat(self, snapshots, cases, moved):
            return [batch(0, on_base), batch(1, again)]

    base = snapshot_of({})
    assert (
        without_flaky_losses(Scorer(), base, batch(0, 1), base, batch(1, 0)).passed
        == 1 + is_excused
    )
