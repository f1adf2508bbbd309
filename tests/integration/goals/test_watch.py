"""Goals that are not about code, through the commands and the dashboard."""

import json
import time
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from supervisor.errors import SupervisorError
from supervisor.goals.define import datasources
from supervisor.progress import Silent
from tests.support.dashboard import Dashboard
from tests.support.goals import REVENUE, Brain
from tests.support.json_server import JsonServer, reply
from tests.support.machine import until
from tests.support.project import append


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
    assert rows.asks() == []
    assert cli.json("cleanup")["archived"] == [goal["id"]]
    assert cli.json("goal", "list") == {"goals": []}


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


def test_the_person_is_a_source(goals, rows, cli):
    datasources.add(rows.home, "mood", "person", ["question=How is it?"], Silent())
    goal = goals.step(goals.add("Feel better", dims=["mood:min:8"]).id)
    assert (goal.status, goal.waiting, rows.goal(goal).due) == ("waiting", ["How is it?"], None)
    with pytest.raises(SupervisorError, match="no value for mood"):
        rows.answer("value", text="fine")
    rows.answer("value", text="9")
    assert [goals.step(goal.id).status for _ in range(2)] == ["waiting"] * 2  # one entry, read once
    assert cli.json("goal", "enter", goal.id, "mood", 8)["goal"]["status"] == "complete"
    assert cli.json("goal", "enter", goal.id, "mood", 3, "--correct")["goal"]["status"] == "active"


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


def test_a_flagged_goal_shows_its_own_flag(sales, goals, cli):
    first = goals.add("Spam customers", dims=REVENUE)
    goals.add("Bypass the paywall", dims=REVENUE)
    said = cli.run("goal", "resume", first.id)[0]
    assert ("“spam customers”" in said, "paywall" in said) == (True, False)


def test_wrong_input_to_the_commands(cli, sales):
    for arguments, words in {
        ("goal", "add", "A", "--dim", *REVENUE, "--deadline", "2001-01-01"): "has passed",
        ("goal", "add", "A", "--dim", *REVENUE, "--agent", "zencod"): "Did you mean zencode?",
        ("goal", "add", "absent.toml"): "Cannot read",
        ("goal", "add", " "): "`text`",
        ("goal", "show", "abc"): "no goal 'abc'",
        ("datasource", "add", "revenue", "person"): "already",
        ("datasource", "add", "a", "file", "pth=x"): "Did you mean `path`?",
        ("datasource", "edit", "revenue", "row=lst"): "`row`",
        ("datasource", "remove", "revenu"): "Did you mean revenue?",
        ("report", "--period", "run"): "no run to report on",
    }.items():
        assert words in cli.fails(*arguments)
    assert cli.json("datasource", "edit", "revenue", "row=count", "every=")["value"] == 1
    cli.run("datasource", "remove", "revenue")
    assert cli.json("datasource", "list") == {"datasources": []}


def test_old_observations_complete_nothing(goals, rows, sales, cli):
    goal = goals.step(goals.add("Grow", dims=REVENUE).id)
    append(sales, "2,10\n")
    cli.run("goal", "edit", goal.id, "--dim", "revenue:min:90")
    Dashboard(cli).client.close()
    until(lambda: (rows.goal(goal).due or 0) > time.time() and not rows.goal(goal).running)
    assert goals.get(goal.id).dimensions[0].applied == 10
    assert rows.goal(goal).status == "waiting"


def test_archiving_an_unmet_subgoal_does_not_complete_its_parent(cli, sales, tmp_path):
    child = '[[subgoals]]\ntext = "A"\ndimensions = [{{ name = "revenue", min = {} }}]\n'
    (tmp_path / "g.toml").write_text(f'text = "Both"\n{child.format(50)}{child.format(500)}')
    cli.run("goal", "add", tmp_path / "g.toml")
    cli.run("goal", "archive", unmet := cli.json("run")["goals"][2]["id"])
    parent, met = cli.json("goal", "list")["goals"]
    assert (parent["status"], met["status"]) == ("waiting", "complete")
    assert "archived unmet" in parent["reason"]
    cli.run("goal", "restore", unmet)
    cli.run("goal", "edit", unmet, "--dim", "revenue:min:60", "--text", "Less", "--no-deadline")
    assert [(one["text"], one["status"]) for one in cli.json("run")["goals"]] == [
        (text, "complete") for text in ("Both", "A", "Less")
    ]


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
