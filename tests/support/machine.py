"""What the tests need from the machine: two engines, a browser and PostgreSQL."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from sandbox.engine import connect, usual_sockets
from sandbox.process import RUN_LABEL
from sandbox.tether import Tethered


def missing(what):
    """In CI nothing is skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


def headless_shell():
    """Chromium without its windows, which takes a third of the CPU time."""
    return shutil.which("chromium-headless-shell")


def memory_folder():
    """One with room, from which programs may run. Syncing a file there costs nothing."""
    with suppress(OSError):
        disk = os.statvfs(folder := "/dev/shm")
        if disk.f_bavail * disk.f_frsize > 2 << 30 and not disk.f_flag & os.ST_NOEXEC:
            return folder
    return None


@contextmanager
def docker_engine():
    """As root, a private daemon that leaves the host's network alone; else the user's Docker."""
    path = f"{os.environ['PATH']}:/usr/sbin:/sbin"
    if os.geteuid() != 0 or not (dockerd := shutil.which("dockerd", path=path)):
        engines = filter(None, (connect(f"unix://{socket}") for socket in usual_sockets()))
        with next((e for e in engines if e.name == "Docker"), None) or missing("Docker") as engine:
            yield engine
        return
    with tempfile.TemporaryDirectory(prefix="dockerd-", ignore_cleanup_errors=True) as folder:
        url = f"unix://{folder}/docker.sock"
        off = ["--bridge=none", "--iptables=false", "--ip6tables=false", "--ip-forward=false"]
        own = [
            f"--data-root={folder}/data",
            f"--exec-root={folder}/exec",
            f"--pidfile={folder}/pid",
        ]
        argv = [dockerd, *off, "--ip-masq=false", *own, "-H", url]
        daemon = Tethered(argv, env={"PATH": path}, log=Path(folder, "log"))
        try:
            until(lambda: daemon.exit_code is not None or Path(folder, "docker.sock").exists())
            with until(
                lambda: connect(url) or (daemon.exit_code and missing(daemon.last_words()))
            ) as engine:
                yield engine
        finally:
            daemon.close()


@contextmanager
def postgres_server():
    """A private one on a socket. Gives the URL of its database `postgres`."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    programs = Path(found[-1] or missing("PostgreSQL")).parent
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            argv = [programs / program, "-D", "data", *arguments]
            subprocess.run(argv, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "-l", "log", "-o", f"-k {folder} -c listen_addresses= -c fsync=off", "start")
        try:
            yield f"postgresql://postgres@/postgres?host={folder}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def containers(engine, label):
    return engine.api.containers(all=True, filters={"label": f"{RUN_LABEL}={label}"})


def processes_named(text):
    """The command lines on this host that hold `text`; a container's processes are among them."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found.append(path.read_bytes().replace(b"\0", b" ").decode(errors="replace"))
        except OSError:
            continue
    return [line for line in found if text in line]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value
