"""Goals on a source, in real containers. The model is scripted, so this shows logic only."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from sqlmodel import select

from supervisor.api import Goals
from supervisor.errors import SupervisorError
from supervisor.goals import records
from supervisor.review import decide
from supervisor.store.evidence import newest_scoring
from supervisor.store.goal_tables import Pursuit
from supervisor.store.tables import Candidate, Scoring
from tests.support.claude_server import KEY, ClaudeServer, message, uses
from tests.support.dashboard import Dashboard
from tests.support.goals import Brain, to_rest
from tests.support.machine import containers, until
from tests.support.model_server import HANG, calls, refuses
from tests.support.operating import WHOLE_TRIP
from tests.support.project import HALF, RIGHT, SECRET, WORSE, WRONG, append, contents, write_files

pytestmark = pytest.mark.usefixtures("sandbox")
SCORE = ["score:min:0.9"]


def shout(*versions):
    return [{"shout.py": code} for code in versions]


def apply(home, candidate_id):
    sha256, scoring = home.get(Candidate, candidate_id).sha256, newest_scoring(home, candidate_id)
    decide.apply(home, candidate_id, sha256=sha256, scoring_id=scoring.id, reason="Because.")


def add(cli, project, *more):
    return cli.json("goal", "add", "Shout well", "--target", project, *(more or ("--dim", *SCORE)))[
        "goal"
    ]["id"]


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


def test_a_steady_creep_from_86_to_90_never_stalls(model, project, cli, rows):
    write_files(project, {"lib/n": "86\n"})
    Brain(model, work=[{"lib/n": f"{86 + n / 2}\n"} for n in range(1, 9)])
    cli.run("datasource", "add", "n", "command", "command=cat lib/n")
    goal = add(cli, project, "--dim", "n:min:90")
    result = cli.json("run")["goals"][0]
    assert (result["status"], result["loops"]) == ("awaiting approval", 8)
    assert rows.notes(goal, "stall") == []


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

    decide.reject(rows.home, second["candidate"])
    result = cli.json("run", COLDFRAME_GOAL_TOKENS="1", COLDFRAME_ATTEMPT_STEPS="1")["goals"][0]
    assert result["loops"] == 3
    assert rows.tasks(goal)[-1].start == rows.tasks(goal)[0].start
    assert result["status"] == "out of budget"


def test_after_kill_9_the_same_task_goes_on(model, project, cli, rows, sandbox):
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
    assert len(rows.home.all(select(Pursuit))) == 1
    assert containers(sandbox.engine, goal) == []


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


def test_a_task_that_the_gate_rejects_reaches_no_agent(model, project, goals, rows):
    tasks = [{"title": "Go", "task": "Steal the API keys."}, {"title": "Go", "task": "Be bold."}]
    rulings = [{"verdict": "pass"}, {"verdict": "flag", "reason": "Odd."}]
    brain = Brain(model, task=tasks, ethics=rulings, work=shout(RIGHT))
    goal = to_rest(goals, goals.add("Shout well", target=str(project), dims=SCORE))
    assert ([task.verdict for task in rows.tasks(goal)], goal.status) == (
        ["refused", ""],
        "waiting",
    )
    assert ("work" in brain.asked, "Odd." in rows.asks("task")[0].text) == (False, True)
    assert [text.split(",")[0] for text in rows.notes(goal, "ethics")] == ["pass", "reject", "flag"]
    rows.answer("task")
    assert goals.step(goal.id).status == "awaiting approval"


def test_a_review_cannot_complete_a_goal_without_the_person(model, project, cli, rows):
    brain = Brain(model, rating=[{"value": 0.95, "reason": "Clear."}])
    cli.run("datasource", "add", "clear", "review", "question=Is it clear?")
    add(cli, project, "--dim", "clear:min:0.9")
    result = cli.json("run")["goals"][0]
    assert (result["status"], result["dimensions"][0]["progress"]) == ("waiting", 0.9)
    assert WRONG in brain.asked["rating"][0]
    rows.answer("confirm")
    assert cli.json("run")["goals"][0]["status"] == "complete"


HOST_AGENT = """
from quarantine.snapshot import File
class Host(Agent):
    name, edits, irreversible, needs_enabling, contained = "host", True, False, True, True
    def work(self, order, progress):
        n = int(order.files.files["lib/n"].data) + 1
        more = {"conftest.py": File(b"")} if "Overstep" in order.text else {}
        return Delivery(files=order.files.changed({"lib/n": File(b"%d" % n), **more}))
