"""A goal stays true over the months: as `serve` observes it, and as the person edits it."""

import threading
import time
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from supervisor.errors import SupervisorError
from supervisor.goals.define import create, datasources, entries, lifecycle
from supervisor.goals.define.edit import edit_goal, follow_datasource
from supervisor.goals.define.spec import GoalSpec, parse_dim
from supervisor.goals.loop import GoalLoop
from supervisor.goals.status import records, reports
from supervisor.goals.status.values import dimension_statuses
from supervisor.progress import Silent
from supervisor.runs.goals import take_goal
from supervisor.runs.schedule import wake
from tests.support.dashboard import in_process
from tests.support.goals import REVENUE, Brain
from tests.support.project import append

OWN = {"Origin": "http://127.0.0.1:1"}


@pytest.fixture
def serve(rows, goals):
    """One tick of the schedule, in this thread, once the goal is due."""

    def start_goal(goal, options, **changes):
        with take_goal(rows.home, goal, options, changes), ExitStack() as resources:
            GoalLoop(rows.home, goal.id, threading.Event(), resources).iterate()

    def tick(goal):
        assert rows.goal(goal).due
        rows.home.update(rows.goal(goal), due=time.time())
        wake(rows.home, SimpleNamespace(start_goal=start_goal))
        return goals.get(goal.id)

    return tick


@pytest.fixture
def edit(rows, goals):
    def change(goal, *dims, **more):
        wanted = [parse_dim(one) for one in dims]
        edit_goal(rows.home, rows.goal(goal), Path.home(), Silent(), wanted=wanted, **more)
        return goals.get(goal.id)

    return change


def test_a_complete_goal_is_observed_and_opens_again_without_starting_work(
    goals, rows, next_day, serve
):
    goal = goals.add("Keep revenue up", dims=["revenue:min:90"])
    assert serve(goal).status == "complete"
    next_day(120)
    assert (serve(goal).status, goals.get(goal.id).dimensions[0].applied) == ("complete", 120)
    for _ in range(16):
        next_day(50)
        assert serve(goal).status == "active"
    assert "It was complete" in goals.get(goal.id).reason
    assert (rows.tasks(goal), rows.asks(), records.open_run(rows.home, rows.goal(goal))) == (
        [],
        [],
        None,
    )
    assert goals.step(goal.id).status == "waiting"
    assert len(rows.tasks(goal)) == len(rows.asks("text")) == 1
    next_day(95)
    assert [serve(goal).status for _ in range(2)] == ["waiting", "complete"]
    assert rows.asks() == []


def test_a_goal_that_an_earlier_release_completed_is_observed_again(goals, rows, sales):
    goal = goals.step(goals.add("Keep revenue up", dims=["revenue:min:90"]).id)
    rows.home.update(rows.goal(goal), due=None)
    started = []
    wake(rows.home, SimpleNamespace(start_goal=lambda *_, work, **__: started.append(work)))
    assert (goal.status, started) == ("complete", [False])


def test_monthly_data_is_waited_for(model, goals, rows, next_day, serve):
    Brain(model, plan=["Raise the prices."])
    goal = goals.add("Double revenue", dims=REVENUE)
    for _ in range(20):
        next_day()
        goal = serve(goal)
    assert (goal.status, goal.loops, len(rows.asks())) == ("waiting", 1, 1)
    assert "It waits for new data on revenue." in goal.reason
    assert [task.state for task in rows.tasks(goal)] == ["pending"]
    next_day(150)
    assert (serve(goal).loops, records.trust_in(rows.home, "zencode")) == (2, 3)


def test_a_stall_leaves_one_plan_in_the_inbox_and_ends_when_the_value_rises(
    model, goals, rows, next_day, serve, sales
):
    Brain(model, plan=["Raise the prices."])
    goal = goals.add("Double revenue", dims=REVENUE)
    while goal.status != "stalled":
        next_day(100)
        goal = serve(goal)
    assert (len(rows.tasks(goal)), [ask.kind for ask in rows.asks()]) == (4, ["text", "stall"])
    append(sales, "n,101\n")
    goal = goals.step(goal.id)
    assert (goal.status, "no dimension moved" in goal.reason + rows.asks("stall")[0].text) == (
        "stalled",
        False,
    )
    append(sales, "n,150\n")
    assert (goals.step(goal.id).status, rows.asks("stall")) == ("waiting", [])


def test_an_early_look_does_not_hide_a_move_from_the_next_loop(goals, rows, next_day, sales):
    goal = goals.step(goals.add("Double revenue", dims=REVENUE).id)
    for value in (101, 102, 103, 104):
        append(sales, f"n,{value}\n")
        goals.step(goal.id)
        next_day()
        goals.step(goal.id)
    assert records.ladder_of(rows.home, rows.goal(goal)).signs == (
        "revenue moved less than 5% of its distance in five loops",
    )


