"""The settings page, and the pages of a home in which nothing has happened."""

from playwright.sync_api import expect

from tests.support.model_server import refuses
from tests.support.pages import barriers

KEY = "sk-never-shown-0123456789"


def test_a_server_is_entered_and_tested_and_no_key_is_shown(server, page):
    def test(button, words):
        page.get_by_role("button", name=button).click()
        expect(page.locator("[role=status]:not(.connection)")).to_contain_text(words)
        assert KEY not in page.content()

    page.get_by_role("link", name="Settings").click()
    page.locator("[name=base_url]").fill(server.url)
    page.locator("[name=api_key]").fill(KEY)
    test("Test the connection", "The model: good")
    server.script = [refuses(401, f"Bad key {KEY}")]
    test("Test the connection", "COLDFRAME_API_KEY")
    test("Test the sandbox", "no network")
    assert {headers["Authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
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
