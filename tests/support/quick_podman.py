"""A private Podman that spends less CPU time on each container, with every limit still in force.

It keeps its state in memory, and reads the images of the machine's own Podman. It compiles the
usual seccomp filter for the native architecture only, and starts no second `podman` to tidy up
after a container, since removing the container does that.
"""

import json
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from sandbox.engine import connect
from sandbox.tether import Tethered, inherited
from tests.support.machine import memory_folder, until

_SECCOMP = Path("/usr/share/containers/seccomp.json")
_CONMON = """#!/bin/sh
for word; do
    case $word in --exit-command*) break ;; esac
    [ -n "$begun" ] || {{ begun=1; set --; }}
    set -- "$@" "$word"
done
exec {conmon} "$@"
"""
_CONTAINERS = """[containers]
seccomp_profile = "{folder}/seccomp.json"
[engine]
conmon_path = ["{folder}/conmon"]
conmon_env_vars = ["GOGC=off", "GOMAXPROCS=1"]
tmp_dir = "{folder}/tmp"
lock_type = "file"
events_logger = "file"
cgroup_manager = "cgroupfs"
runtime = "runc"
"""
_STORAGE = """[storage]
driver = "overlay"
graphroot = "{folder}/root"
runroot = "{folder}/run"
[storage.options]
additionalimagestores = ["{images}"]
[storage.options.overlay]
skip_mount_home = "true"
"""


def can_be_quicker(about):
    """`about` is what the machine's own Podman says of itself."""
    return (
        about["Driver"] == "overlay"
        and not about.get("Rootless")
        and all([memory_folder(), _SECCOMP.exists(), shutil.which("conmon"), shutil.which("runc")])
    )


def _view(about, folder):
    """The machine's images under locks of its own. Two Podmans that share those can deadlock."""
    store, view = Path(about["DockerRootDir"]), folder / "images"
    for name in ("overlay-layers", "overlay-images"):
        with suppress(shutil.Error):  # a container's file has gone meanwhile
            shutil.copytree(store / name, view / name)
    (view / "overlay").symlink_to(store / "overlay")
    return view


@contextmanager
def quick_podman(about):
    with tempfile.TemporaryDirectory(prefix="podman-", dir=memory_folder()) as name:
        folder, url = Path(name), f"unix://{name}/podman.sock"
        profile = json.loads(_SECCOMP.read_text())
        profile.pop("archMap", None)
        files = {
            "seccomp.json": json.dumps(profile),
            "conmon": _CONMON.format(conmon=shutil.which("conmon")),
            "containers.conf": _CONTAINERS.format(folder=folder),
            "storage.conf": _STORAGE.format(folder=folder, images=_view(about, folder)),
        }
        for file, text in files.items():
            (folder / file).write_text(text)
        (folder / "conmon").chmod(0o755)
        env = inherited() | {
            "CONTAINERS_CONF": f"{folder}/containers.conf",
            "CONTAINERS_STORAGE_CONF": f"{folder}/storage.conf",
            "GOGC": "800",
            "GOMAXPROCS": "1",
        }
        argv = ["podman", "system", "service", "--time=0", url]
        service = Tethered(argv, env=env, log=folder / "log")
        try:
            until(lambda: service.exit_code is not None or (folder / "podman.sock").exists())
            assert service.exit_code is None, service.last_words()
            with until(lambda: connect(url)) as engine:
                yield engine
        finally:
            service.close()
            remove_all = ["podman", "rm", "--all", "--force", "--time=0"]
            subprocess.run(remove_all, env=env, cwd=folder, stdout=subprocess.DEVNULL)
