"""Read a reply with a version of the action parser, which runs only in a container."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from operators.actions import Action, validate
from operators.errors import Unreadable
from sandbox.process import Files, Job, Process
from sandbox.sandbox import Sandbox

_READ_REPLY = Path(__file__).parent / "inside" / "read_reply.py"
_SECONDS = 15  # to load, and again to read
_LONGEST_WAIT = 1800  # for the reply


@dataclass(frozen=True)
class ContainedParser:
    files: Files
    sandbox: Sandbox

    def __call__(self, reply: str) -> Action:
        """Raises Unreadable."""
        with ExitStack() as cleanup:
            return _read(self._load(cleanup), reply)

    @contextmanager
    def started(self) -> Iterator[Callable[[str], Action]]:
        """A parser for one reply, which is loaded in its container while the model thinks."""
        began = time.monotonic()
        with ExitStack() as cleanup, ThreadPoolExecutor(1) as thread:
            loaded = thread.submit(self._load, cleanup)

            def parse(reply: str) -> Action:
                is_stale = time.monotonic() - began > _LONGEST_WAIT
                return self(reply) if is_stale else _read(loaded.result(), reply)

            yield parse

    def _load(self, cleanup: ExitStack) -> Process:
        argv = ["python3", "-c", _READ_REPLY.read_text()]
        job = Job(argv, self.files, _LONGEST_WAIT + 2 * _SECONDS)
        process = cleanup.enter_context(self.sandbox.start(job))
        process.allow(_SECONDS)
        process.read_line(0)
        return process


def _read(process: Process, reply: str) -> Action:
    process.allow(_SECONDS)
    process.write(reply.encode(errors="replace"))
    result = process.finish()
    if result.code != 0:
        raise Unreadable(result.tail(200).strip() or f"the parser ended with {result.ending}")
    return validate(result.stdout)
