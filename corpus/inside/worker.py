"""A child process that runs the target's code and reports in JSON lines. It may hang or die.

Every script in this folder can import this one. Standard library only.
"""

from __future__ import annotations

import contextlib
import json
import os
import select
import signal
import sys
import time
from typing import Callable

LONGEST_LINE = 1 << 20
PATHS = os.environ.pop("PROJECT_PYTHONPATH", "/work/src:/work").split(":")

Report = Callable[[bytes], None]


class Lost(Exception):
    """The worker hung or died, and is gone."""


def line(*parts: object) -> bytes:
    return json.dumps(parts).encode()


def tell_host(result: bytes) -> None:
    sys.stdout.buffer.write(result + b"\n")


def enter_project() -> None:
    """The scripts start outside it, so that a project's json.py cannot replace their import."""
    os.chdir("/work")
    sys.path[:] = [*PATHS, *filter(None, sys.path)]
    os.environ["PYTHONPATH"] = ":".join(PATHS)


class Worker:
    def __init__(self, work: Callable[[Report], None], log: str = os.devnull) -> None:
        self.pipe, theirs = os.pipe()
        self.buffer = bytearray()
        sys.stdout.flush()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                self.serve(work, theirs, log)
            finally:
                os._exit(0)
        os.close(theirs)

    @staticmethod
    def serve(work: Callable[[Report], None], pipe: int, log: str) -> None:
        os.setpgid(0, 0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)
        os.dup2(1, 2)
        worker, pid = os.getpid(), os.getpid  # a test may patch the latter
        with open(pipe, "wb") as results:

            def report(result: bytes) -> None:
                if pid() != worker:  # the code forked
                    os._exit(0)
                results.write(result + b"\n")
                results.flush()

            work(report)

    def next_line(self, seconds: float) -> bytes:
        """Raises Lost."""
        deadline = time.monotonic() + seconds
        while (end := self.buffer.find(b"\n")) < 0:
            if not select.select([self.pipe], [], [], max(0, deadline - time.monotonic()))[0]:
                self.kill()
                raise Lost(f"did not finish within {seconds:g} s")
            data = os.read(self.pipe, 65536)
            if not data or len(self.buffer) > LONGEST_LINE:
                raise Lost(f"crashed the interpreter (exit code {self.kill()})")
            self.buffer += data
        result = bytes(self.buffer[:end])
        del self.buffer[: end + 1]
        return result

    def kill(self) -> int:
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(ProcessLookupError):
                kill(self.pid, signal.SIGKILL)
        os.close(self.pipe)
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
