"""A prompt through the real pipeline, with one scripted model to write it and one to score it."""

import json

import pytest
from sqlmodel import select

from supervisor.store.tables.core import Event
from supervisor.web.widgets.spending import spending_on
from tests.support.dashboard import in_process
from tests.support.model_server import calls, refuses, says
from tests.support.project import SECRET, write_files

USAGE = {"prompt_tokens": 90, "completion_tokens": 10}


@pytest.fixture
def scoring(model, monkeypatch):
    model.models = ["writer", "reader"]
    monkeypatch.setenv("COLDFRAME_MODEL", "writer")
    monkeypatch.setenv("COLDFRAME_SCORING_MODEL", "reader")
    monkeypatch.setenv("COLDFRAME_PRICES", '{"reader": [1, 10]}')

    def answer(request):
        last = request["messages"][-1]
        if request["model"] == "reader":
            order, _, number = last["content"].rpartition(" ")
            return says(str(2 * int(number)) if "Double" in order else "Pardon?", usage=USAGE)
        return calls("write_file", path="prompt.txt", content="Double {input}")

    model.script = [lambda one: "Done." if one["messages"][-1]["role"] == "tool" else answer(one)]
    return model


def test_a_prompt_is_improved_on_inputs_that_only_the_scoring_model_saw(
    scoring, home, cli, tmp_path
):
    rows = [f"open {n},{2 * n},visible\n" for n in range(2)]
    rows += [f"{SECRET} {n},{2 * n},hidden\n" for n in range(43210, 43215)]
    files = {"prompt.txt": "Read {input}", "sums.csv": "".join(["input,answer,split\n", *rows])}
    project = write_files(tmp_path / "sums", files)
    assert cli.json("init", project)["score"]["hidden"] == {"passed": 0, "total": 5}
    scoring.requests.clear()

    found = cli.json("cycle", project)["candidate"]
    assert (found["verdict"], found["score"]["hidden"]["passed"]) == ("improved", 5)
    writer, reader = ([r for r in scoring.requests if r["model"] == m] for m in scoring.models)
    assert (SECRET in json.dumps(writer), SECRET in json.dumps(reader)) == (False, True)
    assert "86420" not in json.dumps([one["messages"] for one in scoring.requests])

    spent = spending_on(home, "sums")
    assert (len(reader), spent.dollars) == (14, pytest.approx(14 * 190 / 10**6))
    replies = home.all(select(Event).where(Event.kind == "reply"))
    written = sum(one.details["reply"][key] for one in replies for key in USAGE)
    assert spent.tokens == written + 14 * 100
    with in_process(home) as client:
        page = client.get(f"/candidates/{found['id']}").text
    assert ("Each call takes 100 tokens" in page, "0.000190" in page) == (True, True)


def test_a_night_waits_for_the_scoring_model_during_the_verdict(scoring, home, cli, tmp_path):
    rows = "input,answer,split\nopen 1,2,visible\nclosed 2,4,hidden\n"
    project = write_files(tmp_path / "sums", {"prompt.txt": "Read {input}", "sums.csv": rows})
    cli.run("init", project)
    [answer], busy = scoring.script, [refuses(503, "Loading")] * 4  # one more than is retried
    scoring.script = [
        lambda one: busy.pop() if busy and "Double closed" in json.dumps(one) else answer(one)
    ]
    out, err = cli.run("cycle", project, "--for", "1h")
    assert ("The model answers again" in err, "hidden   0 -> 1 of 1" in out) == (True, True)
