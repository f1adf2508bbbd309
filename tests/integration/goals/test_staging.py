"""A goal's staged work outlasts budgets, faults, edits and its process."""

from pathlib import Path

import pytest
from sqlmodel import select

from supervisor.candidates import decide
from supervisor.goals.define import datasources
from supervisor.goals.define.edit import edit_goal
from supervisor.goals.define.spec import parse_dim
from supervisor.progress import Silent
from supervisor.store.tables.core import Candidate
from supervisor.store.tables.goals import GoalRun
from tests.support.dashboard import Dashboard
from tests.support.goals import SCORE, Brain, add, apply, shout, to_rest
from tests.support.machine import containers, until
from tests.support.model_server import HANG, calls, refuses
from tests.support.project import HALF, RIGHT, WRONG, write_files

pytestmark = pytest.mark.usefixtures("sandbox")


@pytest.mark.slow
def test_a_budget_ends_the_run_with_its_best_work_in_one_candidate(model, project, cli, rows):
    Brain(model, work=shout(HALF, RIGHT, HALF))
    goal = add(cli, project)
    assert "score" in cli.json("run", "--dry-run")["goals"][0]["task"]["title"]
    assert rows.tasks(goal) == []
    first = cli.json("run", "--max-loops", 1)["goals"][0]
    assert (first["status"], first["loops"]) == ("out of budget", 1)
    second = cli.json("run", goal[:5], "--once")["goals"][0]
    states = {one.id: one.state for one in rows.home.all(select(Candidate))}
    assert states == {first["candidate"]: "carried", second["candidate"]: "waiting"}

    edited = cli.json("goal", "edit", goal, "--dim", "score:min:0.95")["goal"]
    assert (edited["status"], edited["candidate"]) == ("awaiting approval", second["candidate"])
    decide.reject(rows.home, second["candidate"])
    result = cli.json("run", COLDFRAME_GOAL_TOKENS="1", COLDFRAME_ATTEMPT_STEPS="1")["goals"][0]
    assert result["loops"] == 3
    assert rows.tasks(goal)[-1].start == rows.tasks(goal)[0].start
    assert result["status"] == "out of budget"


def test_python_follows_an_edit_that_gives_the_goal_a_target(model, project, goals, rows):
    Brain(model, work=shout(RIGHT))
    datasources.add(rows.home, "mood", "person", [], Silent())
    goal = goals.step(goals.add("Shout well", dims=["mood:min:8"]).id)
    edit_goal(rows.home, rows.goal(goal), project, Silent(), wanted=[parse_dim(*SCORE)])
    assert to_rest(goals, goal).status == "awaiting approval"


def test_after_kill_9_the_same_task_goes_on(model, project, cli, rows, sandbox, spares):
    Brain(model, work=[*shout(HALF), HANG, *shout(RIGHT)])
    goal, process = add(cli, project), cli.start("run")
    assert model.hanging.wait(120)
    assert "running already" in cli.fails("run")
    process.kill()
    process.communicate()
    assert "process is gone" in cli.run("status")[0]
    Dashboard(cli).client.close()
    until(lambda: rows.goal(goal).status == "awaiting approval")
    assert [task.verdict for task in rows.tasks(goal)] == ["pass", "pass"]
    assert len(rows.home.all(select(GoalRun))) == 1
    until(lambda: not containers(sandbox.engine, goal), 30)  # the status is saved first


def test_a_pause_and_a_failing_server_are_no_verdicts(model, project, cli, rows, tmp_path):
    spy = write_files(tmp_path, {"bin/systemd-inhibit": "#!/bin/sh\necho $$ $1\nexec sleep 600\n"})
    (spy / "bin/systemd-inhibit").chmod(0o755)
    Brain(model, work=[HANG, refuses(401, "Key expired"), *shout(RIGHT)])
    goal = add(cli, project)
    process = cli.start("run", COLDFRAME_KEEP_AWAKE="true", PATH=f"{spy}/bin:/usr/bin:/bin")
    assert model.hanging.wait(120)
    holder, what = (rows.home.folder / "logs/awake.log").read_text().split()
    assert (what, Path("/proc", holder).exists()) == ("--what=idle:sleep", True)
    cli.run("goal", "pause", goal)
    process.communicate()
    assert (process.returncode, Path("/proc", holder).exists()) == (0, False)
    assert "goal resume" in cli.fails("run", goal)
    cli.run("goal", "resume", goal)
    assert "Key expired" in cli.fails("run")
    assert cli.json("run")["goals"][0]["status"] == "awaiting approval"
    assert ([task.verdict for task in rows.tasks(goal)], rows.asks()) == (["pass"], [])


def test_staged_work_follows_an_apply_and_an_edit(model, project, cli, rows):
    write_files(project, {"shout.py": f"A = 1\n\n{WRONG}"})
    Brain(model, work=shout(f"A = 1\n\n{HALF}"))
    goal = add(cli, project, "--dim", "score:min:0.9")
    first = cli.json("run", "--max-loops", 1)["goals"][0]["candidate"]

    def apply_meanwhile(request):
        apply(rows.home, first)
        write_files(project, {"shout.py": f"A = 2\n\n{HALF}"})
        model.script = ["Done."]
        return calls("write_file", path="shout.py", content=f"A = 1\n\n{RIGHT}")

    model.script = ["No task.", "No ruling.", apply_meanwhile]
    apply(rows.home, cli.json("run", goal)["goals"][0]["candidate"])
    assert (project / "shout.py").read_text() == f"A = 2\n\n{RIGHT}"


def test_a_fault_and_an_archive_both_leave_the_staged_work_in_quarantine(model, project, cli, rows):
    Brain(model, work=[*shout(HALF), refuses(401, "Key expired"), *shout(HALF)])
    failed = add(cli, project)
    assert "holds the whole change" in cli.fails("run", failed)
    archived = add(cli, project)
    assert cli.json("run", archived, "--once")["goals"][0]["candidate"] is None
    cli.run("goal", "archive", archived)
    assert [one.verdict for one in rows.home.all(select(Candidate))] == ["improved"] * 2


def test_a_worse_candidate_does_not_replace_a_better_one(model, project, cli, rows):
    Brain(
        model,
        work=shout(HALF, RIGHT.replace("upper()", "upper() if 'open' in text.lower() else ''")),
    )
    add(cli, project)
    cli.run("run", "--max-loops", 1)
    cli.run("run")
    found = {one.verdict: one.state for one in rows.home.all(select(Candidate))}
    assert found == {"improved": "waiting", "regressed": "waiting"}
