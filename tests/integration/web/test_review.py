"""Reviewing by keyboard, the two views of a diff, and notes for the next attempt."""

from playwright.sync_api import expect

from supervisor.candidates import decide
from supervisor.store.notes import notes_on
from supervisor.store.tables.core import Candidate
from tests.support.model_server import fence
from tests.support.pages import barriers, press, visit
from tests.support.project import HALF, RIGHT, SECRET, WORSE, WRONG, contents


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
    expect(page.get_by_role("textbox")).to_have_value(note)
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
        dashboard.post(f"/candidates/{propose(f'{WRONG}# {n}').id}/reject", note=f"Note {n}")
    assert [note.reason for note in notes_on(home, "shout")] == ["Note 1", "Note 2", "Note 3"]
    assert "“Note 3”" in dashboard.client.get("/targets/shout").text
    assert dashboard.apply(propose(RIGHT).id).status_code == 303
    assert notes_on(home, "shout") == []
