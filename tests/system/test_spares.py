"""Containers that are started ahead, on real engines."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from sandbox import spares
from sandbox.engine import start_podman
from sandbox.errors import EngineFault
from sandbox.limits import Limits
from sandbox.process import Job
from tests.support.machine import containers, processes_named, until

BOTH = pytest.mark.parametrize("box", ["podman", "docker"], indirect=True)
MARK = Job(["sh", "-c", "ls /work; touch /work/mark"])


@pytest.fixture
def box(request):
    engine = request.getfixturevalue(getattr(request, "param", "sandbox"))
    made = replace(engine, label=os.urandom(6).hex())
    yield made
    assert ids(made) == set()


def ids(box, state=None):
    return {c["Id"] for c in containers(box.engine, box.label) if state in (None, c["State"])}


def running(box, count):
    return until(lambda: len(found := ids(box, "running")) == count and found)


@BOTH
def test_a_spare_serves_one_command_and_is_replaced(box):
    with box.with_spares(keep=1) as warm:
        first = running(box, 1)
        assert replace(warm, should_stop=lambda: False).run(MARK).code == 0
        until(lambda: not first & ids(box))
        running(box, 1)
        assert warm.run(MARK).stdout == b""


def test_other_limits_get_a_container_of_their_own(box):
    with box.with_spares(keep=0, first=1) as warm:
        spare = running(box, 1)
        other = replace(warm, limits=Limits(open_files=99))
        assert other.run(Job(["sh", "-c", "ulimit -n"])).stdout == b"99\n"
        until(lambda: ids(box) == spare)


def test_threads_share_the_spares_and_never_a_container(box):
    with box.with_spares(first=2) as warm, ThreadPoolExecutor(3) as threads:
        results = list(threads.map(warm.run, [MARK] * 6))
    assert [(result.code, result.stdout) for result in results] == [(0, b"")] * 6


@BOTH
def test_a_spare_that_died_is_replaced_and_the_command_is_not_blamed(box):
    with box.with_spares(keep=0, first=1) as warm:
        (spare,) = running(box, 1)
        until(lambda: warm.spares._ready)
        box.engine.api.kill(spare)
        assert warm.run(MARK).code == 0


def test_a_spare_that_would_expire_during_the_job_is_not_used(box, monkeypatch):
    with box.with_spares(keep=0, first=1) as warm:
        spare, later = running(box, 1), time.time() + 6 * 3600 - 60
        clock = SimpleNamespace(time=lambda: later, monotonic=time.monotonic)
        monkeypatch.setattr(spares, "time", clock)
        with warm.start(Job(["cat"], seconds=600)) as cat:
            until(lambda: not spare & ids(box))
            assert cat.finish().code == 0


def test_nothing_is_started_or_removed_beside_a_timed_command(box):
    with box.with_spares(keep=2) as warm:
        warm.run(MARK)
        with warm.start(Job(["cat"], timed=True)) as cat:
            before = ids(box)
            assert before == ids(box, "running")
            time.sleep(1)
            assert ids(box) == before
            assert cat.finish().code == 0
        until(lambda: len(ids(box, "running") - before) >= 1)


def test_ctrl_c_leaves_no_container(box):
    def interrupted():
        with box.with_spares(first=2) as warm:
            warm.start(Job(["sleep", "600"]))
            signal.default_int_handler(signal.SIGINT, None)

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert ids(box) == set()


@BOTH
def test_a_sweep_takes_a_killed_owners_containers_and_no_live_ones(box):
    code = (
        "import sys; from sandbox.engine import *; from sandbox.sandbox import *\n"
        "box = Sandbox(find_engine(sys.argv[1]), sys.argv[2], label=sys.argv[3])\n"
        "with box.with_spares(keep=0, first=2) as warm:\n"
        "    with warm.start(Job(['sh', '-c', 'echo; sleep 600'], seconds=600)) as job:\n"
        "        job.read_line(1); print(flush=True); job.finish()"
    )
    argv = [sys.executable, "-c", code, box.engine.url, box.image, box.label]
    stranger = replace(box, label=os.urandom(6).hex())
    with subprocess.Popen(argv, stdout=subprocess.PIPE) as owner:
        try:
            owner.stdout.readline()
            both = running(box, 2)
            stranger.sweep()
            assert ids(box, "running") == both
        finally:
            owner.kill()
    until(lambda: stranger.sweep() or not ids(box), 60)


def test_an_engine_that_goes_away_is_a_fault_and_never_a_result(podman):
    box = replace(podman, label=os.urandom(6).hex())
    with start_podman() as engine, replace(box, engine=engine).with_spares(0, 2) as warm:
        running(box, 2)
        with warm.start(Job(["sh", "-c", "echo; sleep 600"])) as sleeper:
            sleeper.read_line(1)
            engine._cleanup.close()
            until(lambda: not processes_named(engine.url))
            with pytest.raises(EngineFault, match="stopped answering"):
                sleeper.finish()
        with pytest.raises(EngineFault, match="stopped answering"):
            warm.run(MARK)
    box.sweep()


def test_a_sweep_takes_what_a_killed_host_had_not_started_yet(sandbox):
    script = """import os, sys
from sandbox.container import Blueprint, Container
from sandbox.engine import connect
from sandbox.limits import Limits
engine = connect(sys.argv[1])
engine.api.start = lambda name: print(flush=True) or sys.stdin.read() or os._exit(0)
Container(Blueprint(engine, sys.argv[2], Limits(), "unstarted"), 3600)
"""
    argv = [sys.executable, "-c", script, sandbox.engine.url, sandbox.image]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        host.stdout.readline()
        sandbox.sweep()
        assert containers(sandbox.engine, "unstarted")
    sandbox.sweep()
    assert containers(sandbox.engine, "unstarted") == []
