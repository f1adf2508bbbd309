"""Goals that are not about code. They need no engine and no model."""

import json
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
from supervisor.store.tables.goals import GoalEvent, Observation
from tests.support.dashboard import Dashboard
from tests.support.github_server import REPO, TOKEN, GitHubServer
from tests.support.goals import Brain
from tests.support.json_server import JsonServer, reply
from tests.support.machine import until
from tests.support.project import append

REVENUE = ["revenue:min:200"]
DAY = 86_400


@pytest.fixture
def sales(tmp_path, rows):
    (path := tmp_path / "sales.csv").write_text("day,revenue\n1,100\n")
    options = [f"path={path}", "column=revenue", "every=1d"]
    datasources.add(rows.home, "revenue", "file", options, Silent())
    return path


@pytest.fixture
def next_day(rows, sales):
    """Ages what was observed, and with a value adds the day's row."""

    def wait(value=None):
        with rows.home.transaction() as session:
            for observation in session.exec(select(Observation)):
                observation.created -= DAY
        if value is not None:
            append(sales, f"n,{value}\n")

    return wait


def test_a_number_in_a_csv_is_observed_on_schedule_reported_and_escalated(
    cli, rows, tmp_path, monkeypatch
):
    (sales := tmp_path / "sales.csv").write_text("day,revenue\n1,100\n")
    monkeypatch.chdir(tmp_path)
    cli.run("datasource", "add", "revenue", "file", "path=sales.csv", "column=revenue", "every=2s")
    monkeypatch.chdir("/")
    deadline = (datetime.now() + timedelta(minutes=10)).isoformat()
    goal = cli.json("goal", "add", "Double revenue", "--dim", *REVENUE, "--deadline", deadline)[
        "goal"
    ]
    assert goal["status"] == "waiting"
    with closing(JsonServer()) as hook:
        hook.answer = lambda heard: reply(200, {})
        dashboard = Dashboard(cli, COLDFRAME_WEBHOOK_URL=f"{hook.url}/secret")
        until(lambda: len(hook.heard) >= 2)
        assert [heard.body["kind"] for heard in hook.heard[:2]] == ["text", "deadline"]
    assert "revenue will miss its deadline" in dashboard.client.get("/inbox").text
    assert "revenue is infeasible" in dashboard.client.get("/reports/daily.md").text
    append(sales, "2,250\n")
    until(lambda: rows.goal(goal["id"]).status == "complete")
    assert "| revenue | at least 200 | 100 | 250 |" in cli.run("report")[0]
    assert {ask.kind for ask in rows.asks()} == {"text"}
    assert cli.json("cleanup")["archived"] == [goal["id"]]
    assert cli.json("goal", "list") == {"goals": []}


def test_only_due_observations_count_towards_a_stall(goals, rows, next_day):
    goal = goals.add("Double revenue", dims=REVENUE)
    for _ in range(20):
        goal = goals.step(goal.id)
    assert (goal.status, goal.loops) == ("waiting", 1)
    while goal.status == "waiting":
        next_day()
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


def test_a_blank_is_unknown_and_a_lost_source_stops_the_goal(goals, next_day, sales):
    goal = goals.add("Keep returns low", dims=["revenue:max:5"])
    next_day("")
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


def test_history_gives_feasibility_and_a_counter_proposal(goals, cli, next_day, rows):
    first = goals.add("Grow", dims=REVENUE)
    for value in (101, 102, 103):
        next_day(value)
        goals.step(first.id)
    soon = (datetime.now() + timedelta(days=10)).isoformat()
    goal = cli.json("goal", "add", "Grow fast", "--dim", *REVENUE, "--deadline", soon)["goal"]
    assert (goal["accepted"], goal["dimensions"][0]["feasibility"][:24]) == (
        False,
        "infeasible: it needs 9.7",
    )
    out, err = cli.run("goal", "edit", goal["id"], "--counter", "--dim", *REVENUE, "--json")
    assert "new dimensions are left out" in err
    [offer] = json.loads(out)["goal"]["dimensions"]
    assert (offer["aim"][:12], offer["feasibility"][:9]) == ("at least 117", "realistic")
    assert cli.json("goal", "accept", goal["id"])["goal"]["accepted"]
    rows.home.update(rows.goal(goal["id"]), deadline=time.time() - 1)
    assert "revenue missed its deadline" in goals.step(goal["id"]).waiting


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


def test_the_person_is_a_source(goals, rows, cli):
    datasources.add(rows.home, "mood", "person", ["question=How is it?"], Silent())
    goal = goals.step(goals.add("Feel better", dims=["mood:min:8"]).id)
    assert (goal.status, goal.waiting, rows.goal(goal).due) == ("waiting", ["How is it?"], None)
    with pytest.raises(SupervisorError, match="no value for mood"):
        rows.answer("value", text="fine")
    rows.answer("value", text="9")
    assert [goals.step(goal.id).status for _ in range(2)] == ["waiting"] * 2  # one entry, read once
    assert cli.json("goal", "enter", goal.id, "mood", 8)["goal"]["status"] == "complete"


