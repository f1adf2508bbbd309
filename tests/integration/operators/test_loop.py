"""The loop, the browser and the parser's container, on small pages."""

import struct
import threading
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import Error as BrowserFault

from operators import reading
from operators.actions import validate
from operators.coordinates import SIZE
from operators.endings import OperatorEnding
from operators.errors import Unreadable
from operators.loop import Budget, operate
from operators.prompt import Manner
from operators.reading import ContainedParser
from operators.screen import Screen, open_screen
from tests.support.machine import containers, until
from tests.support.model_server import ModelServer
from tests.support.operating import act

pytestmark = pytest.mark.full_browser

PAGE = """<body style="margin:0; height:3000px"><input style="width:300px; height:100px">
<button style="width:300px; height:100px" onclick="clicks.push(event.detail)">Go</button>
<p hidden>only-in-the-dom</p><script>clicks = []</script>"""
GO = act("click", x=450, y=50)


@pytest.fixture(scope="module")
def screen():
    with open_screen(None) as opened:
        yield opened


@pytest.fixture
def drive(screen):
    def run(*replies, html=PAGE, budget=None, **manner):
        screen.page.goto("about:blank")
        screen.page.set_content(html)
        script, prompts, steps = [*replies, act("done")], [], []
        ending = operate(
            screen,
            "Press Go.",
            eyes=SimpleNamespace(look=lambda prompt, _: prompts.append(prompt) or script.pop(0)),
            parse=validate,
            watcher=SimpleNamespace(saw=steps.append, heed=lambda: 0, is_finished=lambda: False),
            manner=Manner(**manner),
            budget=budget or Budget(),
        )
        return SimpleNamespace(ending=ending, prompts=prompts, outcomes=[s.outcome for s in steps])

    return run


def test_each_action_is_performed_and_recalled(drive, screen):
    done = drive(
        act("type", text="old", x=100, y=50),
        act("key", keys="Control+a"),
        act("type", text="né"),
        act("double_click", x=450, y=50),
        act("scroll", direction="down"),
    )
    assert done.ending == OperatorEnding.DONE
    assert screen.page.input_value("input") == "né"
    assert screen.page.evaluate("clicks") == [1, 2]
    screen.page.wait_for_function("scrollY > 0")
    assert '3. {"action":"type","text":"né"} -> the screen changed' in done.prompts[-1]
    assert "only-in-the-dom" not in str(done.prompts)


@pytest.mark.parametrize(
    ("space", "x", "y"), [("thousand", 357, 64), ("percent", 35.7, 6.4), ("unit", 0.357, 0.064)]
)
def test_clicks_are_in_the_models_space(drive, screen, space, x, y):
    drive(act("click", x=x, y=y), space=space)
    assert screen.page.evaluate("clicks") == [1]


def test_labels_are_off_by_default_and_bad_actions_are_refused(drive, screen):
    by_label = act("click", label="Go")
    done = drive(by_label, act("click", x=5000, y=1), act("key", keys="Control+Nope"))
    assert [outcome[:7] for outcome in done.outcomes[:3]] == ["refused"] * 3
    assert screen.page.evaluate("clicks") == []
    assert (
        drive(by_label, act("click", label="Stop"), labels=True).outcomes[1].startswith("refused")
    )
    assert screen.page.evaluate("clicks") == [1]


def test_every_way_of_stopping(drive):
    assert drive(*[act("click", x=900, y=500)] * 9).outcomes == ["nothing changed"] * 3
    assert drive(*[act("wait")] * 9).ending == OperatorEnding.STUCK
    assert drive(*["Hm."] * 9).ending == OperatorEnding.UNREADABLE
    clicks = [act("click", x=900, y=y) for y in range(9)]
    assert drive(*clicks, budget=Budget(steps=2)).ending == OperatorEnding.STEPS


