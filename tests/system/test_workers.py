"""Attempts on other machines: a real PostgreSQL, and workers that share nothing else."""

import base64
import json
import re
import signal
import threading
from contextlib import ExitStack, closing

import pytest
import sqlalchemy as sa
from dbos import DBOSClient
from sqlmodel import select

from supervisor.cycles.plan import attempts_of
from supervisor.cycles.worker_target import WorkerTarget
from supervisor.errors import SupervisorError
from supervisor.progress import Silent
from supervisor.runs.launch import system_database
from supervisor.settings import load_settings
from supervisor.store.events import events_of
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.workers import DatabaseBlob, QueuedAttempt, live_workers
from supervisor.targets.built_in import EXAMPLES
from supervisor.targets.evaluator import evaluator_for
from supervisor.targets.state import read_state
from tests.support.machine import until
from tests.support.model_server import HANG, ModelServer, calls, fence, refuses
from tests.support.paths import ROOT
from tests.support.project import HALF, RIGHT, SECRET, WORSE, write_files
from tests.support.workers import Worker


@pytest.fixture
def home(postgres, sandbox, monkeypatch):
    monkeypatch.setenv("COLDFRAME_DATABASE_URL", postgres)
    with closing(Home(load_settings())) as opened:
        yield opened


@pytest.fixture
def hire(home, cli, tmp_path_factory):
    """Start a worker for each script. They end before the database does."""
    with ExitStack() as stack:

        def start(*scripts, **env):
            workers = []
            for script in scripts:
                model = stack.enter_context(closing(ModelServer()))
                model.script = script
                folder = tmp_path_factory.mktemp("worker")
                workers.append(
                    Worker.start(cli, folder, model, COLDFRAME_WORKER_TIMEOUT="8", **env)
                )
            return [worker.ready() for worker in workers]

        stack.callback(cli.close)
        yield start


def held_until(event, reply):
    return lambda request: event.wait(120) and reply


def made(home):
    return attempts_of(home, home.first(select(CycleRow)).id)


@pytest.mark.slow
def test_a_worker_is_killed_in_an_attempt_and_nothing_is_lost_or_counted_twice(
    spares, hire, cli, home, project
):
    killed = threading.Event()
    doomed, other = hire([HANG], [held_until(killed, fence(WORSE)), fence(HALF)])
    cycle = cli.start("cycle", project, "--attempts", 4, "--json", COLDFRAME_STYLE="fence")
    assert doomed.model.hanging.wait(120)
    sent = b"".join(parcel.data for parcel in home.all(select(DatabaseBlob)))
    assert b"open case" in sent
    assert SECRET.encode() not in sent.lower()
    doomed.process.kill()
    killed.set()

    out, err = cycle.communicate()
    assert json.loads(out)["candidate"]["score"]["hidden"] == {"passed": 8, "total": 12}, err
    assert f"is queued again: the worker {doomed.name} is gone." in err
    attempts = made(home)
    assert [(one.number, one.worker) for one in attempts] == [(n, other.name) for n in (1, 2, 3, 4)]
    seeds = [request["seed"] for request in other.model.requests]
    assert len(seeds) == len(set(seeds)) == 4
    assert doomed.model.requests[0] in other.model.requests  # the very attempt that was cut short
    for one in attempts:
        assert [e.kind for e in events_of(home, one.run, one.number)].count("reply") == 1
    assert home.all(select(QueuedAttempt)) == home.all(select(DatabaseBlob)) == []

    other.process.send_signal(signal.SIGINT)
    assert "Traceback" not in other.process.communicate()[1]
    assert live_workers(home) == []


def test_what_a_worker_finishes_while_the_supervisor_is_dead_still_counts(hire, cli, home, project):
    killed = threading.Event()
    (worker,) = hire([held_until(killed, fence(RIGHT))])
    cycle = cli.start("cycle", project, COLDFRAME_STYLE="fence")
    until(lambda: worker.model.requests)
    cycle.kill()
    cycle.communicate()
    killed.set()
    until(lambda: home.first(select(QueuedAttempt)).result)
    assert cli.json("cycle", project)["candidate"]["verdict"] == "improved"
    assert (len(made(home)), len(worker.model.requests)) == (1, 1)


