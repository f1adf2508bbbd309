"""A goal's other agents, and the gate and the approvals on the way to them."""

from contextlib import closing

import pytest

from supervisor.api import Goals
from supervisor.store.tables.core import Candidate
from tests.support.claude_server import KEY, ClaudeServer, message, uses
from tests.support.goals import SCORE, Brain, add, shout, to_rest
from tests.support.model_server import fence
from tests.support.project import RIGHT, write_files

pytestmark = pytest.mark.usefixtures("sandbox")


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
        assert (result.status, rows.notes(goal, "stall")) == ("awaiting approval", [])

        brain.scripts["task"] = [{"title": "More", "task": "Overstep."}]
        other = goals.step(goals.add("Count", target="shout", dims=["n:min:1"], agent="host").id)
        assert "'conftest.py' is not editable" in rows.tasks(other)[0].checked
        assert goals.step(other.id).status == "waiting"  # 27 - 10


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


def test_a_tiny_model_does_the_work_and_is_asked_nothing_else(model, project, cli):
    model.models, model.script = ["small-135m"], [fence(RIGHT)]
    goal = add(cli, project)
    result = cli.json("run", "--max-loops", 2)["goals"][0]
    assert (result["status"], result["loops"], len(model.requests)) == ("awaiting approval", 1, 1)
    [task] = cli.json("goal", "show", goal)["tasks"]
    assert "too small to be asked" in task["author"]
    assert task["report"]