def test_a_goal_is_split_and_a_proposed_source_is_shown_before_it_is_read(model, sales, cli, rows):
    with closing(JsonServer()) as stats:
        stats.answer = lambda heard: reply(200, {"users": 70})
        users = {
            "name": "users",
            "min": 50,
            "source": {"kind": "http", "url": stats.url, "key": "users"},
        }
        Brain(
            model,
            proposal=[
                {"subgoals": ["Get users", "Earn more"]},
                {"dimensions": [users]},
                {"dimensions": [{"name": "income", "min": 200}]},
                {"dimensions": [{"name": "revenue", "min": 200}]},
            ],
            plan=["Raise the prices."],
        )
        assert stats.url in cli.run("goal", "add", "Thrive", "--yes")[0]
        assert [goal["status"] for goal in cli.json("run")["goals"]] == ["waiting"] * 3
        assert stats.heard == []
        rows.answer("proposal")
        cli.run("run")
        assert [goal["status"] for goal in cli.json("run")["goals"]] == [
            "waiting",
            "complete",
            "waiting",
        ]
    assert [ask.text for ask in rows.asks("text")] == ["Raise the prices."]
    append(sales, "2,200\n")
    cli.run("run")
    assert [goal["status"] for goal in cli.json("run")["goals"]] == ["complete"] * 3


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


def test_a_flagged_goal_shows_its_own_flag(sales, goals, cli):
    first = goals.add("Spam customers", dims=REVENUE)
    goals.add("Bypass the paywall", dims=REVENUE)
    said = cli.run("goal", "resume", first.id)[0]
    assert ("“spam customers”" in said, "paywall" in said) == (True, False)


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


def test_wrong_input_to_the_commands(cli, sales):
    for arguments, words in {
        ("goal", "add", "A", "--dim", *REVENUE, "--deadline", "2001-01-01"): "has passed",
        ("goal", "add", "A", "--dim", *REVENUE, "--agent", "zencod"): "Did you mean zencode?",
        ("goal", "add", "absent.toml"): "Cannot read",
        ("goal", "add", " "): "`text`",
        ("goal", "show", "abc"): "no goal 'abc'",
        ("datasource", "add", "revenue", "person"): "already",
        ("datasource", "add", "a", "file", "pth=x"): "Did you mean `path`?",
        ("datasource", "remove", "revenu"): "Did you mean revenue?",
        ("report", "--period", "run"): "no run to report on",
    }.items():
        assert words in cli.fails(*arguments)
    cli.run("datasource", "remove", "revenue")
    assert cli.json("datasource", "list") == {"datasources": []}


def test_old_observations_complete_nothing(goals, rows, sales, cli):
    goal = goals.step(goals.add("Grow", dims=REVENUE).id)
    append(sales, "2,10\n")
    cli.run("goal", "edit", goal.id, "--dim", "revenue:min:90")
    Dashboard(cli).client.close()
    until(lambda: goals.get(goal.id).dimensions[0].applied == 10 and not rows.goal(goal).running)
    assert rows.goal(goal).status == "waiting"


def test_an_archived_subgoal_no_longer_holds_its_parent(cli, sales, tmp_path):
    child = '[[subgoals]]\ntext = "A"\ndimensions = [{{ name = "revenue", min = {} }}]\n'
    (tmp_path / "g.toml").write_text(f'text = "Both"\n{child.format(50)}{child.format(500)}')
    cli.run("goal", "add", tmp_path / "g.toml")
    cli.run("goal", "archive", cli.json("run")["goals"][2]["id"])
    assert [goal["status"] for goal in cli.json("goal", "list")["goals"]] == ["complete"] * 2


def test_a_run_waits_while_the_dashboard_is_observing(cli, rows, tmp_path):
    rows.plugin(
        "import pathlib, time\nclass Slow(Source):\n    kind = 'slow'\n    def read(self, scene):\n"
        f"        while pathlib.Path('{tmp_path}/hold').exists(): time.sleep(0.05)\n"
        "        return Seen(1)"
    )
    cli.run("datasource", "add", "slow", "slow")
    goal = cli.json("goal", "add", "Rise", "--dim", "slow:min:5")["goal"]["id"]
    (tmp_path / "hold").touch()
    Dashboard(cli).client.close()
    until(lambda: rows.goal(goal).running)
    process = cli.start("run")
    assert goal in process.stderr.readline()
    time.sleep(1)
    (tmp_path / "hold").unlink()
    assert ("running already" in process.communicate()[1], process.returncode) == (False, 0)
