"""The search in a whole cycle."""

import threading

import pytest
from sqlmodel import select

from supervisor.cycles.plan import attempts_of
from supervisor.store.tables.core import CycleRow
from tests.support.machine import containers
from tests.support.model_server import HANG, fence, says
from tests.support.project import HALF, RIGHT, WORSE, WRONG

pytestmark = pytest.mark.usefixtures("sandbox")


def test_attempts_that_fix_different_cases_are_blended_for_no_tokens(cli, model, project):
    (project / "shout.py").write_text("def shout(text):\n    pass\n    return text\n")
    cases = [("a", "A"), (" 1", "1"), ("2 ", "2"), (" b", "B")]
    lines = [f'{{"input": "{a}", "expected": "{b}", "split": "visible"}}\n' for a, b in cases]
    (project / "cases.jsonl").write_text("".join(lines))
    model.script = [
        fence("def shout(text):\n    text = text.strip()\n    pass\n    return text\n"),
        fence("def shout(text):\n    pass\n    return text.upper()\n"),
    ]
    result = cli.json("cycle", project, COLDFRAME_STYLE="fence")["candidate"]
    assert (result["score"]["visible"]["passed"], len(model.requests)) == (4, 2)


def test_a_tiny_model_also_writes_the_function_unseen(cli, model, project):
    (project / "shout.py").write_text(f"LOUD = True\n{WRONG}")
    usage = {"prompt_tokens": 90, "completion_tokens": 10}
    model.script = [says(fence(HALF), usage=usage)]
    _, err = cli.run("cycle", project, "--model", "small-1b", "--tokens", 200)
    first, second = (request["messages"][-1]["content"] for request in model.requests)
    assert "function shout(text). Trim the text" in first
    assert "return text" not in first
    assert f"LOUD = True\n{HALF}" in second
    assert "The attempts took 200 tokens" in err


def test_attempts_side_by_side_end_when_one_succeeds(cli, model, project, home, sandbox, spares):
    together = threading.Barrier(3, timeout=120)
    replies = {1: HANG, 2: fence(WORSE), 3: fence(RIGHT)}

    def reply(request):
        if (number := request["seed"] // 1000 % 1000) in replies:
            together.wait()
        return replies.get(number, HANG)

    model.script = [reply]
    settings = {"COLDFRAME_STYLE": "fence", "COLDFRAME_PARALLEL_ATTEMPTS": "3"}
    assert cli.json("cycle", project, **settings)["candidate"]["verdict"] == "improved"
    run = home.first(select(CycleRow))
    assert {attempt.number for attempt in attempts_of(home, run.id)} - {2} == {3}
    assert containers(sandbox.engine, run.id) == []
