"""The settings page, and the pages of a home in which nothing has happened."""

from contextlib import closing

from playwright.sync_api import expect

from tests.support.dashboard import Dashboard
from tests.support.model_server import refuses
from tests.support.pages import barriers, signed_in

KEY = "sk-never-shown-0123456789"


def test_the_connection_is_tested_and_no_key_is_shown(sandbox, model, cli, browser):
    dashboard = Dashboard(cli, COLDFRAME_API_KEY=KEY)
    with closing(dashboard.client), signed_in(browser, dashboard) as page:
        page.get_by_role("link", name="Settings").click()
        for button, script, words in (
            ("Test the connection", "Hello.", "The model: good"),
            ("Test the connection", refuses(401, f"Bad key {KEY}"), "COLDFRAME_API_KEY"),
            ("Test the sandbox", "", "no network"),
        ):
            model.script = [script]
            page.get_by_role("button", name=button).click()
            expect(page.locator("form [role=status]")).to_contain_text(words)
            assert KEY not in page.content()
        assert model.headers[-1]["Authorization"] == f"Bearer {KEY}"
        assert barriers(page) == []


def test_every_empty_page_leads_on(page):
    expect(page.get_by_text("1. Pick a target")).to_be_visible()
    assert barriers(page) == []
    for section, words in {
        "Inbox": "Start a cycle",
        "Targets": "coldframe init",
        "Goals": "Say what should become true",
        "Candidates": "Start a cycle",
        "Cycles": "Pick a target",
        "Log": "leaves an entry here",
    }.items():
        page.get_by_role("navigation").get_by_role("link", name=section).click()
        expect(page.locator(".empty")).to_contain_text(words)
