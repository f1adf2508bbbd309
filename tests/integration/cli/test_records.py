"""The log and earlier homes, through the commands and the dashboard."""

import json
import re
import threading
from contextlib import closing

import pytest
import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from sqlmodel import select

from supervisor.store.log import entries
from supervisor.store.tables.core import Candidate
from supervisor.store.tables.goals import Goal
from supervisor.web.pages import log
from tests.support.dashboard import Dashboard
from tests.support.kept_homes import VERSIONS, in_state, opened
from tests.support.machine import until
from tests.support.review import decide_four


@pytest.mark.parametrize("version", [VERSIONS[0], "0004"])
def test_the_dashboard_shows_an_earlier_home(version, tmp_path, cli):
    with opened(version, tmp_path) as home:
        pages = ["/", "/inbox", "/targets/shout", "/reports/daily"]
        for place, table in (("candidates", Candidate), ("goals", Goal)):
            pages += [f"/{place}/{row.id}" for row in home.all(select(table))]
        pages += [f"/cycles/{one.run}" for one in home.all(select(Candidate)) if one.run]
    with closing(Dashboard(cli).client) as client:
        assert {page: client.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)


def test_verify_names_what_the_damage_affects_and_fails(tmp_path, cli):
    with opened("0004", tmp_path) as home:
        assert cli.json("verify")["ok"]
        [applied], waiting = in_state(home, "applied"), in_state(home, "waiting")[0]
        home.blobs.path(waiting.sha256).unlink()
        [plan] = [p for p in home.folder.glob("journals/*/*/plan.json") if "lib/" in p.read_text()]
    plan.write_text(plan.read_text().replace("lib/new.py", "lib/other.py"))
    out, _ = cli.run("verify", code=1)
    assert re.search(f"{waiting.sha256} is missing.\n.*candidate {waiting.id} .waiting", out)
    assert f"archive's manifest.\n  It affects Undo of candidate {applied.id}." in out


def test_the_command_says_what_was_done_and_why(review, cli):
    worse = decide_four(review)
    out, err = cli.run("log", "shout", "--json")
    assert [
        (e["event"], e["candidate"], e["verdict"], e["reason"]) for e in json.loads(out)["entries"]
    ] == [
        ("overridden", worse, "regressed", "I <b>need</b> it."),
        ("undone", worse, "regressed", "It was\u2400 wrong."),
        ("rejected", worse, "regressed", "No."),
        ("applied", review.candidate, "improved", ""),
    ]
    assert f"shout, candidate {worse}\n    regressed: It is regressed.\n    I <b>need" in err
    assert "Did you mean shout?" in cli.fails("log", "shuot")
    assert [entry.event for entry in entries(review.home, most=1)] == ["applied"]
    assert entries(review.home, "median") == []


def test_the_page_lists_them_newest_first_in_pages(review, browser, monkeypatch):
    worse = decide_four(review)
    monkeypatch.setattr(log, "PAGE", 3)
    app = FastAPI()
    app.state.home = review.home
    app.include_router(log.router)
    app.mount("/static", StaticFiles(packages=[("supervisor.web", "static")]))
    server = uvicorn.Server(uvicorn.Config(app, port=0, log_level="warning"))
    (thread := threading.Thread(target=server.run)).start()
    try:
        until(lambda: server.started)
        with closing(browser.new_page()) as tab:
            tab.set_default_timeout(90_000)
            tab.goto(f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}/log")
            assert tab.locator("td .badge").all_inner_texts() == ["applied", "rejected", "undone"]
            tab.get_by_role("link", name="Older").click()
            tab.get_by_role("link", name="Newest").wait_for()
            assert tab.locator("td .badge").all_inner_texts() == ["overridden"]
            assert tab.locator("td .sentence").inner_text() == "I <b>need</b> it."
            assert tab.locator("td a").get_attribute("href") == f"/candidates/{worse}"
    finally:
        server.should_exit = True
        thread.join()