def test_a_worker_asks_the_visible_cases_of_a_prompt_and_the_supervisor_the_hidden_ones(
    model, hire, cli, home, tmp_path
):
    def answer(request):
        if "tools" not in request:
            return "yes" if "Agree" in str(request) else "no"
        is_done = request["messages"][-1]["role"] == "tool"
        return "Done." if is_done else calls("write_file", path="prompt.txt", content="Agree")

    rows = f"input,answer,split\nopen,yes,visible\n{SECRET},yes,hidden\n"
    project = write_files(tmp_path / "agree", {"prompt.txt": "Read", "cases.csv": rows})
    model.script = [answer]
    cli.run("init", project)
    (worker,) = hire([answer])
    assert cli.json("cycle", project)["candidate"]["score"]["hidden"]["passed"] == 1
    asked = [one["messages"][-1]["content"] for one in worker.model.requests if "tools" not in one]
    assert (asked, SECRET in worker.model.heard) == (["open", "open"], False)

    with evaluator_for(home, read_state(home, project), Silent()) as evaluator:
        target = WorkerTarget.of(evaluator).model_copy(update={"scoring_model": "other"})
    opening = target.opened(evaluator.state.base, home.settings, Silent(), None)
    with pytest.raises(SupervisorError, match="with scripted, but the supervisor with other"):
        opening.__enter__()


def test_the_documented_role_can_work_but_not_read_evidence_or_decide(
    hire, cli, home, postgres, tmp_path
):
    manual = (ROOT / "docs/how-to/workers.md").read_text()
    assert "No candidate" in cli.run("cycle", "median", "--workers", "--for", "1s")[0]
    with home.database.begin() as connection:
        connection.exec_driver_sql(re.search(r"(?s)```sql\n(.*?)```", manual)[1])
    url = postgres.replace("postgres@", "coldframe_worker@")
    right = (EXAMPLES / "calendar-spans/src/spans/__init__.py").read_text()
    (worker,) = hire(
        [calls("write_file", path="src/spans/__init__.py", content=f"{right}\nX = 1\n"), "Done."],
        COLDFRAME_DATABASE_URL=url,
    )
    assert (
        f"Attempt 1, by {worker.name}: passes"
        in cli.run("cycle", "calendar-spans", "--attempts", 1)[1]
    )
    assert "Failing tests" in worker.model.heard
    assert "holdout" not in worker.model.heard
    limited = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    for statement in ("SELECT * FROM scoring", "DELETE FROM decision", "UPDATE run SET seed = 1"):
        with (
            pytest.raises(sa.exc.DBAPIError, match="permission denied"),
            limited.begin() as as_worker,
        ):
            as_worker.exec_driver_sql(statement)
    payload = base64.b64encode(b"cos\nmkdir\n(V%b\ntR." % bytes(tmp_path / "ran")).decode()
    with limited.begin() as as_worker:
        for table, column in (("workflow_status", "output"), ("operation_outputs", "output")):
            forged = f"UPDATE dbos.{table} SET serialization = 'py_pickle', {column} = '{payload}'"
            as_worker.exec_driver_sql(forged)
    limited.dispose()
    client = DBOSClient(system_database_url=system_database(home))
    assert client.list_workflow_steps(client.list_workflows(name="cycle")[0].workflow_id)
    client.destroy()
    assert not (tmp_path / "ran").exists()
    on_worker = {"COLDFRAME_HOME": str(tmp_path / "other"), "COLDFRAME_DATABASE_URL": url}
    assert "Run this on the supervisor" in cli.fails("cleanup", **on_worker)


def test_a_workers_fault_pauses_the_cycle_and_is_never_a_score(hire, cli, home, project, model):
    (worker,) = hire([fence(HALF), refuses(401, "Key expired")])
    said = cli.fails("cycle", project, COLDFRAME_STYLE="fence")
    assert re.search(f"Every worker fails. {worker.name}: .*Key expired", said)
    assert [one.passed for one in made(home)] == [8]
    model.script = [fence(RIGHT)]
    assert "4 -> 12 of 12" in cli.run("cycle", project, "--no-workers", COLDFRAME_STYLE="fence")[0]
    assert [one.worker for one in made(home)] == [worker.name, None]


def test_workers_need_postgresql(cli, project):
    assert "COLDFRAME_DATABASE_URL" in cli.fails("worker")
    assert "COLDFRAME_DATABASE_URL" in cli.fails("cycle", project, "--workers")