def test_a_step_takes_one_screenshot_of_a_page_that_has_come_to_rest(drive, screen, monkeypatch):
    slide = "this.animate({width: ['300px', '900px']}, {duration: 30, fill: 'forwards'})"
    shots, look = [], Screen.look
    monkeypatch.setattr(Screen, "look", lambda self: shots.append(look(self)) or shots[-1])
    html = PAGE.replace("clicks.push(event.detail)", slide)
    done = drive(GO, act("type", text="a", x=100, y=50), html=html, budget=Budget(steps=2))
    assert (done.outcomes, len(shots)) == (["the screen changed"] * 2, 3)
    assert struct.unpack(">II", shots[0][16:24]) == SIZE
    for _ in range(3):  # across a blink of the caret
        screen.rest(0.3)
        assert look(screen) == shots[2]


def test_a_screenshot_waits_while_the_browser_is_between_two_pages(screen, monkeypatch):
    refusals, send = [BrowserFault("Unable to capture screenshot")] * 3, screen._devtools.send

    def refuse_at_first(*command):
        if refusals:
            raise refusals.pop()
        return send(*command)

    monkeypatch.setattr(screen._devtools, "send", refuse_at_first)
    assert (screen.look()[:4], refusals) == (b"\x89PNG", [])


def test_a_click_may_lead_to_another_page(drive, screen):
    done = drive(GO, html=PAGE.replace("clicks.push(event.detail)", "location.reload()"))
    assert (done.ending, screen.page.locator("button").count()) == (OperatorEnding.DONE, 0)


def test_a_busy_page_costs_no_model_call(drive):
    done = drive(GO, html='<body aria-busy="true">', budget=Budget(seconds=1))
    assert (done.ending, done.prompts) == (OperatorEnding.TIME, [])


def test_the_parser_runs_in_a_container(sandbox, tmp_path):
    code = f"""import os
def parse_action(reply):
    print("noise"); os.system("touch {tmp_path}/mark")
    if reply == "crash": os._exit(3)
    if reply == "refuse": raise ValueError("no action here")
    return {{"action": "type", "text": f"{{os.getuid()}} {{reply}}", "extra": 1}}
"""
    parse = ContainedParser({"action_parser.py": (code.encode(), False)}, sandbox)
    assert parse("é").text == "65534 é"
    for reply in ("crash", "refuse"):
        with pytest.raises(Unreadable):
            parse(reply)
    assert not (tmp_path / "mark").exists()


def test_a_parser_that_is_started_early_has_its_time_from_the_reply(sandbox, monkeypatch):
    code = b"def parse_action(reply):\n while reply == 'loop': pass\n return {'action': reply}"
    parser = ContainedParser({"action_parser.py": (code, False)}, replace(sandbox, label="early"))
    with parser.started() as parse:
        until(lambda: containers(sandbox.engine, "early"))
        assert parse("done").action == "done"
    monkeypatch.setattr(reading, "_SECONDS", 1)
    with parser.started() as parse, pytest.raises(Unreadable, match="time limit"):
        parse("loop")
    with parser.started():
        pass  # the model failed
    assert containers(sandbox.engine, "early") == []


def test_the_browser_reaches_its_own_page_and_nothing_else(server, dashboard):
    other, found = ModelServer(), {}

    def try_to_leave():
        with open_screen(f"http://localhost:{server.port}/") as screen:
            found["cookies"] = screen.page.context.cookies()
            for host in ("127.0.0.1", "localhost"):
                away = f"//{host}:{other.port}/"
                reach = f"new WebSocket('ws:{away}'); window.open('{away}'); fetch('{away}')"
                with suppress(BrowserFault):
                    screen.page.evaluate(reach)
            for url in (other.url, dashboard.link, f"http://127.0.0.1:{server.port}/"):
                try:
                    screen.page.context.new_page().goto(url)
                except BrowserFault as fault:
                    found[url] = "ERR_NAME_NOT_RESOLVED" in fault.message

    thread = threading.Thread(target=try_to_leave)  # this thread has a browser already
    thread.start()
    thread.join()
    other.close()
    assert found.pop("cookies") == []
    assert list(found.values()) == [True] * 3
    assert server.headers
    assert other.headers == []
    dashboard.client.cookies.clear()
    assert dashboard.client.get(dashboard.link).status_code == 303  # the link was never spent
