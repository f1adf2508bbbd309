"""One command in one container, from its creation to its removal."""

import json
import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, Self

from docker import APIClient
from docker.errors import APIError, NotFound

from sandbox.channel import Channel, Closed
from sandbox.engine import Engine
from sandbox.errors import EngineFault, Stopped, engine_faults
from sandbox.limits import MIB, NOBODY, Limits, host_config

RUN_LABEL = "coldframe.run"
EXPIRY_LABEL = "coldframe.expires"
POLL_SECONDS = 0.05
_GRACE_SECONDS = 30
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")

Files = Mapping[str, tuple[bytes, bool]]
"""Content and executable bit, by path below /work."""

Cap = Literal["time", "output", "memory", "disk"]


@dataclass(frozen=True)
class Job:
    argv: Sequence[str]
    files: Files = field(default_factory=dict)
    seconds: float = 60
    read_back: bool = False


@dataclass(frozen=True)
class Result:
    """Everything here was written inside the container, paths included: trust none of it."""

    code: int | None  # None when a cap ended the command
    cap: Cap | None
    stdout: bytes
    stderr: bytes
    changes: Mapping[str, tuple[bytes, bool] | None]  # None: deleted, or no regular file now

    @property
    def ending(self) -> str:
        return f"stopped at the {self.cap} limit" if self.cap else f"exit code {self.code}"

    def tail(self, characters: int) -> str:
        """The end of both streams as text without colours, saying so when the start is cut."""
        text = _COLOUR.sub("", (self.stdout + self.stderr).decode(errors="replace"))
        cut = len(text) - characters
        return f"[{cut} characters cut]\n{text[cut:]}" if cut > 0 else text


class Process:
    """A running command. Leaving the `with` block removes its container.

    Waiting raises Stopped when asked to stop, and EngineFault when the engine fails: a dead
    sandbox never looks like a failed command.
    """

    def __init__(
        self,
        engine: Engine,
        image: str,
        job: Job,
        *,
        limits: Limits,
        run: str,
        should_stop: Callable[[], bool],
    ) -> None:
        self._api = engine.api
        self._limits = limits
        self._should_stop = should_stop
        self._stdout, self._stderr = bytearray(), bytearray()
        self._changes: dict[str, tuple[bytes, bool] | None] = {}
        self._output_left, self._disk_left = limits.output, limits.disk + MIB
        self._ended: tuple[int | None, Cap | None] | None = None
        self._name = f"coldframe-{os.urandom(8).hex()}"
        self._channel: Channel | None = None
        try:
            self._start(image, job, run)
        except BaseException:
            self.close()
            raise
        self._deadline = time.monotonic() + job.seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def write(self, data: bytes) -> None:
        assert self._channel is not None
        self._channel.send(b"i", data)

    def read_line(self, longest: int) -> bytes | None:
        """The next line of stdout; None once the command has ended or the line is too long."""
        while (end := self._stdout.find(b"\n", 0, longest + 1)) < 0:
            if len(self._stdout) > longest:
                self._ended = (None, "output")
            if self._ended:
                return None
            self._advance()
        line = bytes(self._stdout[:end])
        del self._stdout[: end + 1]
        return line

    def finish(self) -> Result:
        """End the input and wait for the command."""
        assert self._channel is not None
        self._channel.send(b"c")
        while not self._ended:
            self._advance()
        code, cap = self._ended
        changes = {} if cap else self._changes
        return Result(code, cap, bytes(self._stdout), bytes(self._stderr), changes)

    def close(self) -> None:
        if self._channel:  # first, because Docker will not remove while output waits to be read
            self._channel.close()
        # If the engine is gone, so is the container, or a later sweep takes it.
        with suppress(EngineFault):
            remove_container(self._api, self._name)

    def _start(self, image: str, job: Job, run: str) -> None:
        lifetime = job.seconds + _GRACE_SECONDS
        with engine_faults("starting a container"):
            self._api.create_container(
                image,
                name=self._name,
                entrypoint=["python3", "-I", "-S", "-c", inside_source("boot")],
                command=[],
                user=f"{NOBODY}:{NOBODY}",
                hostname="sandbox",
                stdin_open=True,
                stop_signal="SIGKILL",
                labels={RUN_LABEL: run, EXPIRY_LABEL: str(int(time.time() + lifetime))},
                host_config=self._api.create_host_config(**host_config(self._limits)),
                use_config_proxy=False,
            )
            # Attach first, or early output is lost.
            streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
            attached = self._api.attach_socket(self._name, streams)
            self._channel = Channel(attached, largest_frame=self._limits.disk + MIB)
            self._api.start(self._name)
        for path, (data, executable) in job.files.items():
            flag = b"x" if executable else b"-"
            self._channel.send(b"f", flag + os.fsencode(path) + b"\0" + data)
        read_back = self._limits.disk if job.read_back else 0
        order = {"argv": list(job.argv), "lifetime": lifetime, "read_back": read_back}
        self._channel.send(b"j", json.dumps(order).encode())

    def _advance(self) -> None:
        assert self._channel is not None
        if self._should_stop():
            raise Stopped
        if time.monotonic() > self._deadline:
            self._ended = (None, "time")
            return
        try:
            if frame := self._channel.receive(POLL_SECONDS):
                self._accept(*frame)
        except Closed:
            self._explain_silence(self._channel.complaint.decode(errors="replace").strip())

    def _accept(self, kind: bytes, payload: bytes) -> None:
        if kind in b"oe":
            (self._stdout if kind == b"o" else self._stderr).extend(payload[: self._output_left])
            self._output_left -= len(payload)
            if self._output_left < 0:
                self._ended = (None, "output")
        elif kind == b"f":
            path, _, data = payload[1:].partition(b"\0")
            self._changes[os.fsdecode(path)] = (data, payload[:1] == b"x")
            self._disk_left -= len(payload)
            if self._disk_left < 0:
                self._ended = (None, "disk")
        elif kind == b"d":
            self._changes[os.fsdecode(payload)] = None
        else:
            ending = json.loads(payload)
            self._ended = (ending["code"], None) if ending["fits"] else (None, "disk")

    def _explain_silence(self, complaint: str) -> None:
        """Only running out of memory is the command's doing; the rest is the engine's."""
        with engine_faults("running a container"):
            out_of_memory = self._api.inspect_container(self._name)["State"].get("OOMKilled")
        if not out_of_memory:
            raise EngineFault(f"A container ended before its command did. {complaint}".strip())
        self._ended = (None, "memory")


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
