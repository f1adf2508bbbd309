"""One command in one container, from its creation to its removal."""

import marshal
import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from sandbox.channel import Closed, Garbled
from sandbox.container import EXPIRY_LABEL as EXPIRY_LABEL
from sandbox.container import RUN_LABEL as RUN_LABEL
from sandbox.container import Blueprint, Container
from sandbox.container import inside_source as inside_source
from sandbox.container import remove_container as remove_container
from sandbox.engine import Engine
from sandbox.errors import EngineFault, Stopped
from sandbox.limits import MIB, Limits
from sandbox.spares import Spares

POLL_SECONDS = 0.05
_GRACE_SECONDS = 30
_MOST_CHANGES = 100_000  # an empty file takes no disk, but it does take the host's memory
_EXIT = re.compile(rb'{"code": (\d{1,3}), "fits": (true|false)}')
_COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[mK]")

Files = Mapping[str, tuple[bytes, bool]]
"""Content and executable bit, by path below /work."""

Cap = Literal["time", "output", "memory", "disk", "protocol"]
"""`protocol`: the command upset process 1, or what came back was no valid frame."""


@dataclass(frozen=True)
class Job:
    argv: Sequence[str]
    files: Files = field(default_factory=dict)
    seconds: float = 60
    read_back: bool = False
    timed: bool = False  # no spare is started, and no used container removed, while it runs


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
        if self.cap == "protocol":
            return "stopped for a garbled report from its container"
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
        spares: Spares | None = None,
        env: Mapping[str, str] = {},
    ) -> None:
        self._should_stop, self._spares = should_stop, spares
        self._stdout, self._stderr, self._has_input = bytearray(), bytearray(), True
        self._changes: dict[str, tuple[bytes, bool] | None] = {}
        self._output_left, self._disk_left = limits.output, limits.disk + MIB
        self._ended: tuple[int | None, Cap | None] | None = None
        blueprint, lifetime = Blueprint(engine, image, limits, run), job.seconds + _GRACE_SECONDS
        self._container = (
            spares.take(blueprint, lifetime, timed=job.timed)
            if spares
            else Container(blueprint, lifetime)
        )
        self._channel = self._container.channel
        try:
            self._send_job(job, env, lifetime, limits.disk if job.read_back else 0)
        except BaseException:
            self.close()
            raise
        self._deadline = self._last_deadline = time.monotonic() + job.seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def allow(self, seconds: float) -> None:
        """Set the time limit to `seconds` from now, but never beyond the job's own."""
        self._deadline = min(time.monotonic() + seconds, self._last_deadline)

    def write(self, data: bytes) -> None:
        """Waits for earlier input to go, so that a command cannot pile it up on the host."""
        while self._channel.unsent > MIB and not self._ended:
            self._advance()
        if not self._ended:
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

    def end_input(self) -> None:
        if self._has_input:
            self._channel.send(b"c")
        self._has_input = False

    def finish(self) -> Result:
        """End the input and wait for the command."""
        self.end_input()
        while not self._ended:
            self._advance()
        code, cap = self._ended
        changes = {} if cap else self._changes
        return Result(code, cap, bytes(self._stdout), bytes(self._stderr), changes)

    def close(self) -> None:
        if not self._spares:
            self._container.remove()
            return
        if not self._ended or self._ended[1]:
            self._channel.close()  # which ends process 1, and the command if it still runs
        self._spares.give_back(self._container)

    def _send_job(self, job: Job, env: Mapping[str, str], lifetime: float, read_back: int) -> None:
        for path, (data, executable) in job.files.items():
            flag = b"x" if executable else b"-"
            self._channel.send(b"f", flag + os.fsencode(path) + b"\0" + data)
        order = {"argv": [*map(str, job.argv)], "lifetime": lifetime, "read_back": read_back}
        order["env"] = dict(env)
        self._channel.send(b"j", marshal.dumps(order, 2))  # a format that every Python 3 reads

    def _advance(self) -> None:
        if self._should_stop():
            raise Stopped
        if time.monotonic() > self._deadline:
            self._ended = (None, "time")
            return
        try:
            if frame := self._channel.receive(POLL_SECONDS):
                self._accept(*frame)
        except Garbled:
            self._ended = (None, "protocol")
        except Closed:
            self._explain_silence(self._channel.complaint.decode(errors="replace").strip())

    def _accept(self, kind: bytes, payload: bytes) -> None:
        if kind in b"oe":
            (self._stdout if kind == b"o" else self._stderr).extend(payload[: self._output_left])
            self._output_left -= len(payload)
            if self._output_left < 0:
                self._ended = (None, "output")
        elif kind in b"fd":
            path, _, data = payload[1:].partition(b"\0") if kind == b"f" else (payload, b"", b"")
            self._changes[os.fsdecode(path)] = (data, payload[:1] == b"x") if kind == b"f" else None
            self._disk_left -= len(payload)
            if self._disk_left < 0 or len(self._changes) > _MOST_CHANGES:
                self._ended = (None, "disk")
        elif kind == b"x" and (ending := _EXIT.fullmatch(payload)):
            self._ended = (int(ending[1]), None) if ending[2] == b"true" else (None, "disk")
        else:
            raise Garbled

    def _explain_silence(self, complaint: str) -> None:
        """Only running out of memory is the command's doing; the rest is the engine's."""
        if not self._container.ran_out_of_memory():
            raise EngineFault(f"A container ended before its command did. {complaint}".strip())
        self._ended = (None, "memory")
