"""A container whose process 1 waits for its one job."""

import os
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from docker import APIClient
from docker.errors import APIError, NotFound

from sandbox.channel import Channel, Closed, Garbled
from sandbox.engine import Engine
from sandbox.errors import EngineFault, engine_faults
from sandbox.limits import MIB, NOBODY, Limits, host_config

RUN_LABEL = "coldframe.run"
OWNER_LABEL = "coldframe.owner"
EXPIRY_LABEL = "coldframe.expires"
_DEATH_NOTICE_SECONDS = 5  # an engine may learn of a death later than we do
_KILLED = 137


@dataclass(frozen=True)
class Blueprint:
    """All that is fixed when a container is made."""

    engine: Engine
    image: str
    limits: Limits
    run: str


class Container:
    """It ends by itself when its host hangs up, and at the latest after `lifetime` seconds."""

    def __init__(self, blueprint: Blueprint, lifetime: float) -> None:
        self._api = api = blueprint.engine.api
        self._name = f"coldframe-{os.urandom(8).hex()}"
        self.expires = int(time.time() + lifetime)
        self._channel: Channel | None = None
        try:
            with engine_faults("starting a container"):
                api.create_container(
                    blueprint.image,
                    name=self._name,
                    entrypoint=["python3", "-I", "-S", "-c", inside_source("boot")],
                    command=[str(lifetime), str(blueprint.limits.open_files)],
                    user=f"{NOBODY}:{NOBODY}",
                    hostname="sandbox",
                    stdin_open=True,
                    stop_signal="SIGTERM",
                    stop_timeout=10,  # without it Podman kills at once
                    labels={
                        RUN_LABEL: blueprint.run,
                        EXPIRY_LABEL: str(self.expires),
                        OWNER_LABEL: f"{_machine()} {os.getpid()}",
                    },
                    host_config=api.create_host_config(**host_config(blueprint.limits)),
                    use_config_proxy=False,
                )
                # Attach first, or early output is lost.
                streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
                attached = api.attach_socket(self._name, streams)
                self._channel = Channel(attached, largest_frame=blueprint.limits.disk + MIB)
                api.start(self._name)
        except BaseException:
            self.remove()
            raise

    @property
    def channel(self) -> Channel:
        assert self._channel is not None
        return self._channel

    def answers(self, seconds: float) -> bool:
        """Whether process 1 is up, and waiting for its job."""
        deadline = time.monotonic() + seconds
        self.channel.send(b"p")
        with suppress(Closed, Garbled):
            while (left := deadline - time.monotonic()) > 0:
                if frame := self.channel.receive(left):
                    return frame[0] == b"p"
        return False

    def ran_out_of_memory(self) -> bool:
        """Ask once its stream has ended. Raises EngineFault."""
        deadline = time.monotonic() + _DEATH_NOTICE_SECONDS
        with engine_faults("running a container"):
            while (state := self._state())["Running"] and time.monotonic() < deadline:
                time.sleep(0.05)
            if state.get("OOMKilled"):
                return True
            if state["Running"] or state["ExitCode"] != _KILLED:
                return False
            # Podman may not set that flag. A kill that nobody asked of it was the kernel's.
            ended = int(datetime.fromisoformat(state["FinishedAt"]).timestamp())
            log = self._api.events(ended - 60, ended + 3, {"container": self._name}, decode=True)
            with closing(log):
                seen = {event.get("Action") for event in log}
        return bool(seen & {"die", "died"}) and not seen & {"kill", "stop", "remove", "destroy"}

    def remove(self) -> None:
        if self._channel:  # first, because Docker will not remove while output waits to be read
            self._channel.close()
        # If the engine is gone, so is the container, or a later sweep takes it.
        with suppress(EngineFault):
            remove_container(self._api, self._name)

    def _state(self) -> dict[str, Any]:
        return dict(self._api.inspect_container(self._name)["State"])


def is_abandoned(listed: dict[str, Any], now: float) -> bool:
    """Process 1 exits with 0 only when its host has hung up or its lifetime is over."""
    labels = listed["Labels"]
    if int(labels[EXPIRY_LABEL]) < now or listed["Status"].startswith("Exited (0)"):
        return True
    # One whose host was killed before starting it has no process 1 to notice.
    return listed["State"] != "running" and _is_dead(labels.get(OWNER_LABEL, ""))


def _is_dead(owner: str) -> bool:
    machine, _, pid = owner.rpartition(" ")
    if machine != _machine():
        return False
    try:
        os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


@cache
def _machine() -> str:
    """Names the place where a process id means what it means here."""
    namespace = Path("/proc/self/ns/pid")
    return f"{os.uname().nodename} {os.readlink(namespace) if namespace.exists() else ''}"


def remove_container(api: APIClient, name: str) -> None:
    with engine_faults("removing a container"):
        for last in (False, True):
            try:
                api.remove_container(name, v=True, force=True)
            except NotFound:
                pass
            except APIError:  # it was exiting, or being removed, at that moment
                if last:
                    raise
                time.sleep(0.5)
                continue
            return


@cache
def inside_source(name: str) -> str:
    return (Path(__file__).parent / "inside" / f"{name}.py").read_text(encoding="utf-8")
