"""One contract, which Docker and Podman must both keep."""

import os
import socket
import threading
from dataclasses import replace

import pytest
from docker.types import Ulimit

from sandbox import container
from sandbox.errors import EngineFault, NotContained, Stopped
from sandbox.limits import MIB, Limits, host_config
from sandbox.process import Job
from tests.support.machine import containers, processes_named, until


@pytest.fixture(params=["podman", "docker"])
def box(request):
    made = replace(request.getfixturevalue(request.param), label=os.urandom(6).hex())
    assert made.engine.name.lower() == request.param
    yield made
    assert containers(made.engine, made.label) == []


def sh(box, script, **job):
    return box.run(Job(["sh", "-c", script], **job))


def python(box, code):
    return box.run(Job(["python3", "-c", code]))


def test_output_and_exit_code(box):
    result = sh(box, "echo out; echo err >&2; exit 7")
    assert (result.stdout, result.stderr, result.code, result.cap) == (b"out\n", b"err\n", 7, None)


def test_a_signal_and_a_missing_program_have_the_shells_codes(box):
    assert sh(box, "kill -9 $$").code == 137
    assert box.run(Job(["no-such-program"])).code == 127


def test_large_binary_input_comes_back_whole(box):
    data = os.urandom(12 * MIB)
    assert box.run(Job(["cat"]), data).stdout == data


def test_input_that_nobody_reads_is_no_fault(box):
    assert box.run(Job(["true"]), bytes(4 * MIB)).code == 0


def test_a_conversation_goes_line_by_line(box):
    with box.start(Job(["cat"])) as cat:
        for word in (b"one", b"two"):
            cat.write(word + b"\n")
            assert cat.read_line(10) == word
        cat.write(b"x" * 11)
        assert cat.read_line(10) is None
        assert cat.finish().cap == "output"


def test_files_go_in_and_only_changed_regular_files_come_back(box):
    files = {"d/run": (b"#!/bin/sh\necho ran", True), "old": (b"", False), "é": (b"\xff", False)}
    script = "d/run >new; rm old; ln -s /etc/passwd link; ln -s /etc etc; mkfifo pipe; chmod +x é"
    changes = sh(box, script, files=files, read_back=True).changes
    assert changes == {"new": (b"ran\n", False), "old": None, "é": (b"\xff", True)}


def test_files_are_read_back_only_after_every_process_has_ended(box):
    script = "setsid sh -c 'while :; do echo x >>a; echo x >>b; done' & sleep 0.2"
    changes = sh(box, script, read_back=True).changes
    assert len(changes["a"][0]) - len(changes["b"][0]) in (0, 2)


def test_nothing_survives_from_one_command_to_the_next(box):
    sh(box, "touch /tmp/mark /work/mark /dev/shm/mark")
    assert sh(box, "ls /tmp/mark /work/mark /dev/shm/mark").stdout == b""


@pytest.mark.slow
def test_a_timeout_leaves_nothing_running(box):
    result = sh(box, "trap '' TERM; setsid sleep 86421 & echo begun; sleep 86421", seconds=2)
    assert (result.code, result.cap, result.stdout) == (None, "time", b"begun\n")
    until(lambda: not processes_named("sleep 86421"), 10)


def test_stopping_removes_the_container(box):
    stop = threading.Event()
    with replace(box, should_stop=stop.is_set).start(Job(["sleep", "600"])) as sleeper:
        stop.set()
        with pytest.raises(Stopped):
            sleeper.finish()


def test_a_container_that_vanishes_is_a_fault_and_no_result(box):
    with box.start(Job(["sh", "-c", "echo up; sleep 600"])) as sleeper:
        sleeper.read_line(10)
        box.sweep()
        with pytest.raises(EngineFault):
            sleeper.finish()


@pytest.mark.parametrize("verb", ["kill", "stop"])
def test_a_container_that_the_engine_ends_is_a_fault_and_no_result(box, verb):
    with box.start(Job(["sh", "-c", "echo up; sleep 600"])) as sleeper:
        sleeper.read_line(10)
        getattr(box.engine.api, verb)(*containers(box.engine, box.label))
        with pytest.raises(EngineFault):
            sleeper.finish()


