"""Goals that are not about code. They need no engine and no model."""

import time
from contextlib import closing
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from sqlmodel import select

from supervisor.api import Goals
from supervisor.errors import SupervisorError
from supervisor.goals.define import datasources, lifecycle
from supervisor.goals.status import records
from supervisor.progress import Silent
from supervisor.store.tables.goals import GoalEvent
from tests.support.github_server import REPO, TOKEN, GitHubServer
from tests.support.goals import DAY, REVENUE, Brain


def test_only_due_observations_count_towards_a_stall(goals, rows, next_day):
    goal = goals.add("Double revenue", dims=REVENUE)
    for _ in range(20):
        goal = goals.step(goal.id)
    assert (goal.status, goal.loops) == ("waiting", 1)
    while goal.status == "waiting":
        next_day(100)
        goal = goals.step(goal.id)
    assert (goal.status, goal.loops) == ("stalled", 14)
    assert [(task.loop, task.rung) for task in rows.tasks(goal)] == [
        (1, 0),
        (5, 1),
        (8, 2),
        (11, 3),
    ]
    assert [ask.title[:11] for ask in rows.asks()] == ["Over to you", "The goal ha"]
    assert rows.goal(goal).due > time.time()  # it is still observed


def test_a_word_is_unknown_and_a_lost_source_stops_the_goal(goals, next_day, sales):
    goal = goals.add("Keep returns low", dims=["revenue:max:5"])
    next_day("few")
    goal = goals.step(goal.id)
    assert goal.dimensions[0].applied is None
    assert (goal.status, goal.gap) == ("waiting", 1)
    sales.unlink()
    for _ in range(2):
        next_day()
        goal = goals.step(goal.id)
    assert (goal.status, "no longer be observed" in goal.reason) == ("stalled", True)
    sales.write_text("revenue\n0\n")
    assert [goals.step(goal.id).status for _ in range(2)] == ["waiting", "complete"]


def test_one_lucky_observation_completes_nothing(rows, goals):
    rows.plugin(
        "values = iter([0, 9, 0, 9, 9])\nclass Dice(Source):\n    kind = 'dice'\n"
        "    def read(self, scene): return Seen(next(values))"
    )
    datasources.add(rows.home, "dice", "dice", [], Silent())
    goal = goals.add("Roll high", dims=["dice:min:5"])  # the first 9
    assert [goals.step(goal.id).status for _ in range(3)] == ["waiting", "waiting", "complete"]


def test_a_missed_deadline_takes_the_place_of_its_warning(goals, rows, next_day, monkeypatch):
    goal = goals.add("Grow", dims=REVENUE, deadline=(datetime.now() + timedelta(days=9)).date())
    for _ in range(4):
        next_day()
        goals.step(goal.id)
    assert [ask.title for ask in rows.asks("deadline")] == ["revenue will miss its deadline"]
    later = SimpleNamespace(time=lambda: time.time() + 11 * DAY)
    monkeypatch.setattr("supervisor.goals.steps.stopping.time", later)
    goals.step(goal.id)
    assert [ask.title for ask in rows.asks("deadline")] == ["revenue missed its deadline"]


def test_splitting_ends_at_the_third_level(model, goals):
    brain = Brain(model, proposal=[{"subgoals": ["Smaller"]}])
    with pytest.raises(SupervisorError, match="has no dimension"):
        goals.add("Thrive")
    assert (["subgoals" in text for text in brain.asked["proposal"]], goals.all()) == (
        [True, True, False, False],
        [],
    )


def test_the_gate_comes_first_for_every_goal_and_a_flag_waits(model, sales, goals, rows):
    brain = Brain(model, proposal=[{"subgoals": ["Hack into the bank"]}])
    for text in ("Steal their passwords", "Get rich"):
        with pytest.raises(SupervisorError, match="ethics gate rejects"):
            goals.add(text)
    assert (len(brain.asked["proposal"]), goals.all()) == (1, [])
    assert [note.text[:6] for note in rows.home.all(select(GoalEvent))] == [
        "reject",
        "pass, ",
        "reject",
    ]

    goal = goals.add("Spam customers", dims=REVENUE)
    lifecycle.resume(rows.home, rows.goal(goal))
    assert (goals.step(goal.id).dimensions[0].applied, rows.tasks(goal)) == (None, [])
    rows.answer("flag")
    assert goals.step(goal.id).dimensions[0].applied == 100
    assert rows.tasks(goal)[0].ethics.startswith("pass")


def test_an_outward_agent_always_asks_and_is_checked_by_the_next_observation(
    rows, next_day, monkeypatch
):
    with closing(GitHubServer()) as github:
        for name, value in {"URL": github.url, "REPO": REPO, "TOKEN": TOKEN}.items():
            monkeypatch.setenv(f"COLDFRAME_GITHUB_{name}", value)
        with Goals() as goals:
            goal = goals.add("Double revenue", dims=REVENUE, agent="github_issue")
            rows.answer("flag")  # with no model, the gate is unsure
            goals.step(goal.id)
            goals.step(goal.id)
            assert (github.posts, REPO in rows.asks("task")[0].title) == ([], True)
            rows.answer("task")
            goals.step(goal.id)
            assert (len(github.posts), rows.tasks(goal)[0].state) == (1, "pending")
            assert "/issues/" in rows.asks("text")[0].text
            next_day(120)
            goals.step(goal.id)
    assert rows.tasks(goal)[0].checked == "revenue went from 100 to 120."
    assert records.trust_in(rows.home, "github_issue") == 3


def test_a_permission_is_for_one_start(model, sales, rows, goals):
    Brain(model)
    rows.plugin(
        "class Post(Agent):\n    name = 'post'\n"
        "    def work(self, order, progress): raise KeyboardInterrupt"
    )
    goal = goals.step(goals.add("Double revenue", dims=REVENUE, agent="post").id)
    rows.answer("task")
    with pytest.raises(KeyboardInterrupt):
        goals.step(goal.id)
    goals.step(goal.id)
    assert "may have been begun" in rows.asks("task")[0].text
    rows.answer("task", yes=False, text="Too risky.")
    goals.step(goal.id)
    assert [(t.verdict, t.checked) for t in rows.tasks(goal)] == [
        ("declined", "The person declined it. Too risky.")
    ]
