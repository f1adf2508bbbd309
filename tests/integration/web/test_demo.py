"""`coldframe serve --demo`. These tests have no engine and no model."""

import re
import signal
from contextlib import closing
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import Dashboard
from tests.support.pages import barriers, press, signed_in
from tests.support.project import contents


@pytest.fixture
def demo(cli, tmp_path):
    (tmp_path / "scratch").mkdir()
    running = Dashboard(cli, "--demo", TMPDIR=str(tmp_path / "scratch"))
    with closing(running.client):
        yield running


def crawl(demo):
    """Every page that links lead to, by its address."""
    pages, seen, left = {}, set(), {"/"}
    while left:
        seen.add(path := left.pop())
        answer = demo.client.get(path)
        assert answer.status_code == 200, path
        if "text/html" in answer.headers["content-type"]:
            pages[path] = answer.text
            links = map(unescape, re.findall(r'href="(/[^"#]*)', answer.text))
            left |= {link for link in links if "view=" not in link} - seen
    return pages


def test_every_page_is_labelled_and_the_sample_has_one_of_each(demo):
    pages = crawl(demo)
    assert [path for path, html in pages.items() if "<strong>Sample data." not in html] == []
    assert "<strong>Sample data." in demo.client.get("/nothing").text
    for verdict in ("improved", "overfit", "rejected"):
        assert f'class="badge {verdict}"' in pages["/candidates"]
    assert any(path.startswith("/examinations/") for path in pages)
    assert any("filmstrip" in html for html in pages.values())
    assert 'class="badge active"' in pages["/goals"]
    tree = pages["/targets/zencode"].partition("<h2>Family tree</h2>")[2]
    assert re.search("(?s)A large hosted model wrote each change.*27 of 80 hidden.*improved", tree)
    assert "no engine and no model" in demo.post("/targets/median/cycles").text


def test_apply_and_undo_work_on_a_copy_that_is_thrown_away(demo, browser, tmp_path):
    [projects] = tmp_path.glob("scratch/coldframe-demo-*/projects")
    before = contents(projects)
    with signed_in(browser, demo) as page:
        page.get_by_role("link", name="url-slug").first.click()
        press(page, "Apply")
        assert "unicodedata" in (projects / "url-slug/slug.py").read_text()
        press(page, "Undo")
        assert contents(projects) == before
        page.goto(f"{demo.url}/candidates?target=median&state=applied")
        page.get_by_role("link", name="median").click()
        press(page, "Undo")  # of an Apply that was made where the sample was recorded
        assert (projects / "median/stats.py").read_bytes() != before["median/stats.py"][0]
    demo.process.send_signal(signal.SIGINT)
    demo.process.communicate()
    assert not projects.parent.exists()
    assert not (tmp_path / "home").exists()


def test_zencodes_page_is_labelled_and_plays_its_recording(demo, browser):
    with signed_in(browser, demo) as page:
        page.goto(page.get_by_role("link", name="Try ZenCode").get_attribute("href"))
        expect(page.locator("h1")).to_contain_text("Sample data")
        page.get_by_role("textbox").fill("Go on.")
        page.get_by_role("button", name="Send").click()
        expect(page.get_by_text("Files have changed")).to_be_visible()
        page.get_by_role("button", name="Check score").click()
        expect(page.locator("#score .big")).to_have_text("6 of 6 pass")
        assert barriers(page) == []


@pytest.mark.slow
def test_axe_finds_nothing_on_any_kind_of_page(demo, browser):
    kinds = {}
    for path, html in sorted(crawl(demo).items()):
        look = re.search(r'<h1><span class="badge (\w+)|filmstrip', html)
        kind = re.sub(r"(?<=/targets/).*|\w*\d\w*|\?.*", "", path), look and look[0]
        kinds.setdefault(kind, path)
    with signed_in(browser, demo) as page:
        found = {}
        for path in [*kinds.values(), "/targets/median", "/replies", "/nothing"]:
            page.goto(demo.url + path)
            found[path] = barriers(page)
    assert {path: some for path, some in found.items() if some} == {}
