"""What the dashboard says of the past and of the time to come: gains, family tree, cost, pace."""

import json
from contextlib import closing

from playwright.sync_api import expect

from tests.support.dashboard import Dashboard
from tests.support.model_server import HANG, fence, says
from tests.support.pages import barriers, press, signed_in
from tests.support.project import HALF, RIGHT, WORSE, cases


def test_a_targets_page_follows_a_cycle_an_apply_and_an_undo(sandbox, model, cli, browser, project):
    grouped = ({"group": "padded" if c["input"][0] == " " else "bare"} | c for c in cases())
    (project / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in grouped))
    usage = {"prompt_tokens": 20_000, "completion_tokens": 1000}
    model.script = [says(fence(code), usage=usage) for code in (WORSE, HALF)]
    cli.run("cycle", project, "--attempts", "2", COLDFRAME_STYLE="fence")
    dashboard = Dashboard(cli, COLDFRAME_PRICES='{"scripted": [3, 15]}')
    replies = len(model.requests)
    with closing(dashboard.client), signed_in(browser, dashboard) as page:
        page.goto(target := f"{dashboard.url}/targets/shout")
        expect(page.locator(".groups")).to_have_text("padded 0 of 8 bare 8 of 16")
        for words in (f"{21_000 * replies:,}", f"${0.075 * replies:.2f}"):
            expect(page.get_by_text(words, exact=True)).to_be_visible()
        page.locator(".tree").get_by_role("link", name="Attempt 1").click()
        expect(page.locator(".transcript")).to_contain_text("text.lower()")
        page.goto(target)
        page.locator(".tree").get_by_role("link", name="Candidate").click()
        press(page, "Apply")

        page.goto(dashboard.url)
        expect(page.locator(".scores .big")).to_have_text("33% → 66%")
        page.goto(target)
        expect(page.locator(".groups")).to_have_text("padded 0 of 8 bare 16 of 16")
        expect(page.locator(".today .version")).to_contain_text("8 of 12 hidden")
        page.locator(".chart").get_by_role("link").click()
        press(page, "Undo")
        page.goto(target)
        expect(page.locator(".today .version")).to_contain_text("4 of 12 hidden")
        dots = page.locator(".chart .applied title")
        expect(dots).to_contain_text(["source: 4 of 12", "Apply: 8 of 12", "Undo: 4 of 12"])
        page.goto(dashboard.url)
        expect(page.get_by_text("Nothing is applied yet")).to_be_visible()


def test_a_running_cycle_shows_its_time_left(model, page, dashboard, propose):
    propose(RIGHT)
    model.script = [fence(HALF), "Done.", "Done.", HANG]
    cycle = dashboard.post("/targets/shout/cycles", attempts="4").headers["location"]
    assert model.hanging.wait(90)
    for path in (cycle, "/"):
        page.goto(dashboard.url + path)
        expect(page.get_by_text("At most about")).to_be_visible()
        expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.250")
        assert barriers(page) == []