def test_there_is_no_network(box):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        connect = f"create_connection(('127.0.0.1', {port}))"
        result = python(box, f"from socket import *; print(if_nameindex()); {connect}")
    assert b"ConnectionRefusedError" in result.stderr
    assert b"'lo'" in result.stdout
    assert b"eth" not in result.stdout


def test_the_root_is_read_only_and_there_are_no_privileges(box):
    script = "id -u; grep -E 'Cap(Eff|Bnd)|NoNewPrivs' /proc/self/status; touch /x; ulimit -n"
    result = sh(box, script)
    none = "0" * 16
    expected = f"65534 CapEff: {none} CapBnd: {none} NoNewPrivs: 1 1024"
    assert result.stdout.decode().split() == expected.split()
    assert b"Read-only file system" in result.stderr


def test_the_environment_is_the_allowlist(box):
    names = {line.partition(b"=")[0] for line in box.run(Job(["env"])).stdout.splitlines()}
    assert names == {
        b"PATH",
        b"HOME",
        b"LANG",
        b"PYTHONDONTWRITEBYTECODE",
        b"PYTHONHASHSEED",
        b"PYTHONPATH",
    }


def test_a_command_cannot_reach_the_process_that_reports_on_it(box):
    script = "for s in KILL INT TERM ALRM STOP; do kill -$s 1; done; echo x >/proc/1/fd/1; exit 3"
    result = sh(box, script)
    assert result.code == 3
    assert b"Permission denied" in result.stderr


def test_memory_is_capped(box):
    small = replace(box, limits=Limits(memory=96 * MIB))
    result = python(small, "data = b'x' * (300 << 20); print('fits')")
    assert result.stdout == b""
    assert result.code == 137 or result.cap == "memory"


def test_files_that_leave_process_1_no_memory_are_the_memory_limit(box):
    tight = replace(box, limits=Limits(memory=48 * MIB))
    assert sh(tight, "cat /dev/zero >all", read_back=True).cap == "memory"


def test_processes_are_capped(box):
    code = "import os, time\nfor n in range(500): print(n, flush=True); os.fork() or time.sleep(99)"
    result = python(replace(box, limits=Limits(processes=20)), code)
    assert int(result.stdout.split()[-1]) < 20
    assert b"BlockingIOError" in result.stderr


def test_cpu_is_capped(box):
    script = "cd /sys/fs/cgroup; cat cpu.max cpu/cpu.cfs_quota_us"
    assert sh(replace(box, limits=Limits(cpus=0.5)), script).stdout.split()[0] == b"50000"


def test_disk_is_capped_everywhere(box):
    small = replace(box, limits=Limits(disk=4 * MIB))
    script = "for d in /work /tmp /var/tmp /dev/shm; do head -c 20M /dev/zero >$d/f; done"
    assert sh(small, script).stderr.count(b"No space left") == 4
    assert sh(small, "truncate -s 1T sparse", read_back=True).cap == "disk"


def test_output_is_capped(box):
    result = replace(box, limits=Limits(output=MIB)).run(Job(["yes"]))
    assert (result.cap, len(result.stdout)) == ("output", MIB)


def test_the_probe_passes(box):
    assert box.verify() is None


def test_open_files_and_core_dumps_are_limited_where_the_engine_ignores_that(box, monkeypatch):
    """As rootless Podman 4 does."""
    lax = [Ulimit(name=name, soft=4096, hard=4096) for name in ("nofile", "nproc", "core")]
    monkeypatch.setattr(container, "host_config", lambda one: host_config(one) | {"ulimits": lax})
    box.verify()
    assert box.run(Job(["bash", "-c", "ulimit -Hn; ulimit -Hc"])).stdout == b"1024\n0\n"


def test_the_probe_notices_dropped_limits(box, monkeypatch):
    dropped = ("mem_limit", "memswap_limit", "cpu_quota", "cap_drop", "security_opt", "read_only")

    def careless(limits):
        kept = {key: value for key, value in host_config(limits).items() if key not in dropped}
        return kept | {"pids_limit": 2000}

    monkeypatch.setattr(container, "host_config", careless)
    with pytest.raises(NotContained) as raised:
        box.verify()
    for words in ("memory", "CPU", "capabilities", "privileges", "root is writable", "processes"):
        assert words in str(raised.value)
