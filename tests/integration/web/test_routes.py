"""Every route that the two apps have: none acts without the guard, and no GET changes a thing."""

from itertools import product

import pytest
from fastapi import Response
from fastapi.routing import APIRoute, iter_route_contexts
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.testclient import TestClient

from supervisor.goals.status import inbox
from supervisor.progress import Silent
from supervisor.store.evidence import newest_scoring
from supervisor.store.tables.core import Candidate, Event, Examination
from supervisor.store.tables.goals import GoalRun
from supervisor.store.tables.queue import Night, QueueEntry
from supervisor.targets.registry import find_target
from supervisor.targets.survey import survey_target
from tests.support.crowd import add_goals, crowd
from tests.support.dashboard import in_process
from tests.support.machine import until
from tests.support.project import RIGHT, WRONG, contents, make_checkout, snapshot_of
from tests.support.stored import files_in, rows_in
from zencode.page_session import PageScore, PageSession
from zencode.session import AgentSetup, Budget
from zencode.web.page import _create_app
from zencode.workspace import Workspace


def routes_of(app):
    """Each method and path. A WebSocket, say, would pass by the guard, so it is refused here."""
    for route in iter_route_contexts(app.routes):
        if isinstance(route.original_route, Mount):
            assert isinstance(route.original_route.app, StaticFiles), route.path
        else:
            assert isinstance(route.original_route, APIRoute), route.path
            yield from ((method, route.path) for method in route.methods)


def filled(path, values):
    """The path with each choice of values. A new parameter fails here until it is given some."""
    names = [part[1:-1] for part in path.split("/") if part.startswith("{")]
    for chosen in product(*(values[name] for name in names)):
        yield path.format(**dict(zip(names, chosen, strict=True)))


def unguarded(method, host):
    """Headers that lack a part of the guard."""
    yield {"Host": "rebound.example", "Origin": "http://rebound.example"}
    yield {"Host": "rebound.example", "Origin": f"http://{host}"}
    if method != "GET":
        yield {}
        for origin in ("null", "http://other.example", f"http://{host}0", f"https://{host}"):
            yield {"Origin": origin}


@pytest.fixture
def values(home, propose, project, tmp_path):
    """For each parameter of a path, things of that kind in a home that has some of everything."""
    make_checkout(project)
    crowd(home, real := propose(RIGHT), range(20))
    survey_target(home, find_target(home, "shout"), Silent())
    [goal] = add_goals(home, tmp_path, 1)
    inbox.ask(home, goal, "task", "May I?")
    details = {"image": home.blobs.put(b"a picture"), "point": None, "action": "", "outcome": ""}
    frame = Event(run="r0", attempt=1, kind="unread", text="Clack.", details=details)
    home.save(frame, pursuit := GoalRun(goal=goal.id))
    texts = dict.fromkeys(("target", "task", "model", "path", "source"), "shout")
    home.save(examination := Examination(**texts, tests=[], transcript=[], tokens=0))
    home.save(night := Night(), QueueEntry(target="shout", options={}, cycle="r0", night=night.id))
    return {
        "night_id": [night.id],
        "entry_id": [1],
        "examination_id": [examination.id],
        "candidate_id": [real.id, "c12", "c16", "c19"],
        "run_id": ["r0", "p0"],
        "number": [1],
        "name": ["shout", "median", "naive-parser", "daily", "weekly.md", pursuit.id],
        "goal_id": [goal.id],
        "verb": ["pause", "resume"],
        "part": ["model", "sandbox"],
        "ask_id": [inbox.open_items(home)[0].id],
        "event_id": [frame.id],
    }


def test_the_dashboard_changes_nothing_on_a_get_or_without_the_guard(home, project, values):
    def stored():
        return rows_in(home), files_in(home), contents(project)

    real = values["candidate_id"][0]
    scoring = newest_scoring(home, real).id
    sha256 = home.get(Candidate, real).sha256
    form = {"sha256": sha256, "scoring": scoring, "yes": True, "held": True, "button": "dismiss"}
    with in_process(home) as client:
        jobs, host = client.app.state.jobs, client.base_url.netloc.decode()
        jobs.run("Resting", "/", lambda progress: Response())
        values["chore_id"], own = list(jobs._all), {"Origin": f"http://{host}"}
        stranger, before = TestClient(client.app, f"http://{host}"), stored()
        routes = list(routes_of(client.app))
        assert {("POST", "/candidates/{candidate_id}/apply"), ("GET", "/")} < set(routes)
        for method, path in routes:
            addresses = list(filled(path, values))
            tries = [(stranger, own), *((client, one) for one in unguarded(method, host))]
            for sender, headers in tries:
                answer = sender.request(method, addresses[0], headers=headers, data=form)
                assert answer.status_code == 403, (method, path, headers)
            if method == "GET":
                codes = {client.get(address, params=form).status_code for address in addresses}
                assert 200 in codes, path
            assert stored() == before, (method, path)

        assert client.post(f"/candidates/{real}/apply", headers=own, data=form).status_code == 303
        assert all(now != then for now, then in zip(stored(), before, strict=True))


def test_zencodes_page_changes_nothing_on_a_get_or_without_the_guard(sandbox):
    host, secret = "localhost:1", "hard-to-guess"
    page_session = PageSession(
        "Shout.",
        Workspace(snapshot_of({"shout.py": WRONG}), ["shout.py"], []),
        AgentSetup(snapshot_of({}), sandbox, None, Budget()),
        check=lambda snapshot, should_stop: PageScore("4 of 12 pass", None, ""),
        transcript=None,
        style="tools",
        seed=0,
    )
    client = TestClient(_create_app(page_session, "shout", host, secret), f"http://{host}")
    own, routes = {"Origin": f"http://{host}"}, list(routes_of(client.app))
    assert ("POST", f"/{secret}/") in routes
    with page_session:
        for (method, path), button in product(routes, ("send", "stop", "check", "ship")):
            assert path.startswith(f"/{secret}/")  # which stands in for the cookie
            form, guessed = {"button": button}, path.replace(secret, "guessed")
            assert client.request(method, guessed, headers=own, data=form).status_code == 404
            for headers in unguarded(method, host):
                assert client.request(method, path, headers=headers, data=form).status_code == 403
            if method == "GET":
                assert client.get(path, params=form).status_code == 200
            assert (page_session.state, page_session.lines, page_session._stop.is_set()) == (
                "ready",
                [],
                False,
            )
        client.post(f"/{secret}/", headers=own, data={"button": "check"})
        assert until(lambda: page_session.lines) == [("Checked", "4 of 12 pass.")]
