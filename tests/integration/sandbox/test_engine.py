import subprocess
import sys
from pathlib import Path

import pytest

from sandbox import engine as engines
from sandbox.engine import find_engine, usual_sockets
from sandbox.errors import NoImage
from sandbox.image import prepare_image
from tests.support.machine import processes_named, until


@pytest.mark.parametrize(
    "place",
    [
        ".docker/run/docker.sock",
        ".colima/default/docker.sock",
        ".local/share/containers/podman/machine/qemu/podman.sock",
    ],
)
def test_desktop_engines_are_found(place, sandbox, tmp_path, monkeypatch):
    home = tmp_path.parent / f"h{len(place)}"  # a socket's path is short
    (home / place).parent.mkdir(parents=True)
    (home / place).symlink_to(sandbox.engine.url.removeprefix("unix://"))
    monkeypatch.setenv("HOME", str(home))
    ours = [path for path in usual_sockets() if path.is_relative_to(home)]
    assert ours == [home / place]
    monkeypatch.setattr(engines, "usual_sockets", lambda: [ours[0].resolve()])
    with find_engine() as found:
        assert found.url == sandbox.engine.url


def test_podman_is_started_when_needed_and_stopped_afterwards(podman, monkeypatch):
    monkeypatch.setattr(engines, "usual_sockets", list)
    with find_engine() as found:
        assert found.name == "Podman"
        assert processes_named(found.url)
    until(lambda: not processes_named(found.url), 10)


def test_a_helper_dies_with_a_parent_that_is_killed(tmp_path):
    code = (
        "import pathlib, time; from sandbox.tether import *\n"
        f"log = pathlib.Path('{tmp_path}/log')\n"
        "helper = Tethered(['sleep', str(86400 + 22)], env=inherited(), log=log)\n"
        "time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code]) as parent:
        until(lambda: processes_named("sleep 86422"))
        parent.kill()
    until(lambda: not processes_named("sleep 86422"), 10)


def test_a_missing_image_is_named(sandbox):
    with pytest.raises(NoImage, match=r"localhost/absent:1 \(pulling is turned off\)"):
        prepare_image(sandbox.engine, "localhost/absent:1", pull=False, cache=Path(), say=print)
