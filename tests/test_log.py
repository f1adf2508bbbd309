"""The log of decisions, on both databases, in the terminal and on its page."""

# ruff: noqa: F811

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import DBAPIError

from quarantine.snapshot import File
from supervisor.review import decide
from supervisor.review.verifying import verify
from supervisor.store.log import entries
from supervisor.store.tables import Decision
from supervisor.web import log
from tests.support.desk import Desk, desk  # noqa: F401
from tests.support.machine import until


def decide_four(desk):
    worse = desk.propose({"shout.py": File(b"worse")}, "regressed")
    desk.apply(worse, reason="I <b>need</b> it.")
    decide.undo(desk.home, worse, "It was\0 wrong.")
    decide.reject(desk.home, worse, "No.")
    desk.apply()
    return worse


def run(home, *statements):
    with home.database.begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_the_database_only_adds_to_the_log(request, monkeypatch, tmp_path, database):
    changes = ["DELETE FROM seal", "UPDATE seal SET digest = ''"]
    changes += ["DELETE FROM decision", "UPDATE decision SET reason = ''"]
    if database == "postgres":
        monkeypatch.setenv("COLDFRAME_DATABASE_URL", request.getfixturevalue("postgres"))
        changes += ["TRUNCATE seal", "TRUNCATE candidate CASCADE"]
    else:
        changes += [f"REPLACE INTO {name} SELECT * FROM {name}" for name in ("seal", "decision")]
    with closing(Desk(tmp_path)) as desk:
        decide_four(desk)
        notes = [
            Decision(candidate=desk.candidate, scoring=1, action="no commit") for _ in range(20)
        ]
        with ThreadPoolExecutor(4) as pool:  # writers that share no lock still make one chain
            list(pool.map(desk.home.save, notes))
        before = entries(desk.home)
        for change in changes:
            with pytest.raises(DBAPIError, match="append-only"):
                run(desk.home, change)
        found = verify(desk.home)
        assert (entries(desk.home), len(before)) == (before, 24)
        assert (found.damaged, found.seal) == ([], before[0].seal)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("UPDATE decision SET reason = 'Yes.' WHERE id = 3", "entry 3 of the log was changed"),
        ("UPDATE decision SET created = 0 WHERE id = 1", "entry 1 of the log was changed"),
        ("UPDATE seal SET verdict = 'improved'", "entry 1 of the log was changed"),
        ("DELETE FROM seal WHERE decision = 2", "entry 2 of the log has no seal"),
        ("DELETE FROM seal WHERE decision = 2;DELETE FROM decision WHERE id = 2", "entry 3 of"),
        (
            "DELETE FROM seal WHERE decision = 4;DELETE FROM decision WHERE id = 4",
            "what is applied",
        ),
        ("UPDATE candidate SET sha256 = (SELECT min(sha256) FROM candidate)", "another archive"),
    ],
)
def test_a_change_behind_the_triggers_back_is_evident(desk, change, said):
    decide_four(desk)
    triggers = [
        f"{table}_{verb}" for table in ("decision", "seal") for verb in ("update", "delete")
    ]
    run(desk.home, *(f"DROP TRIGGER {name}" for name in triggers), *change.split(";"))
    assert said in " ".join(f"{one.what} {one.problem}" for one in verify(desk.home).damaged)


def test_the_command_says_what_was_done_and_why(desk, cli):
    worse = decide_four(desk)
    out, err = cli.run("log", "shout", "--json")
    assert [
        (e["event"], e["candidate"], e["verdict"], e["reason"]) for e in json.loads(out)["entries"]
    ] == [
        ("overridden", worse, "regressed", "I <b>need</b> it."),
        ("undone", worse, "regressed", "It was\u2400 wrong."),
        ("rejected", worse, "regressed", "No."),
        ("applied", desk.candidate, "improved", ""),
    ]
    assert f"shout, candidate {worse}\n    regressed: It is regressed.\n    I <b>need" in err
    assert "Did you mean shout?" in cli.fails("log", "shuot")
    assert [entry.event for entry in entries(desk.home, most=1)] == ["applied"]
    assert entries(desk.home, "median") == []


def test_the_page_lists_them_newest_first_in_pages(desk, browser, monkeypatch):
    worse = decide_four(desk)
    monkeypatch.setattr(log, "PAGE", 3)
    app = FastAPI()
    app.state.home = desk.home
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
