"""Goals on a source, in real containers. The model is scripted, so this shows logic only."""

import json
from unittest.mock import Mock

import pytest
from sqlmodel import select

from supervisor.candidates import decide
from supervisor.goals.status import records
from supervisor.store.tables.core import Scoring
from supervisor.targets import state
from tests.support.dashboard import Dashboard
from tests.support.goals import SCORE, Brain, add, apply, shout, to_rest
from tests.support.machine import until
from tests.support.project import HALF, RIGHT, SECRET, WORSE, WRONG, append, contents, write_files

pytestmark = pytest.mark.usefixtures("sandbox")


def test_tasks_build_on_each_other_and_only_apply_completes(model, project, goals, rows):
    brain, before = Brain(model, work=shout(HALF, WORSE, RIGHT)), contents(project)
    goal = to_rest(goals, goals.add("Shout well", target=str(project), dims=SCORE))
    [score], tasks = goal.dimensions, rows.tasks(goal)
    assert (goal.status, goal.loops, score.applied, score.staged) == (
        "awaiting approval",
        3,
        1 / 3,
        1,
    )
    assert [task.verdict for task in tasks] == ["pass", "fail", "pass"]
    assert "text.upper()" in brain.asked["work"][2]  # the failed work was discarded
    assert tasks[1].checked in brain.asked["work"][2]
    assert "the model's answer could not be read" in tasks[0].author
    assert (len(brain.asked["ethics"]), records.trust_in(rows.home, "zencode")) == (4, -4)
    assert (contents(project), SECRET in model.heard) == (before, False)

    assert goals.step(goal.id).status == "awaiting approval"
    [scoring] = rows.home.all(select(Scoring))  # one candidate, and the hidden cases once
    assert (scoring.candidate, scoring.evidence["verdict"]) == (goal.candidate, "improved")
    apply(rows.home, goal.candidate)
    assert goals.get(goal.id).status == "awaiting approval"  # until it is observed
    assert (goals.step(goal.id).status, (project / "shout.py").read_text()) == ("complete", RIGHT)
    decide.undo(rows.home, goal.candidate)
    brain.scripts["work"] = ["No."]
    assert goals.step(goal.id).status == "active"


def test_an_iteration_reads_the_source_once_before_its_task_and_once_after(
    model, project, goals, monkeypatch
):
    Brain(model, work=[*shout(HALF), "No."])
    goal = goals.step(goals.add("Shout well", target=str(project), dims=SCORE).id)
    assert goal.dimensions[0].staged == 2 / 3
    monkeypatch.setattr(state, "take_snapshot", reading := Mock(wraps=state.take_snapshot))
    assert goals.step(goal.id).loops == 2
    assert [call.args[0] for call in reading.call_args_list].count(project) == 2


def test_an_agent_that_only_claims_success_climbs_the_ladder_and_stalls(model, project, cli, rows):
    same = {"title": "Fix it", "task": "Fix shout."}
    brain = Brain(model, work=["All done: the score is now 1.0."], task=[same])
    goal = add(cli, project)
    result = json.loads(cli.run("run", "--json", code=3)[0])["goals"][0]
    assert (result["status"], result["loops"], result["candidate"]) == ("stalled", 12, None)
    assert [text.rpartition("Next: ")[2] for text in rows.notes(goal, "stall")] == [
        *("another approach.", "another strategy.", "one small piece at a time.", "stop and ask.")
    ]
    assert len({task.text for task in rows.tasks(goal)}) == 12
    assert ("review" in brain.asked, records.trust_in(rows.home, "zencode")) == (False, -100)
    assert "The agent said 1;" in rows.notes(goal, "progress")[-1]
    cli.run("run", code=3)
    assert (len(rows.tasks(goal)), cli.json("report")["stall_rate"]) == (12, 1)

    rows.answer("stall")
    brain.scripts["work"] = shout(RIGHT)
    assert cli.json("run")["goals"][0]["status"] == "awaiting approval"
    assert cli.json("report", goal)["stall_rate"] == 0.5


