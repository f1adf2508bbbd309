"""Cycles that are killed at random moments. KILLS=200 runs it at length."""

import os
import random
import subprocess
import time

import pytest
from sqlmodel import select

from sandbox.container import RUN_LABEL
from supervisor.cycles.attempt import CUT_SHORT
from supervisor.cycles.plan import attempts_of, candidate_of
from supervisor.store.events import events_of
from supervisor.store.tables.core import CycleRow, Scoring
from tests.support.machine import until
from tests.support.model_server import fence
from tests.support.project import HALF, RIGHT, WORSE, contents
from zencode.model import Reply

KILLS = int(os.environ.get("KILLS", 10))


@pytest.mark.slow
@pytest.mark.timeout(600 + 60 * KILLS)
def test_random_kills_lose_no_candidate_and_leave_no_container(
    cli, model, project, home, sandbox, spares, monkeypatch
):
    monkeypatch.setenv("COLDFRAME_STYLE", "fence")
    codes = {1: WORSE, 2: HALF}
    model.script = [lambda request: fence(codes.get(request["seed"] // 1000 % 1000, RIGHT))]
    before, chance = contents(project), random.Random(KILLS)

    def start():
        """The cycle, once it is at work: until then there is nothing to lose."""
        process = cli.start("cycle", project)
        assert "ycle" in process.stderr.readline()
        return process

    process, began = start(), time.monotonic()
    process.communicate()
    whole, kills = time.monotonic() - began, 0
    while kills < KILLS:
        process, began = start(), time.monotonic()
        try:
            process.wait(chance.uniform(0, 0.7 * whole))  # later stages come after a restart
            assert process.returncode == 0, process.stderr.read()
            whole = (whole + time.monotonic() - began) / 2  # the machine's speed may change
        except subprocess.TimeoutExpired:
            process.kill()
            kills += 1
        process.communicate()
    cli.run("cycle", project)

    check(home, cli, sandbox.engine)
    assert contents(project) == before


def check(home, cli, engine):
    runs = home.all(select(CycleRow))
    for run in runs:
        assert (run.status, candidate_of(home, run.id).verdict) == ("finished", "improved")
        for number, attempt in enumerate(attempts_of(home, run.id), 1):
            assert attempt.flaw == CUT_SHORT or attempt.passed == {1: 0, 2: 8}.get(number, 12)
            (reply,) = [one for one in events_of(home, run.id, number) if one.kind == "reply"]
            assert attempt.tokens == Reply(**reply.details["reply"]).tokens
    assert len(home.all(select(Scoring))) == len(runs)
    cli.run("verify")

    def strays():
        found = engine.api.containers(all=True, filters={"label": RUN_LABEL})
        return [one for one in found if one["Labels"][RUN_LABEL] in {run.id for run in runs}]

    until(lambda: not strays(), 10)
