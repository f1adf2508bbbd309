"""One real night: a cycle that fails, a kill, and the morning after."""

import json

from playwright.sync_api import expect

from tests.support.machine import containers
from tests.support.model_server import HANG, fence, refuses
from tests.support.pages import barriers, press
from tests.support.project import append

CODE = "def trim(text):\n    return text{}\n\n\ndef shout(text):\n    return trim(text){}\n"


def test_a_night_outlives_a_kill_and_an_apply_has_the_other_candidate_scored_again(
    model, project, cli, sandbox, dashboard, page, monkeypatch
):
    (project / "shout.py").write_text(CODE.format("", ""))
    for n, split in enumerate(["visible", "hidden"] * 3):
        case = {"input": f" LOUD {n} ", "expected": f"LOUD {n}", "split": split}
        append(project / "cases.jsonl", json.dumps(case) + "\n")
    monkeypatch.setenv("COLDFRAME_STYLE", "fence")
    upper, strip = fence(CODE.format("", ".upper()")), fence(CODE.format(".strip()", ""))
    model.script = [upper, refuses(401, "Key expired"), HANG, strip]
    for _ in range(3):
        cli.run("queue", "add", project, "--attempts", 1)

    doomed = cli.start("queue", "run", "--for", "8h")
    assert model.hanging.wait(120)
    doomed.kill()
    doomed.communicate()
    cycles = cli.json("queue", "run", "--for", "8h")["cycles"]
    verdicts = [one["candidate"] and one["candidate"]["verdict"] for one in cycles]
    assert (verdicts, len(model.requests)) == (["improved", None, "improved"], 4)
    assert "Key expired" in cycles[1]["error"]["message"]
    assert cycles[0]["overlaps"] == [{"id": 3, "files": ["shout.py"]}]
    assert containers(sandbox.engine, cycles[2]["cycle"]) == []

    first, last = (page.get_by_role("article", name=f"Entry {n}") for n in (1, 3))
    page.goto(f"{dashboard.url}/queue")
    expect(last).to_contain_text("It changes shout.py, as entry 1 does.")
    assert barriers(page) == []
    for entry in (first, last):
        entry.get_by_role("link", name="Review").click()
        press(page, "Apply")
        page.goto(f"{dashboard.url}/queue")
        expect(last).to_contain_text("for the source with it" if entry is first else "You applied")
    assert (project / "shout.py").read_text() == CODE.format(".strip()", ".upper()")
