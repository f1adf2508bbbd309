"""A prompt through the real pipeline, with one scripted model to write it and one to score it."""

import json
import re
from collections import Counter
from contextlib import closing

import pytest
from sqlmodel import select

from supervisor.store.tables.core import Event, Scoring
from supervisor.web.widgets.spending import spending_on
from tests.support.dashboard import in_process
from tests.support.model_server import ModelServer, calls, refuses, says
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


def writes(*prompts):
    return [
        reply
        for prompt in prompts
        for reply in (calls("write_file", path="prompt.txt", content=prompt), "Done.")
    ]


def test_generations_are_screened_and_may_start_from_any_version(
    model, home, cli, dashboard, tmp_path, monkeypatch
):
    """A prompt "N {input}" gets the inputs right whose last digit is below N."""
    rows = [f"{n},{2 * n},{'visible' if n < 40 else 'hidden'}\n" for n in range(90)]
    files = {"prompt.txt": "2 {input}", "sums.csv": "".join(["input,answer,split\n", *rows])}
    project = write_files(tmp_path / "sums", files)

    def answer(request):
        skill, number = map(int, request["messages"][-1]["content"].split())
        return says(str(2 * number) if number % 10 < skill else "Pardon?", usage=USAGE)

    def cycle(prompts, *flags):
        model.script = writes(*prompts)
        small.requests.clear()
        model.requests.clear()
        found = cli.json("cycle", project, "--attempts", 1, *flags)["candidate"]
        asked = (request["messages"][-1]["content"].split()[0] for request in small.requests)
        return found, Counter(asked)

    with closing(ModelServer()) as small:
        small.script = [answer]
        monkeypatch.setenv("COLDFRAME_SCORING_BASE_URL", small.url)
        cli.run("init", project)
        found, asked = cycle(["2  {input}"])  # the same again, and today's results are kept
        assert (found, asked) == (None, {"2": 16})
        assert "dropped in screening, level after 16 cases" in model.heard

        first, asked = cycle(["6 {input}"])  # the verdict recalls nothing
        assert (first["verdict"], asked) == ("improved", {"2": 90, "6": 90})
        assert dashboard.apply(first["id"]).status_code == 303

        original = home.first(select(Scoring)).base[:10]
        second, _ = cycle(["9 {input}"], "--from", original)
        assert "2 {input}" in model.requests[0]["messages"][1]["content"]
        assert (second["base"]["hidden"]["passed"], second["verdict"]) == (30, "improved")
        third, _ = cycle(["10 {input}"], "--from", second["id"])
        assert "9 {input}" in model.requests[0]["messages"][1]["content"]
        assert dashboard.apply(third["id"]).status_code == 303

    page = dashboard.client.get("/targets/sums").text
    versions = re.findall(r'(?s)<p class="version">(.*?)</p>', page)
    assert [" ".join(re.sub("<.*?>", " ", one).split()) for one in versions] == [
        f"Your source: {original} 10 of 50 hidden, 100 tokens a case",
        f"Applied: {first['id']} improved 30 of 50 hidden, 100 tokens a case",
        f"Not applied: {second['id']} improved 45 of 50 hidden, 100 tokens a case, from {original}",
        f"Applied: {third['id']} improved 50 of 50 hidden, 100 tokens a case today",
    ]
    assert re.findall(r'<option value="(\w{10})"', page) == [second["id"], first["id"], original]
    assert "has no version 'x'" in cli.fails("cycle", project, "--from", "x")
    assert "has no version 'x'" in cli.fails("queue", "add", project, "--from", "x")
    assert "has no version" in dashboard.post("/targets/sums/cycles", version="x").text
    assert "has no version" in dashboard.post("/queue", target="sums", version="x").text