def test_coverage_needs_no_target_and_keeps_the_projects_secrets(
    model, project, goals, rows, monkeypatch
):
    write_files(
        project, {"lib/signs.py": "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n"}
    )
    write_files(
        project,
        {"tests/test_a.py": "from lib.signs import sign\ndef test_a(): assert sign(1) == 1\n"},
    )
    tests = "from lib.signs import sign\nfrom shout import shout\n"
    tests += "def test_b(): assert shout(sign(-1)) == {}\n"
    brain = Brain(
        model,
        proposal=[{"dimensions": [{"name": "coverage", "min": 90}]}],
        work=[{"tests/test_b.py": tests.format(answer)} for answer in (5, -1)],
        review=[{"verdict": "fail", "reason": "Thin."}],
    )
    monkeypatch.chdir(project / "lib")
    before = contents(project)
    goal = goals.add("Increase test coverage to 90%")
    monkeypatch.chdir("/")
    goal = to_rest(goals, goal)
    assert (goal.target, goal.dimensions[0].applied, goal.dimensions[0].staged) == (
        "shout-coverage",
        50,
        100,
    )
    assert [task.verdict for task in rows.tasks(goal)] == ["fail", "partial"]
    assert (contents(project), "cases.jsonl" in brain.asked["work"][0]) == (before, False)
    apply(rows.home, goal.candidate)
    assert goals.step(goal.id).status == "complete"


def test_hidden_cases_count_for_completion_and_never_reach_a_model(model, project, goals):
    brain = Brain(model)
    write_files(project, {"shout.py": RIGHT})
    case = {"input": SECRET, "expected": "never", "split": "hidden"}
    append(project / "cases.jsonl", json.dumps(case) + "\n")
    goal = goals.step(goals.add("Shout well", target=str(project), dims=["score:min:1"]).id)
    assert (goal.status, goal.dimensions[0].applied) == ("stalled", 24 / 25)
    assert ("Only hidden cases" in goal.reason, list(brain.asked)) == (True, ["ethics"])
    project.rename(project.with_name("moved"))
    assert "can no longer be observed" in goals.step(goal.id).reason


def test_a_review_cannot_complete_a_goal_without_the_person(model, project, cli, rows):
    brain = Brain(model, rating=[{"value": 0.95, "reason": "Clear."}])
    cli.run("datasource", "add", "clear", "review", "question=Is it clear?")
    add(cli, project, "--dim", "clear:min:0.9")
    result = cli.json("run")["goals"][0]
    assert (result["status"], result["dimensions"][0]["progress"]) == ("waiting", 0.9)
    assert WRONG in brain.asked["rating"][0]
    rows.answer("confirm")
    assert cli.json("run")["goals"][0]["status"] == "complete"


def test_the_largest_drive_goes_first_and_no_dimension_is_paid_for_with_another(
    model, project, cli, rows, tmp_path
):
    spec = """text = "Both"
target = "project"
[[dimensions]]
name = "score"
min = 0.3
[[dimensions]]
name = "notes"
present = true
source = { kind = "file", path = "project/lib/notes" }
after = ["lines"]
[[dimensions]]
name = "lines"
min = 3
source = { kind = "command", command = "wc -l < shout.py" }
"""
    Brain(model, work=[*shout(f"{WORSE}\n", f"{WRONG}\n"), {"lib/notes": "Hello."}])
    goal = cli.json(
        "goal",
        "add",
        write_files(tmp_path, {"g.toml": spec.replace('"project"', '"./project"')}) / "g.toml",
    )["goal"]["id"]
    assert cli.json("run")["goals"][0]["status"] == "awaiting approval"
    tasks = rows.tasks(goal)
    assert [(t.dimension, t.verdict) for t in tasks] == [
        ("lines", "fail"),
        ("lines", "pass"),
        ("notes", "pass"),
    ]
    assert "opportunity 1.00" in tasks[2].why


def test_serve_neither_starts_work_on_a_source_nor_stalls_for_want_of_it(
    model, project, cli, rows, tmp_path
):
    brain = Brain(model, work=shout(RIGHT), plan=["Wait."])
    cli.run("datasource", "add", "v", "file", f"path={tmp_path}/v", "every=0.1s")
    goal = add(cli, project, "--dim", *SCORE, "--dim", "v:present")
    Dashboard(cli).client.close()
    until(lambda: records.loops_of(rows.home, rows.goal(goal)) > 15)
    assert (rows.goal(goal).status, "work" in brain.asked, rows.notes(goal, "stall")) == (
        "active",
        False,
        [],
    )


def test_a_failed_reading_does_not_make_worse_work_a_gain(model, project, cli, rows):
    Brain(model, rating=[{"value": 0.8}, "Hm.", {"value": 0.1}], work=shout(HALF))
    cli.run("datasource", "add", "q", "review", "question=Is it good?")
    goal = add(cli, project, "--dim", "q:min:0.9")
    cli.run("run", "--once")
    assert [task.checked for task in rows.tasks(goal)] == ["No gain: q went from 0.8 to 0.1."]