def test_an_edit_reads_anew_and_withdraws_the_task(goals, rows, sales, serve, edit):
    goal = serve(goals.add("Double revenue", dims=REVENUE))
    assert len(rows.asks("text")) == 1
    append(sales, "2,300\n")
    assert edit(goal, "revenue:min:250").dimensions[0].applied == 300
    assert (serve(goal).status, rows.asks(), len(rows.tasks(goal))) == ("complete", [], 1)
    assert edit(goal, text="Earn well").status == "complete"
    assert edit(goal, "revenue:min:400").status == serve(goal).status == "active"
    assert (goals.get(goal.id).text, len(rows.tasks(goal))) == ("Earn well", 1)


def test_a_new_title_passes_the_ethics_gate(goals, rows, sales, edit):
    goal = goals.add("Double revenue", dims=REVENUE)
    with pytest.raises(SupervisorError, match="ethics gate rejects"):
        edit(goal, "revenue:min:1", text="Steal their passwords")
    assert goals.get(goal.id) == goal
    assert "flagged" in edit(goal, text="Spam customers").reason
    lifecycle.archive(rows.home, rows.goal(goal))
    lifecycle.restore(rows.home, rows.goal(goal))
    assert ([ask.kind for ask in rows.asks()], goals.step(goal.id).loops) == (["flag"], 0)


def test_the_form_keeps_a_deadlines_hour_until_it_is_changed_or_emptied(goals, rows, sales):
    moment = datetime.now().replace(hour=9, microsecond=0) + timedelta(days=9)
    goal, day = goals.add("Grow", dims=REVENUE, deadline=moment), moment.date().isoformat()
    with in_process(rows.home) as client:
        for typed, kept in ((day, moment.timestamp()), ("", None)):
            form = {"deadline": typed, "deadline_was": day}
            answer = client.post(
                f"/goals/{goal.id}/edit", data=form, headers=OWN, follow_redirects=True
            )
            while answer.url.path.startswith("/chores"):
                answer = client.get(answer.url, follow_redirects=True)
            assert rows.goal(goal).deadline == kept


def test_a_goal_follows_its_data_source_unless_it_spells_its_own_out(
    goals, rows, sales, edit, tmp_path
):
    home, named = rows.home, goals.add("Grow", dims=REVENUE)
    source = {"kind": "file", "path": "sales.csv", "column": "revenue"}
    spec = GoalSpec(text="Own", dimensions=[{"name": "revenue", "min": 5, "source": source}])
    own = create.add_goal(home, spec, tmp_path, Silent())
    for name, value in (("b.csv", 7), ("c.csv", 8)):
        (tmp_path / name).write_text(f"revenue\n{value}\n")
    datasources.remove(home, "revenue")
    datasources.add(home, "revenue", "file", [f"path={tmp_path}/b.csv", "column=revenue"], Silent())
    assert [edit(one, *REVENUE).dimensions[0].applied for one in (named, own)] == [7, 100]
    datasources.edit(home, "revenue", [f"path={tmp_path}/c.csv", "every=2h"], Silent())
    follow_datasource(home, "revenue", Silent())
    assert [goals.get(one.id).dimensions[0].applied for one in (named, own)] == [8, 100]
    assert rows.goal(named).dimensions[0]["every"] == 7200
    with in_process(home) as client:
        form = client.get("/datasources/form", params={"goal": own.id, "dimension": "revenue"})
        assert f'value="{sales}"' in form.text
    assert edit(own, links={"revenue": "revenue"}).dimensions[0].applied == 8


def test_a_paused_or_archived_goal_says_that_it_is_not_observed(goals, rows, sales, serve):
    goal = serve(goals.add("Double revenue", dims=REVENUE))
    for verb, state in (("pause", "paused"), ("archive", "archived")):
        getattr(lifecycle, verb)(rows.home, rows.goal(goal))
        report = reports.period_report(rows.home, "daily").markdown()
        assert f"{state}. It is {state}, and not observed" in report
        assert "not observed" in goals.get(goal.id).reason
    assert rows.asks() == []
    with pytest.raises(SupervisorError, match="is archived"):
        goals.step(goal.id)
    append(sales, "2,130\n")
    lifecycle.restore(rows.home, rows.goal(goal))
    assert serve(goal).dimensions[0].applied == 130


def test_a_corrected_value_replaces_the_wrong_one(goals, rows, serve):
    datasources.add(rows.home, "weight", "person", [], Silent())
    goal = goals.add("Lift more", dims=["weight:min:100"])
    entries.enter(rows.home, rows.goal(goal), "weight", "1,825")
    assert serve(goal).dimensions[0].applied == "1825"
    entries.correct(rows.home, rows.goal(goal), "weight", "182.5")
    assert serve(goal).status == "waiting"  # a correction is no second observation
    [status] = dimension_statuses(rows.home, rows.goal(goal))
    assert [one.value for one in status.observations] == ["182.5"]
