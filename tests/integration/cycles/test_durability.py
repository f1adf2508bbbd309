"""A cycle outlives its process."""

import json
import signal
import sqlite3
import time

import pytest
from sqlmodel import col, select

from supervisor.cycles.plan import attempts_of, candidate_of
from supervisor.store.tables.core import CycleRow
from tests.support.dashboard import Dashboard
from tests.support.machine import containers, until
from tests.support.model_server import HANG, Raw, calls, fence, refuses, says
from tests.support.project import HALF, RIGHT, WORSE


@pytest.fixture
def midway(cli, model, project, home, spares, monkeypatch):
    """A cycle that has finished two attempts, and waits for the model in its third."""
    monkeypatch.setenv("COLDFRAME_STYLE", "fence")
    model.script = [fence(HALF), fence(WORSE), HANG, fence(RIGHT)]
    process = cli.start_until(model.hanging, "cycle", project)
    return process, home.first(select(CycleRow))


def passes(home, run):
    return [attempt.passed for attempt in attempts_of(home, run.id)]


def workflows(home):
    with sqlite3.connect(home.folder / "workflows.sqlite") as database:
        return database.execute("SELECT status FROM workflow_status").fetchall()


def test_after_kill_9_it_goes_on_from_its_last_finished_attempt(
    midway, cold_cli, model, home, sandbox
):
    process, run = midway
    process.kill()
    process.communicate()
    out, err = cold_cli.run("cycle", "shout")
    assert f"Going on with cycle {run.id} after attempt 2" in err
    assert "hidden   4 -> 12 of 12" in out
    assert passes(home, run) == [8, 0, 12]
    assert len(model.requests) == 4
    assert model.requests[3] == model.requests[2]  # the very attempt that was cut short
    assert workflows(home) == [("SUCCESS",)]  # adopted, not replaced
    assert containers(sandbox.engine, run.id) == []


def test_the_dashboard_takes_up_a_killed_cycle(midway, cli, home):
    process, run = midway
    process.kill()
    process.communicate()
    Dashboard(cli).client.close()
    assert until(lambda: candidate_of(home, run.id)).verdict == "improved"


def test_a_run_of_an_older_version_restarts_from_its_rows(midway, cli, home):
    process, run = midway
    process.kill()
    process.communicate()
    with sqlite3.connect(home.folder / "workflows.sqlite") as database:
        database.execute("UPDATE workflow_status SET application_version = '0'")
    cli.run("cycle", "shout")
    assert passes(home, run) == [8, 0, 12]


def interrupt(midway, engine, ending):
    process, run = midway
    assert containers(engine, run.id)
    process.send_signal(ending)
    time.sleep(0.05)
    process.send_signal(signal.SIGINT)  # impatience
    _, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (130, False)
    assert "The same command goes on" in err
    assert containers(engine, run.id) == []
    return run


def test_ctrl_c_leaves_no_container_and_loses_no_attempt(midway, cli, home, sandbox):
    run = interrupt(midway, sandbox.engine, signal.SIGINT)
    cli.run("cycle", "shout")
    assert passes(home, run) == [8, 0, 12]


def test_sigterm_does_the_same_and_a_cycle_that_is_passed_over_is_named(
    midway, cli, home, project, sandbox
):
    run = interrupt(midway, sandbox.engine, signal.SIGTERM)
    assert passes(home, run) == [8, 0]
    (project / "shout.py").write_text(RIGHT)
    assert f"Cycle {run.id} was cut short, but the source changed" in cli.run("cycle", "shout")[1]


def test_a_live_cycle_is_not_run_twice_but_can_be_stopped_from_elsewhere(midway, cli, model, home):
    process, run = midway
    dashboard = Dashboard(cli)
    assert "Attempt 3" in dashboard.client.get(f"/cycles/{run.id}").text
    dashboard.post(f"/cycles/{run.id}/resume")
    dashboard.post(f"/cycles/{run.id}/stop")
    out, _ = process.communicate()
    assert (process.returncode, len(model.requests)) == (0, 3)
    assert "hidden   4 -> 8 of 12" in out
    assert candidate_of(home, run.id).attempt == 1


def test_commands_pause_a_cycle_that_runs_elsewhere_and_go_on_with_it(midway, cli, home, sandbox):
    process, run = midway
    paused = {"id": run.id, "target": "shout", "status": "paused", "reason": "You paused it."}
    assert cli.json("pause", run.id) == {"cycle": paused}
    assert f"`coldframe resume {run.id}`" in process.communicate()[1]
    assert containers(sandbox.engine, run.id) == []
    assert "Attempt 1 reached 8 of 12" in cli.run("cycles")[0]
    assert cli.json("resume", run.id)["candidate"]["verdict"] == "improved"
    assert "has finished" in cli.fails("stop", run.id)


def test_a_failing_server_pauses_the_cycle_and_stop_still_ships_its_best(cli, model, project, home):
    model.script = [fence(HALF), refuses(401, "Key expired")]
    assert "goes on from the last attempt" in cli.fails("cycle", project, COLDFRAME_STYLE="fence")
    run = home.first(select(CycleRow))
    assert (run.status, passes(home, run), candidate_of(home, run.id)) == ("paused", [8], None)
    model.close()
    assert cli.json("stop", run.id)["candidate"]["verdict"] == "improved"


def test_a_night_outlasts_bad_samples_and_an_outage_and_stop_keeps_the_attempt_under_way(
    cli, model, project, home
):
    write = json.loads(calls("write_file", path="shout.py", content=HALF).body)
    model.script = [
        *[refuses(500, "error parsing tool call")] * 3,
        Raw(200, json.dumps(write | {"usage": {"prompt_tokens": 90, "completion_tokens": 10}})),
        refuses(503, "Loading"),
        says(None, usage={"total_tokens": 5000}, tool_calls=[{"function": {"name": "look"}}]),
        Raw(429, "Slow down.", {"Retry-After": "3600"}),
    ]
    process = cli.start("cycle", project, "--for", "8h")
    run = until(lambda: home.first(select(CycleRow).where(col(CycleRow.doing).contains("Slow"))))
    dashboard = Dashboard(cli)
    assert "Slow down. Trying again in 1 h." in dashboard.client.get(f"/cycles/{run.id}").text
    dashboard.post(f"/cycles/{run.id}/stop")
    out, err = process.communicate()
    assert "Attempt 1: the server failed on the model's reply" in err
    assert "Attempt 2, though cut short: passes 8 of 12" in err
    assert "The attempts took 5,100 tokens" in err
    assert "hidden   4 -> 8 of 12" in out


def test_going_on_never_downloads_what_a_vanished_server_offered(cli, server, project, sandbox):
    server.models, server.script = ["owner/huge-model"], [fence(HALF), refuses(401, "No")]
    found = {"COLDFRAME_MODEL_PORTS": str(server.port), "COLDFRAME_STYLE": "fence"}
    cli.fails("cycle", project, **found)
    server.models = []
    assert "no longer offers owner/huge-model" in cli.fails("cycle", project, **found)
