"""An open tab while the dashboard stops and starts again, in Chromium and in Firefox."""

from contextlib import closing
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from supervisor.store.notes import notes_on
from tests.support.dashboard import Dashboard
from tests.support.firefox import firefox
from tests.support.lines import LINES, edit_line, propose_line, with_line
from tests.support.pages import barriers, press
from tests.support.project import write_files


@pytest.fixture
def calc(review):
    return write_files(review.project, {"lib/calc.py": LINES}) / "lib/calc.py"


@pytest.fixture
def dashboard(cli, review):
    """With no engine."""
    running = Dashboard(cli)
    yield running
    running.client.close()


def look_again(tab):
    """As when its window comes to the front. Else a tab asks every five seconds."""
    tab.evaluate("dispatchEvent(new Event('focus'))")


def test_a_tab_outlasts_a_restart_and_repeats_nothing(page, dashboard, review, calc):
    url = f"{dashboard.url}/candidates/{propose_line(review, calc, 5, 'fixed')}"
    page.goto(url)
    page.keyboard.press("r")
    page.keyboard.type("Keep this.")
    dashboard.stop()
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("stopped before it answered")
    expect(page.get_by_text("The dashboard does not answer")).to_be_visible()

    dashboard.start()
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was applied")
    expect(page.get_by_text("has restarted, so sign in again")).to_be_visible()
    expect(page.get_by_text("The dashboard does not answer")).to_be_hidden()
    assert barriers(page) == []
    page.reload()
    expect(page.locator("h1")).to_contain_text("sign in again")

    with closing(page.context.new_page()) as terminal:  # of another site
        terminal.goto("data:text/html," + quote(f"<a href='{dashboard.link}'>Open</a>"))
        with terminal.expect_response(f"{dashboard.url}/") as overview:
            terminal.get_by_role("link").click()
        assert overview.value.status == 200
    look_again(page)
    expect(page.get_by_role("textbox")).to_have_value("Keep this.")
    assert (page.url, calc.read_text()) == (url, LINES)
    press(page, "Reject")
    assert [note.reason for note in notes_on(review.home, "shout")] == ["Keep this."]


def test_a_stop_during_a_job_gives_a_message_and_undo_keeps_an_edit(page, dashboard, review, calc):
    page.goto(f"{dashboard.url}/candidates/{propose_line(review, calc, 5, 'fixed')}")
    page.get_by_role("button", name="Apply").dblclick()
    assert "fixed" in calc.read_text()  # a script may look as soon as its click returns
    expect(page.get_by_text("Applied to")).to_be_visible()
    edit_line(calc, 17, "mine")
    press(page, "Undo")
    expect(page.locator(":is(.added, .removed) .code")).to_have_text(["fixed", "line 5"])
    assert barriers(page) == []
    press(page, "Take out the change")
    assert calc.read_text() == with_line(LINES, 17, "mine")

    with review.home.lock("target-shout"):  # which keeps the job waiting
        page.get_by_role("button", name="Carry over and score").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        dashboard.stop()
    expect(page.get_by_role("alert")).to_contain_text("stopped before it answered")


def test_sign_in_restart_apply_and_undo_in_firefox(dashboard, review, calc, tmp_path):
    url = f"{dashboard.url}/candidates/{propose_line(review, calc, 5, 'fixed')}"
    with firefox(tmp_path / "profile") as tab:
        tab.goto("data:text/html," + quote(f"<a href='{dashboard.link}'>Open</a>"))
        tab.click("Open")
        tab.wait_for("Waiting for you")
        tab.goto(url)
        tab.click("Reject with a note")
        tab.type("note", "Keep this.")
        dashboard.stop()
        tab.click("Apply")
        tab.wait_for("stopped before it answered")
        dashboard.start()
        tab.click("Apply")
        tab.wait_for("Nothing was applied")

        tab.goto(dashboard.link)  # in this very tab, which then goes back
        tab.wait_for("Apply writes 1 file")
        assert (tab.value("note"), calc.read_text()) == ("Keep this.", LINES)
        tab.click("Apply")
        tab.wait_for("Applied to")
        assert calc.read_text() == with_line(LINES, 5, "fixed")
        edit_line(calc, 17, "mine")
        tab.click("Undo")
        tab.wait_for("Take out only this change?")
        tab.click("Take out the change")
        tab.wait_for("You undid this candidate")
        assert calc.read_text() == with_line(LINES, 17, "mine")
