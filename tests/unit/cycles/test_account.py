"""What an attempt is told of earlier ones."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from corpus.scorer import Batch
from supervisor.cycles.account.recall import account, of_earlier_cycles, recall
from supervisor.cycles.account.summary import Summary
from supervisor.cycles.plan import attempts_of
from supervisor.roles.examiner import EXAMINER
from supervisor.settings import Settings
from supervisor.store.events import AttemptTranscript
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, CycleRow
from supervisor.web.pages.cycle import show
from supervisor.web.widgets.curve import curve_of
from tests.support.project import snapshot_of

MODEL = {"origin": "found", "name": "m"}
STATE = {"target": "t", "base": "base", "config": "c", "cases": "c", "model": MODEL}


@pytest.fixture
def home():
    with closing(Home(Settings())) as opened:
        yield opened


def cycle_with(home, created, attempts, **other):
    """Each attempt is its snapshot and the cases that it passes."""
    facts = STATE | other
    home.save(cycle := CycleRow(seed=1, base_passed=2, visible_cases=9, created=created, **facts))
    for number, (name, passed) in enumerate(attempts, 1):
        made = {"parent": "base", "snapshot": name, "passed": passed, "style": "tools"}
        home.save(Attempt(run=cycle.id, number=number, flaw=None, tokens=1, seconds=1, **made))
        summary = Summary(said=f"I tried {name}.", lines=["a.py", "+ x"], fixed=passed, broken=2)
        summary.record(AttemptTranscript(home, cycle.id, number))
    return cycle


def test_the_best_and_the_newest_different_changes_are_told_in_order(home):
    cycle = cycle_with(home, 1, [("A", 7), ("B", 1), ("C", 3), ("D", 0), ("D", 0), ("base", 2)])
    tried = recall(home, cycle, attempts_of(home, cycle.id), 3)
    assert [line for line in account(tried, cycle, "A").splitlines() if line[0] == "*"] == [
        '* Attempt 1: it passed 7 of 9 (7 fixed, 2 broken). Your files have its change. It said: "I'
        ' tried A."',
        '* Attempt 3: it passed 3 of 9 (3 fixed, 2 broken). It said: "I tried C."',
        '* Attempt 5: it passed 0 of 9 (0 fixed, 2 broken). It said: "I tried D."',
    ]
    assert account(recall(home, cycle, attempts_of(home, cycle.id), 0), cycle, "A") == ""
    assert account(tried, cycle, "A").count("+ x") == 2
    assert account(tried[:1], cycle, "A") == ""  # its files say it all
    assert account(tried, cycle, "A", repeats=True).endswith("Take another approach.")


def test_only_earlier_cycles_at_the_same_task_and_state_are_recalled(home):
    cycle_with(home, 1, [("same", 5)])
    for name in ("target", "task", "briefing", "base", "config", "cases", "revealed", "goal"):
        cycle_with(home, 2, [(name, 5)], **{name: "other"})
    cycle_with(home, 4, [("later", 5)])
    found = of_earlier_cycles(home, cycle_with(home, 3, []))
    assert [one.attempt.snapshot for one in found] == ["same"]


def test_the_cycles_page_shows_what_was_tried_in_it_and_before_it(home):
    cycle_with(home, 1, [("<this>", 5)])
    page = show(cycle_with(home, 2, [("that", 7)]).id, home).body.decode()
    for words in ("I tried &lt;this&gt;.", "I tried that.", "7 fixed, 2 broken", "a.py\n+ x"):
        assert words in page


def test_the_curve_rises_with_each_gain_and_stays_small_after_a_long_night(home):
    cycle = cycle_with(home, 1, [("A", 4), ("B", 1), ("C", 8)])
    attempts = attempts_of(home, cycle.id)
    curve = curve_of(cycle, attempts)
    assert [dot.mark.value for dot in curve.series["best"]] == [2, 4, 8]
    assert [dot.mark.words for dot in curve.series["others"]] == ["Attempt 2: 1 of 9"]
    assert "Attempt 3: 8 of 9" in show(cycle.id, home).body.decode()
    night = [*attempts, *(Attempt(number=n, passed=3) for n in range(4, 2000))]
    assert sum(map(len, curve_of(cycle, night).series.values())) <= 103


def test_a_summary_is_short_whatever_the_agent_wrote():
    start = snapshot_of({"a.py": "kept\nold\n"})
    many = {f"z{n}.py": "".join(f"{line}{'x' * 500}\n" for line in range(99)) for n in range(9)}
    end = snapshot_of({"a.py": "kept\nnew\n", **many})
    evaluator = SimpleNamespace(observe=lambda _: Batch([]))
    summary = Summary.of(start, end, "```\ncode\n```\nDone\0. " + "So. " * 999, evaluator)
    assert summary.lines[:3] == ["a.py", "+ new", "- old"]
    assert summary.said.startswith("Done␀. So.")
    assert len(summary.model_dump_json()) < 1200


def test_the_examiner_cannot_be_given_it():
    assert "visible cases" not in EXAMINER.sees
