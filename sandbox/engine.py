"""Find a Docker or Podman engine that answers."""

import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import docker
from docker.constants import MINIMUM_DOCKER_API_VERSION
from docker.errors import DockerException

from sandbox.errors import NoEngine
from sandbox.tether import Tethered, inherited

_PING_SECONDS = 5
_NAMED_PING_SECONDS = 30  # no other engine would be tried, so a busy one is waited for
_API_SECONDS = 600  # importing or pulling an image is one long request
_SERVICE_START_SECONDS = 30


@dataclass
class Engine:
    api: docker.APIClient
    name: str
    version: str
    url: str
    _cleanup: ExitStack = field(default_factory=ExitStack, repr=False)

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.api.close()
        self._cleanup.close()


def find_engine(docker_host: str | None = None) -> Engine:
    """The engine at `docker_host`; else one on a usual socket; else Podman, started now.

    Raises NoEngine. There is no fallback to the host.
    """
    if docker_host:
        return _named_engine(docker_host)
    sockets = [path for path in usual_sockets() if os.path.exists(path)]
    for path in sockets:
        if engine := connect(f"unix://{path}"):
            return engine
    if shutil.which("podman") and sys.platform == "linux":
        return start_podman()
    raise _nothing_answers(sockets)


def connect(url: str, seconds: int = _PING_SECONDS) -> Engine | None:
    try:
        with docker.APIClient(url, version=MINIMUM_DOCKER_API_VERSION) as probe:
            name, version, api_version = _identify(probe, seconds)
        api = docker.APIClient(url, version=api_version, timeout=_API_SECONDS)
    except (DockerException, OSError):
        return None
    return Engine(api, name, version, url)


def _identify(api: docker.APIClient, seconds: int) -> tuple[str, str, str]:
    """From a ping's headers if they tell, because Podman takes half a second over /version."""
    api.timeout = seconds
    ping = api.get(f"{api.base_url}/_ping", timeout=seconds)
    server = re.match(r"(Libpod|Docker)/(\S+)", ping.headers.get("Server", ""))
    if ping.ok and server and (api_version := ping.headers.get("Api-Version")):
        return "Podman" if server[1] == "Libpod" else "Docker", server[2], api_version
    about = api.version(api_version=False)
    parts = " ".join(part["Name"] for part in about.get("Components", []))
    return "Podman" if "Podman" in parts else "Docker", about["Version"], about["ApiVersion"]


def usual_sockets() -> Iterator[Path]:
    home = Path.home()
    yield Path("/var/run/docker.sock")
    if runtime := os.environ.get("XDG_RUNTIME_DIR"):
        yield Path(runtime, "docker.sock")
        yield Path(runtime, "podman/podman.sock")
    yield Path("/run/podman/podman.sock")
    for pattern in (
        ".docker/run/docker.sock",
        ".docker/desktop/docker.sock",
        ".colima/*/docker.sock",
        ".config/colima/*/docker.sock",
        ".orbstack/run/docker.sock",
        ".rd/docker.sock",
        ".local/share/containers/podman/machine/podman.sock",
        ".local/share/containers/podman/machine/*/podman.sock",
    ):
        yield from sorted(home.glob(pattern))
    yield from sorted(Path(tempfile.gettempdir()).glob("podman/*-api.sock"))


def start_podman() -> Engine:
    """Start Podman's API service on a private socket; it ends with the Engine."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="coldframe-")))
        url = f"unix://{folder}/podman.sock"
        # crun refuses hybrid cgroups.
        hybrid = not Path("/sys/fs/cgroup/cgroup.controllers").exists()
        runtime = ["--runtime", "runc"] if hybrid and shutil.which("runc") else []
        service = Tethered(
            ["podman", *runtime, "system", "service", "--time=0", url],
            env=inherited("DBUS_SESSION_BUS_ADDRESS", prefixes=("XDG_", "CONTAINERS_")),
            log=folder / "podman.log",
        )
        cleanup.callback(service.close)
        deadline = time.monotonic() + _SERVICE_START_SECONDS
        while service.exit_code is None and time.monotonic() < deadline:
            if (folder / "podman.sock").exists() and (engine := connect(url)):
                engine._cleanup = cleanup.pop_all()
                return engine
            time.sleep(0.005)
        raise NoEngine(
            f"Podman is installed, but its API service did not start: {service.last_words()}",
            "Run `podman info` and fix what it reports.",
        )


def _named_engine(url: str) -> Engine:
    if not url.startswith(("unix://", "tcp://")):
        raise NoEngine(
            f"DOCKER_HOST is {url}, but only unix:// and plain tcp:// are supported.",
            "Forward the engine's socket (ssh -L) and name that, or unset DOCKER_HOST.",
        )
    if engine := connect(url, _NAMED_PING_SECONDS):
        return engine
    raise NoEngine(
        f"No container engine answers at {url} (DOCKER_HOST).",
        "Start Docker or Podman there, or unset DOCKER_HOST to let Coldframe look for one.",
    )


def _nothing_answers(sockets: list[Path]) -> NoEngine:
    for path in sockets:
        if not os.access(path, os.R_OK | os.W_OK):
            return NoEngine(
                f"There is a container engine at {path}, but you may not use it.",
                "Run `sudo usermod -aG docker $USER` and log in again, or install Podman.",
            )
    message = "No container engine answers, and Coldframe runs nothing outside a container."
    if sys.platform == "darwin":
        return NoEngine(message, "Start Docker Desktop or Colima, or run `podman machine start`.")
    sudo = "" if os.geteuid() == 0 else "sudo "
    return NoEngine(message, f"Start Docker, or run `{sudo}apt-get install -y podman runc`.")
