"""What keeps pages and commands quick, counted and never timed."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import closing
from html import unescape
from pathlib import Path

import pytest
from sqlalchemy import event
from sqlmodel import select

from supervisor.store.tables.core import Candidate
from supervisor.web.engine import KeptEngine
from tests.support.crowd import add_goals, crowd, pages_of
from tests.support.dashboard import in_process
from tests.support.project import RIGHT

FEW, MANY = 200, 1500
SLOW = {"alembic", "anthropic", "dbos", "docker", "fastapi", "httpx2", "openai", "psycopg"}


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "supervisor", *arguments]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return set(re.findall(r"\| +(\S+)$", said, re.M))


def test_help_imports_none_of_the_work():
    modules = imported_by("--help")
    assert "supervisor.cli.main" in modules
    assert not modules & {*SLOW, "pydantic", "sqlalchemy", "supervisor.settings"}


def test_status_imports_no_engine_model_or_server(rows, tmp_path):
    add_goals(rows.home, tmp_path, 2)
    modules = imported_by("status")
    assert "supervisor.goals.status.values" in modules
    assert not modules & {*SLOW, "jinja2", "rich.progress", "sqlalchemy.dialects.postgresql.base"}


def test_steering_a_goal_imports_no_model(rows, tmp_path):
    [goal] = add_goals(rows.home, tmp_path, 1)
    assert not imported_by("goal", "pause", goal.id) & {"anthropic", "openai"}


def steps_for(home, client, path):
    """The instructions that SQLite runs for a page, by statement."""
    counts = Counter()

    def watch(connection, cursor, statement, *_):
        statement = " ".join(statement.split())
        cursor.connection.set_progress_handler(lambda: counts.update([statement]), 1)

    event.listen(home.database, "before_cursor_execute", watch)
    client.get(path).raise_for_status()
    event.remove(home.database, "before_cursor_execute", watch)
    home.database.dispose()  # and with its connections, their handlers
    return counts


def test_no_page_reads_more_rows_when_there_are_more_candidates(home, propose, tmp_path):
    real, [goal] = propose(RIGHT), add_goals(home, tmp_path, 1)
    paths, measured = pages_of(real.target, goal).values(), []
    with in_process(home) as client:
        for numbers in (range(FEW), range(FEW, MANY)):
            crowd(home, real, numbers)
            measured.append({path: steps_for(home, client, path) for path in paths})
    grown = {
        (path, statement[statement.find("FROM") :]): (measured[0][path][statement], count)
        for path in paths
        for statement, count in measured[1][path].items()
        # A count walks an index, at a few instructions a row.
        if count > 2 * measured[0][path][statement] + (6 * MANY if "count(" in statement else 500)
    }
    assert grown == {}


def test_every_candidate_is_reached_by_the_links(home, propose):
    crowd(home, propose(RIGHT), range(160))
    every = sorted(home.all(select(Candidate)), key=lambda c: (c.state != "waiting", -c.created))
    wanted = {
        "/candidates": every,
        "/candidates?target=shout&state=applied": [
            one for one in every if (one.target, one.state) == ("shout", "applied")
        ],
        "/candidates?verdict=overfit": [],
        "/targets/shout": [one for one in every if one.target == "shout"],
        "/inbox": (waiting := [one for one in every if one.state == "waiting"]),
        "/": waiting,
    }
    with in_process(home) as client:
        for start, candidates in wanted.items():
            listed, links = [], [start]
            while links:
                html = client.get(links[0]).text
                listed += re.findall(r'id="candidate-(\w+)"', html)
                links = list(map(unescape, re.findall(r'href="([^"]+)">Older', html)))
            assert listed == [one.id for one in candidates]
            assert "no candidates this far back" in client.get(start, params={"older": 99}).text


@pytest.mark.skipif(not shutil.which("podman"), reason="only Podman's service is ours to start")
def test_pages_share_one_engine_until_it_has_gone(home, monkeypatch):
    monkeypatch.setattr("sandbox.engine.usual_sockets", lambda: iter(()))
    settings = home.settings.model_copy(update={"docker_host": None})
    with closing(KeptEngine(settings)) as kept:
        first = kept.settings.docker_host
        assert kept.settings.docker_host == first
        Path(first.removeprefix("unix://")).unlink()
        kept._engine.api.close()
        assert kept.settings.docker_host not in (first, None)
    assert KeptEngine(home.settings).settings is home.settings
