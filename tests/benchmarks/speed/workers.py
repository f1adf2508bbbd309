"""Attempts in 40 s with two workers, beside one, on a real PostgreSQL.

Each worker has a Podman service, a home and a stand-in model of its own, which takes 2 s a reply
and one request at a time. The figure is seconds for an attempt, so 1.8 times as many is 0.56.
"""

from contextlib import ExitStack, closing

from sqlmodel import col, select

from supervisor.cycles.plan import attempts_of
from supervisor.settings import load_settings
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from tests.benchmarks.speed.figure import Figure
from tests.benchmarks.speed.stand_in import fresh_home, sleeping_model
from tests.support.machine import postgres_server
from tests.support.workers import Worker

SECONDS = 40


def measure():
    paces = []
    with ExitStack() as stack:
        url = stack.enter_context(postgres_server())
        cli, project, folder = stack.enter_context(fresh_home(COLDFRAME_DATABASE_URL=url))
        home = stack.enter_context(closing(Home(load_settings())))
        for name in ("first", "second"):
            Worker.start(cli, folder / name, stack.enter_context(sleeping_model())).ready()
            cli.run("cycle", project, "--for", f"{SECONDS}s", COLDFRAME_STYLE="fence")
            run = home.first(select(CycleRow).order_by(col(CycleRow.created).desc()))
            paces.append(SECONDS / sum(not attempt.flaw for attempt in attempts_of(home, run.id)))
    return [
        Figure("an attempt, with two workers", paces[1], "s", "one worker", paces[0], aim=1 / 1.8)
    ]
