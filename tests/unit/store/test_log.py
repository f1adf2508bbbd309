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
from supervisor.candidates import decide
from supervisor.candidates.verify import verify
from supervisor.store.log import entries
from supervisor.store.tables.core import Decision
from supervisor.web.pages import log
from tests.support.machine import until
from tests.support.review import Review, review  # noqa: F401


def decide_four(review):
    worse = review.propose({"shout.py": File(b"worse")}, "regressed")
    review.apply(worse, reason="I <b>need</b> it.")
    decide.undo(review.home, worse, "It was\0 wrong.")
    decide.reject(review.home, worse, "No.")
    review.apply()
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
    with closing(Review(tmp_path)) as review:
        decide_four(review)
        notes = [
            Decision(candidate=review.candidate, scoring=1, action="no commit") for _ in range(20)
        ]
        with ThreadPoolExecutor(4) as pool:  # writers that share no lock still make one chain
            list(pool.map(review.home.save, notes))
        before = entries(review.home)
        for change in changes:
            with pytest.raises(DBAPIError, match="append-only"):
                run(review.home, change)
        found = verify(review.home)
        assert (entries(review.home), len(before)) == (before, 24)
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
def test_a_change_behind_the_triggers_back_is_evident(review, change, said):
    decide_four(review)
    triggers = [
        f"{table}_{verb}" for table in ("decision", "seal") for verb in ("update", "delete")
    ]
    run(review.home, *(f"DROP TRIGGER {name}" for name in triggers), *change.split(";"))
    assert said in " ".join(f"{one.what} {one.problem}" for one in verify(review.home).damaged)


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
