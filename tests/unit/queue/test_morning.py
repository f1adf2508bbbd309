"""What the page and the terminal say of a night."""

import json

import pytest
from sqlmodel import select
from typer.testing import CliRunner

from supervisor.cli.main import app
from supervisor.cycles.plan import CycleOptions
from supervisor.errors import ModelError
from supervisor.queue.entries import options_of, unfinished_entries
from supervisor.queue.overlap import waiting_beside
from supervisor.store.tables.core import Event, Examination, Registration
from tests.support.dashboard import in_process
from tests.support.machine import until
from tests.support.project import HALF, RIGHT, WRONG

LONG = WRONG + "\n\nNOTE = 1\n"


@pytest.fixture
def queue(monkeypatch):
    """The command, in this process, whose signals and collector stay as they are."""
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setenv("PYDANTIC_DISABLE_PLUGINS", "1")
    monkeypatch.setattr("gc.disable", lambda: None)
    monkeypatch.setattr("gc.freeze", lambda: None)

    def run(*arguments, code=0):
        done = CliRunner().invoke(app, ["queue", *arguments], catch_exceptions=False)
        assert done.exit_code == code, done.output
        return json.loads(done.stdout) if "--json" in arguments else done.output

    return run


def test_candidates_that_change_the_same_file_are_marked_before_and_after_an_apply(nights):
    (nights.review.project / "shout.py").write_text(LONG)
    nights.add(4)
    texts = LONG.replace(WRONG, HALF), LONG.replace("1", "2"), LONG.replace(WRONG, RIGHT)
    nights.script = [*(nights.ships(shout=text) for text in texts), nights.ships(**{"lib/a": "1"})]
    first, *others = nights.run().results
    assert first.overlaps == {2: ["shout.py"], 3: ["shout.py"]}
    assert first.notes[0].startswith("It changes shout.py, as entries 2, 3 do.")
    assert [list(result.overlaps) for result in others] == [[1, 3], [1, 2], []]
    assert not any(result.is_outdated for result in others)
    (mine := nights.review.project / "mine.py").write_text("")
    assert all(result.is_outdated for result in nights.report().results)
    mine.unlink()

    nights.review.apply(first.candidate.id)
    assert [one.entry.id for one in waiting_beside(nights.home, first.candidate.id)] == [2, 3, 4]
    first, merges, conflicts, apart = nights.report().results
    assert (first.advice, first.notes) == ("You applied it.", [])
    assert [one.is_outdated for one in (merges, conflicts, apart)] == [True, False, True]
    assert conflicts.is_worth_repeating
    assert "conflicts with what changed since in shout.py (near line 2)" in conflicts.advice

    with nights.home.transaction() as session:  # as when the person removes the target
        session.delete(session.exec(select(Registration).filter_by(name="shout")).one())
    assert nights.words() == ["improved"] * 4


def test_the_cost_of_an_entry_includes_its_examiner(nights):
    def step(cycle, runner):
        reply = {"details": {"reply": {"prompt_tokens": 300_000, "completion_tokens": 100_000}}}
        texts = dict.fromkeys(("target", "task", "model", "path", "source"), "scripted")
        home.save(Examination(id=cycle.id, **texts, tests=[], transcript=[reply], tokens=400_000))
        home.save(Event(run=cycle.id, attempt=1, kind="reply", text="", **reply))
        nights.ships(400_000)(cycle, runner)

    home, nights.script = nights.home, [step]
    home.settings = home.settings.model_copy(update={"prices": {"scripted": (1, 10)}})
    nights.add(task="Louder.")
    assert nights.run(tokens=10**6).cost.endswith(", 800,000 of 1,000,000 tokens, $2.60")


def test_the_terminal_reports_each_cycle_and_its_exit_code_follows_require(nights, queue, tmp_path):
    assert queue("run", "--json")["cycles"] == queue("report", "--json")["cycles"] == []
    assert "Did you mean shout?" in queue("add", "shuot", code=1)
    assert "runs without you" in queue("add", "shout", "--via", "page", code=1)
    assert "Cannot write" in queue("add", "shout", "--record", "/no/such/file", code=1)
    queue("add", "shout", "--task", "Be\nlouder.", "--for", "90m", "--require", "improved")
    queue("add", "shout", "--record", str(record := tmp_path / "replies.json"))
    assert queue("add", "shout", "--json")["entry"]["id"] == 3
    queue("remove", "3")
    assert queue("list").splitlines() == [
        "1. shout: Be louder.  --for 1.5h --require improved  (waiting)",
        "2. shout  (waiting)",
    ]
    refused = nights.halts(ModelError("No such key.", "Set it."))
    nights.script = [refused, nights.ships(1234), refused]
    failed, shipped = queue("run", "--for", "8h", "--json", code=4)["cycles"]
    assert (failed["task"], failed["candidate"], failed["tokens"]) == ("Be\nlouder.", None, 0)
    assert failed["error"] == {"message": "No such key.", "remedy": "Set it."}
    assert (shipped["candidate"]["verdict"], shipped["tokens"]) == ("improved", 1234)
    assert json.loads(record.read_text())["styles"] == ["fence"]
    assert queue("list", "--json") == {"cycles": []}
    said = queue("report")
    for words in ("failed: No such key.", "queue again 1", "1 attempt, 1,234 tokens", "apply it."):
        assert words in said
    queue("again", "1")
    queue("run", code=1)  # since all that it ran has failed


def test_the_dashboard_adds_removes_and_runs(nights):
    def post(path, **form):
        answer = client.post(f"/queue{path}", data=form, headers={"Origin": "http://127.0.0.1:1"})
        while answer.headers.get("location", "").startswith("/chores/"):
            job = answer.headers["location"]
            answer = until(lambda job=job: "data-job" not in (one := client.get(job)).text and one)
        return answer

    with in_process(nights.home) as client:
        assert "The queue is empty." in post("/run").text
        wrong = {"target": "none", "time": "soon", "attempts": 0, "change": "x", "workers": True}
        for field, value in wrong.items():
            assert f'data-field="{field}"' in post("", **{"target": "shout", field: value}).text
        more = {"tokens": 50, "seed": 0, "workers": False, "require": ["fixed", "mixed"]}
        post("", target="shout", task="<b>Louder.</b>", time="2h", attempts="", **more)
        post("", target="shout"), post("/entries/2/remove")
        asked = CycleOptions(seconds=7200, tokens=50, seed=0, workers=False, task="<b>Louder.</b>")
        assert [options_of(entry) for entry in unfinished_entries(nights.home)] == [asked]
        assert post("/run", time="8h", tokens="").status_code == 303
        until(lambda: nights.report().status == "finished")
        html, candidate = client.get("/queue").text, nights.report().results[0].candidate
        for words in ("of 8 h", "&lt;b&gt;Louder.", "apply it.", f"/candidates/{candidate.id}"):
            assert words in html
        assert "You required the verdict fixed or mixed." in html
        assert "1 cycle left 1 candidate." in client.get("/").text
