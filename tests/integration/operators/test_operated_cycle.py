"""Cycles on ZenCode's page: driven by an operator, or by a person."""

import re
import threading
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect
from sqlmodel import select

from operators.calibration import MARKS
from supervisor.cycles.plan import candidate_of
from supervisor.store.events import frames_of
from supervisor.store.tables.core import CycleRow
from tests.support.machine import until
from tests.support.model_server import HANG, calls
from tests.support.operating import BOX, SEND, WHOLE_TRIP, act
from tests.support.paths import DATA
from tests.support.project import HALF, RIGHT, SECRET, WORSE, WRONG

pytestmark = pytest.mark.usefixtures("sandbox")


def writes(code):
    return [calls("write_file", path="shout.py", content=code), "Done."]


def test_an_operator_drives_zencode_to_a_candidate(cli, model, project, page, dashboard, home):
    model.script, model.looks = writes(RIGHT), list(WHOLE_TRIP)
    assert cli.json("cycle", project, "--via", "operator")["candidate"]["verdict"] == "improved"
    assert len(model.seen) == 5  # none while ZenCode works or the score is checked
    assert not re.search("shout|localhost|4 of 12", " ".join(model.seen))  # the page is pixels only
    told = next(r for r in model.requests if "tools" in r)["messages"][-1]["content"]
    assert re.search("Trim the text.*Please fix it.*Failing cases", told, re.S)
    assert SECRET not in told
    assert (project / "shout.py").read_text() == WRONG

    page.goto(f"{dashboard.url}/cycles/{home.first(select(CycleRow)).id}")
    expect(page.locator(".film li")).to_have_count(6)
    expect(page.locator(".film circle").first).to_have_attribute("cx", "630.0")
    image = dashboard.client.get(page.locator(".film image").first.get_attribute("href"))
    assert image.content.startswith(b"\x89PNG")


def test_stopping_an_operator_does_not_lose_its_gain(cli, model, project, dashboard, home):
    model.script, model.looks = writes(HALF), [SEND, HANG]
    process = cli.start("cycle", project, "--via", "operator", "--attempts", 2)
    assert model.hanging.wait(120)
    dashboard.post(f"/cycles/{home.first(select(CycleRow)).id}/stop")
    assert "hidden   4 -> 8 of 12" in process.communicate()[0]
    assert len(model.seen) == 2


def test_two_run_at_once_and_a_third_is_refused(cli, model, project, dashboard, home):
    model.looks = [HANG]
    running = [cli.start("cycle", target, "--via", "operator") for target in (project, "median")]
    until(lambda: len(model.seen) == 2)
    assert "there are only two" in cli.fails("cycle", "url-slug", "--via", "operator")
    assert len(model.seen) == 2
    for run in home.all(select(CycleRow).where(CycleRow.status == "running")):
        dashboard.post(f"/cycles/{run.id}/stop")
    assert [process.wait() for process in running] == [0, 0]


def test_an_operator_is_paused_and_resumed_and_what_it_ships_gets_a_verdict_even_if_worse(
    cli, model, project, page, home
):
    paused = threading.Event()
    model.script = writes(WORSE)
    model.looks = [BOX, lambda _: paused.wait(120) and WHOLE_TRIP[1], *WHOLE_TRIP[2:]]
    process = cli.start("cycle", project, "--via", "operator")
    expect(page.locator(".frame")).to_be_visible()
    page.get_by_role("link", name="Driving ZenCode on shout").click()
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("h1")).to_have_text("shout paused")
    paused.set()
    page.wait_for_timeout(3000)
    assert len(frames_of(home, home.first(select(CycleRow)).id)) == 1
    page.get_by_role("button", name="Resume").click()
    assert "regressed" in process.communicate()[0]


def test_a_person_teaches_the_parser_a_reply_that_it_could_not_read(cli, model, project, page):
    model.looks = ["Poke <b>at</b> 5 and 6.", "I am lost."]
    out, _ = cli.run("cycle", project, "--via", "operator", COLDFRAME_PARSER="naive-parser")
    assert "no action that the parser could read" in out
    before = cli.json("score", "naive-parser")
    page.get_by_role("link", name="2 replies that the parser could not read").click()
    form = page.locator("form", has_text="Poke <b>at</b>")
    form.get_by_role("textbox").fill('{"action": "click", "x": 5, "y": 6}')
    form.get_by_role("button", name="Add as a case").click()
    expect(page.get_by_text("a visible case of naive-parser")).to_be_visible()
    form = page.locator("form", has_text="I am lost.")
    form.get_by_role("textbox").fill("click 630, 632")
    form.get_by_role("button", name="Add as a case").click()
    expect(form.locator("[aria-invalid]")).to_have_value("click 630, 632")
    form.get_by_role("button", name="It has no action").click()
    expect(page.get_by_text("None are waiting")).to_be_visible()
    after = cli.json("score", "naive-parser")
    gained = [after["visible"][key] - before["visible"][key] for key in ("total", "passed")]
    assert gained == [2, 1]