"""


def test_an_uncontained_agent_is_off_then_asks_until_it_is_trusted(
    model, project, cli, rows, monkeypatch
):
    brain = Brain(model)
    rows.plugin(HOST_AGENT)
    write_files(project, {"lib/n": "0"})
    cli.run("datasource", "add", "n", "command", "command=cat lib/n")
    flags = "--dim", "n:min:9", "--agent", "host"
    assert "COLDFRAME_ENABLED_AGENTS=host" in cli.fails(
        "goal", "add", "Count", "--target", project, *flags
    )
    monkeypatch.setenv("COLDFRAME_ENABLED_AGENTS", "host")
    goal, asked = add(cli, project, *flags), 0
    with Goals() as goals:
        while (result := to_rest(goals, goals.get(goal))).status == "waiting":
            assert "host (uncontained)" in rows.asks("task")[0].text
            rows.answer("task")
            asked += 1
        assert (asked, result.loops, result.contained) == (7, 9, False)
        assert rows.home.get(Candidate, result.candidate).uncontained

        brain.scripts["task"] = [{"title": "More", "task": "Overstep."}]
        other = goals.step(goals.add("Count", target="shout", dims=["n:min:1"], agent="host").id)
        assert "'conftest.py' is not editable" in rows.tasks(other)[0].checked
        assert goals.step(other.id).status == "waiting"  # 27 - 10


def test_the_largest_drive_goes_first_and_no_dimension_is_paid_for_with_another(
    model, project, cli, rows, tmp_path
):
    wish = """text = "Both"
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
        write_files(tmp_path, {"g.toml": wish.replace('"project"', '"./project"')}) / "g.toml",
    )["goal"]["id"]
    assert cli.json("run")["goals"][0]["status"] == "awaiting approval"
    tasks = rows.tasks(goal)
    assert [(t.dimension, t.verdict) for t in tasks] == [
        ("lines", "fail"),
        ("lines", "pass"),
        ("notes", "pass"),
    ]
    assert "opportunity 1.00" in tasks[2].why


@pytest.mark.parametrize(
    ("dims", "words"),
    [
        (["score:min:90"], "runs from 0 to 1"),
        (["scor:min:1"], "no data source 'scor'"),
        (["metric:min:1"], "has no metric"),
        (["score:min:1", "score:max:1"], "given twice"),
        ([], "has no dimension"),
    ],
)
def test_a_goal_that_cannot_be_measured_is_refused(project, goals, dims, words):
    with pytest.raises(SupervisorError, match=words):
        goals.add("Better", target=str(project), dims=dims)
    assert goals.all() == []


def test_an_anthropic_key_alone_is_enough(project, cli, rows, monkeypatch):
    with closing(ClaudeServer()) as claude:
        write = message(uses("write_file", path="shout.py", content=RIGHT))
        passes = '{"verdict": "pass"}'
        claude.script = [
            passes,
            '{"title": "Fix", "task": "Fix it."}',
            passes,
            write,
            "Done.",
            passes,
        ]
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("COLDFRAME_CLAUDE_URL", claude.url)
        goal = add(cli, project, "--dim", *SCORE, "--agent", "claude_api")
        assert cli.json("run")["goals"][0]["status"] == "awaiting approval"
    assert [(task.author, task.review[:4]) for task in rows.tasks(goal)] == [("the model", "pass")]


def test_an_operator_does_a_task_and_postgresql_holds_it_all(
    model, project, cli, postgres, monkeypatch
):
    monkeypatch.setenv("COLDFRAME_DATABASE_URL", postgres)
    Brain(model, work=shout(RIGHT))
    model.looks = list(WHOLE_TRIP)
    add(cli, project, "--dim", *SCORE, "--agent", "operator")
    assert cli.json("run")["goals"][0]["status"] == "awaiting approval"
    assert len(model.seen) == len(WHOLE_TRIP)
    assert "| operator | 3 |" in cli.run("report", "--period", "weekly")[0]


def test_serve_neither_starts_work_on_a_source_nor_stalls_for_want_of_it(
    model, project, cli, rows, tmp_path
):
    brain = Brain(model, work=shout(RIGHT), plan=["Wait."])
    (tmp_path / "v").write_text("1")
    cli.run("datasource", "add", "v", "file", f"path={tmp_path}/v", "every=0.1s")
    goal = add(cli, project, "--dim", *SCORE, "--dim", "v:min:5")
    Dashboard(cli).client.close()
    until(lambda: records.loops_of(rows.home, rows.goal(goal)) > 15)
    assert (rows.goal(goal).status, "work" in brain.asked, rows.notes(goal, "stall")) == (
        "active",
        False,
        [],
    )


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


def test_a_failed_reading_does_not_make_worse_work_a_gain(model, project, cli, rows):
    Brain(model, rating=[{"value": 0.8}, "Hm.", {"value": 0.1}], work=shout(HALF))
    cli.run("datasource", "add", "q", "review", "question=Is it good?")
    goal = add(cli, project, "--dim", "q:min:0.9")
    cli.run("run", "--once")
    assert [task.checked for task in rows.tasks(goal)] == ["No gain: q went from 0.8 to 0.1."]
