"""Reviewing by keyboard, the two views of a diff, and notes for the next attempt."""

import json
import re

from playwright.sync_api import expect

from supervisor.candidates import decide
from supervisor.cli.output.cycles import report_candidate
from supervisor.cli.terminal import command
from supervisor.store.evidence import Evidence, newest_scoring
from supervisor.store.notes import notes_on
from supervisor.store.tables.core import Candidate
from tests.support.model_server import fence
from tests.support.pages import barriers, press, visit
from tests.support.project import (
    HALF,
    RIGHT,
    SECRET,
    WORSE,
    WRONG,
    contents,
    write_files,
)


def strike(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_keys_walk_the_waiting_candidates_and_reject_but_none_applies(page, propose, home, project):
    old, new, before = propose(HALF), propose(RIGHT), contents(project)
    page.reload()
    for key, candidate in (("j", new), ("j", old), ("k", new)):
        strike(page, key)
        assert page.url.endswith(candidate.id)
    for key in [*"abcdefghilmnopqtuvwxyz", "Enter", "Space"]:
        page.keyboard.press(key)
    page.keyboard.press("r")
    expect(page.get_by_text("The model will read this note")).to_be_visible()
    page.keyboard.type("Just keep spaces.")  # has j, k and s in it
    strike(page, "Enter")
    expect(page.get_by_text("The next attempts will read your note")).to_be_visible()
    assert [note.reason for note in notes_on(home, "shout")] == ["Just keep spaces."]
    assert [home.get(Candidate, one.id).state for one in (old, new)] == ["waiting", "rejected"]
    assert contents(project) == before


def test_side_by_side_pairs_the_lines_and_is_remembered(page, dashboard, propose):
    first, second = propose(RIGHT), propose(f"import os\n{WORSE}")
    visit(page, dashboard, first)
    strike(page, "s")
    cells = page.locator(".split tr").last.locator(".code")
    expect(cells).to_have_text(["return text", "return text.strip().upper()"])
    visit(page, dashboard, second)
    page.get_by_role("region", name="Worth a look").get_by_role("link").click()
    expect(page.locator(".split :target")).to_have_text("import os")
    assert len({round(cell.bounding_box()["width"] / 10) for cell in cells.all()}) == 1
    assert barriers(page) == []
    strike(page, "s")
    expect(page.locator(".split")).to_have_count(0)


def test_a_note_that_quotes_a_hidden_case_is_handed_back(page, dashboard, propose, home):
    visit(page, dashboard, candidate := propose(HALF))
    page.keyboard.press("r")
    page.keyboard.type(note := f"Look at {SECRET} case 1 again")
    press(page, "Reject")
    expect(page.get_by_role("alert")).to_contain_text("quotes a hidden case")
    expect(field := page.get_by_role("textbox")).to_have_value(note)
    expect(field).to_have_accessible_description(re.compile("quotes a hidden case"))
    page.reload()
    expect(field).to_have_value(note)
    press(page, "Reject")
    assert home.get(Candidate, candidate.id).state == "waiting"
    assert barriers(page) == []


def test_attempts_read_notes_until_they_are_forgotten_and_never_a_reason(model, cli, propose, home):
    def heard():
        model.script, model.requests = [fence(HALF), "Done."], []
        cli.run("cycle", "shout", "--attempts", "1")
        return model.heard

    decide.reject(home, (rejected := propose(WORSE)).id, "For the log.", note="Use no regex.")
    assert "Use no regex." in heard()
    assert "For the log." not in model.heard
    decide.forget_notes(home, rejected.id)
    assert "Use no regex." not in heard()


def test_the_newest_three_notes_hold_until_an_apply(dashboard, propose, home):
    for n in range(4):
        dashboard.post(f"/candidates/{propose(WORSE).id}/reject", note=f"Note {n}")
    assert [note.reason for note in notes_on(home, "shout")] == ["Note 1", "Note 2", "Note 3"]
    assert "“Note 3”" in dashboard.client.get("/targets/shout").text
    assert dashboard.apply(propose(RIGHT).id).status_code == 303
    assert notes_on(home, "shout") == []


def test_the_page_points_from_each_hint_to_its_line(page, dashboard, propose, project):
    write_files(project, {"shout.py": f"def old(): pass\n{WRONG}"})
    code = f"import os as o\n{RIGHT}def f(): o.system('OPEN CASE 1')  # \u202e\n"
    candidate = propose(code, {"lib/a\u3164.txt": "x" * 6000})
    page.goto(f"{dashboard.url}/candidates/{candidate.id}")
    hints = page.get_by_role("region", name="Worth a look")
    kinds = ["invisible", "invisible", "process", "copied", "interface", "import"]
    expect(hints.locator(".badge")).to_have_text(kinds)
    expect(hints).to_contain_text("lib/aU+3164.txt")
    for hint, line in (("calls os.system", "o.system"), ("removes old", "def old")):
        hints.get_by_role("row", name=hint).get_by_role("link").click()
        expect(page.locator("tr:target")).to_contain_text(line)
    expect(page.get_by_text("This page does not show the whole change")).to_be_visible()
    expect(page.get_by_text("cut: 1,000 more characters")).to_be_visible()


def test_a_flaky_target_is_noticed_and_a_true_gain_still_shows(
    page, dashboard, home, project, propose, capsys
):
    """Sixty coin tosses beside sixty real fixes: luck upsets this once in 250,000 runs."""
    toss = (
        "\nsteady = shout\ndef shout(t): return random.choice([t, '']) if '?' in t else steady(t)\n"
    )
    cases = [{"input": f"?{n}", "expected": f"?{n}", "split": "hidden"} for n in range(60)]
    cases += [{"input": f"a{n}", "expected": f"A{n}", "split": "hidden"} for n in range(60)]
    lines = "\n".join(map(json.dumps, cases))
    write_files(project, {"shout.py": f"import random\nshout = str{toss}", "cases.jsonl": lines})
    candidate = propose(f"import random\n{RIGHT}{toss}")
    scoring = newest_scoring(home, candidate.id)
    evidence = Evidence.model_validate(scoring.evidence)
    assert (evidence.verdict, evidence.tries) == ("improved", 1)
    assert candidate.headline.endswith("60 fixed, 0 broken, 60 unsteady.")
    assert [(group.kind, group.count) for group in evidence.changed] == [
        ("fixed", 60),
        ("unsteady", 60),
    ]

    # No real target is a close call every time, so this one is made to be one.
    home.update(scoring, evidence=scoring.evidence | {"runs_to_settle": 13})
    with command() as (_, terminal):
        report_candidate(home, terminal, candidate)
    assert "press “Run 13 times”" in capsys.readouterr().out
    page.goto(f"{dashboard.url}/candidates/{candidate.id}")
    page.get_by_role("button", name="Run 13 times").click()
    expect(page.get_by_text("averaged over 13 runs")).to_be_visible(timeout=300_000)
    expect(page.get_by_text("higher after 1 earlier scoring")).to_be_visible()
    assert dashboard.post(f"/candidates/{candidate.id}/score", runs="201").status_code == 422