def test_a_person_uses_the_page_and_a_crash_loses_nothing(
    cli, model, project, page, dashboard, home
):
    model.script = [HANG, *writes(f"{RIGHT}# <img src=x>\n")]
    process = cli.start("cycle", project, "--via", "page")
    url = until(lambda: (run := home.first(select(CycleRow))) and run.page)
    assert urlsplit(url).hostname != urlsplit(page.url).hostname
    page.goto(url)
    assert page.context.cookies(url) == []
    for headers in ({}, {"Origin": "http://127.0.0.1:1"}):
        assert httpx2.post(url, data={"button": "send"}, headers=headers).status_code == 403
    assert httpx2.get(url.rsplit("/", 2)[0]).status_code == 404

    def press(name, state):
        page.get_by_role("button", name=name).click()
        expect(page.get_by_role("status")).to_contain_text(state)

    press("Send", "WORKING")
    assert model.hanging.wait(120)
    press("Stop", "READY")
    expect(page.get_by_role("button", name="Ship")).to_be_disabled()
    page.get_by_role("textbox").fill("Try again.")
    press("Send", "Check score next")
    expect(page.locator("#transcript")).to_contain_text("<img src=x>")
    press("Check score", "Ship this")
    expect(page.locator("#score")).to_contain_text("12 of 12 pass")
    page.set_viewport_size({"width": 1260, "height": 784})
    assert page.evaluate("document.documentElement.scrollHeight") == 784

    process.kill()
    process.communicate()
    expect(page.get_by_role("status")).to_contain_text("This page has closed")
    expect(page.locator("button:enabled")).to_have_count(0)
    page.goto(f"{dashboard.url}/cycles/{(run := home.first(select(CycleRow))).id}")
    expect(page.locator("h1")).to_have_text("shout interrupted")
    page.get_by_role("button", name="Resume").click()
    page.goto(page.get_by_role("link", name="Open ZenCode").get_attribute("href"))
    expect(page.locator("#score")).to_contain_text("12 of 12 pass")
    expect(page.locator("#transcript")).to_contain_text("You Try again.")
    press("Ship", "SHIPPED")
    shipped = until(lambda: candidate_of(home, run.id))
    assert (shipped.verdict, shipped.attempt) == ("improved", 2)


def test_doctor_finds_the_coordinate_space(cli, model):
    def clicks():
        return [act("click", x=round(x / 1.26), y=round(y / 0.784)) for x, y in MARKS]

    model.looks = clicks()
    assert 'add: coordinates."scripted" = "thousand"' in cli.run("doctor", "--calibrate", code=1)[0]
    model.looks = clicks()
    checks = cli.json("doctor", "--calibrate", COLDFRAME_COORDINATES='{"scripted": "thousand"}')
    assert checks["checks"][-1]["detail"] == "scripted points in the space `thousand`"


def test_the_shipped_parser_passes_its_corpus(cli):
    assert all(
        side["passed"] == side["total"] for side in cli.json("score", "action-parser").values()
    )


def test_the_shipped_parser_reads_rarer_replies(cli):
    sides = cli.json("score", "action-parser", "--cases", DATA / "more-replies.jsonl")
    assert sum(side["passed"] for side in sides.values()) == 13


def test_the_recorded_run_improves_the_parser_that_the_next_run_then_uses(
    cli, model, project, dashboard
):
    def first_step():
        model.looks = ["pyautogui.click(x=630, y=630)", act("done")]
        _, err = cli.run("cycle", project, "--via", "operator", COLDFRAME_PARSER="naive-parser")
        return re.search("Step 1: (.*)", err)[1]

    assert "could not be read" in first_step()
    asked = len(model.requests)
    candidate = cli.json("cycle", "naive-parser", "--replay")["candidate"]
    assert (candidate["verdict"], candidate["replay"], len(model.requests)) == (
        "improved",
        True,
        asked,
    )
    assert dashboard.apply(candidate["id"]).status_code == 303
    assert first_step() == '{"action":"click","x":630,"y":630} -> the screen changed'
