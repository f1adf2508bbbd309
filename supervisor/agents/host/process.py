"""Another maker's program on the host: its environment, its output, and its end."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sandbox.errors import Stopped
from sandbox.tether import Tethered, inherited
from supervisor.agents.host import reaper
from supervisor.errors import AgentError
from supervisor.models.redact import without_keys
from supervisor.progress import Progress

Event = dict[str, Any]

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS")
_KEYS = ("_KEY", "_TOKEN")


class GaveUp(Exception):
    """The work ran and failed. The text says why, for `Delivery.failure`."""


class Clock:
    def __init__(self, seconds: float, progress: Progress) -> None:
        self._seconds, self._progress = seconds, progress
        self._deadline = time.monotonic() + seconds

    def wait(self) -> None:
        """For a moment. Raises Stopped, or GaveUp when the time is over."""
        if self._progress.should_stop():
            raise Stopped
        if time.monotonic() > self._deadline:
            raise GaveUp(f"It ran out of time after {self._seconds:g} seconds.")
        time.sleep(0.05)


class HostProgram(Tethered):
    """Runs in `scratch`/work, and reads `given`. If it `listens`, its input stays open."""

    def __init__(
        self,
        argv: Sequence[str],
        scratch: Path,
        env: Mapping[str, str],
        given: str = "",
        *,
        listens: bool = False,
    ) -> None:
        own = Path(tempfile.mkdtemp(prefix="program-", dir=scratch))
        self._output = own / "output"
        self._output.touch()
        self._keys = [value.strip() for name, value in env.items() if name.endswith(_KEYS)]
        paths = {"cwd": scratch / "work", "output": self._output, "scratch": scratch}
        plan = {"argv": argv, "given": given, "listens": listens, **paths}
        (own / "plan").write_text(json.dumps(plan, default=str))
        super().__init__(
            [sys.executable, "-I", "-S", reaper.__file__, str(own / "plan")],
            env={**env, "TMPDIR": str(scratch / "tmp")},
            log=own / "errors",
        )

    def events(self, clock: Clock) -> Iterator[Event]:
        """Each line of its output that is a JSON object, until it exits. Raises as `clock` does."""
        rest = b""
        with self._output.open("rb") as stream:
            while True:
                ended = self.exit_code is not None  # asked first, or its last lines could be lost
                *lines, rest = (rest + stream.read() + b"\n" * ended).split(b"\n")
                yield from filter(None, map(self._event, lines))
                if ended:
                    return
                clock.wait()

    def how_it_ended(self) -> str:
        words = without_keys(self.last_words(), self._keys)
        return f"exit code {self.exit_code}: {words or 'no message'}"

    def _event(self, line: bytes) -> Event | None:
        with suppress(ValueError):
            if isinstance(event := json.loads(without_keys(line.decode(), self._keys)), dict):
                return event
        return None


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Private, with `work` and `tmp` in it. The name is short, since sockets are made there."""
    folder = Path(tempfile.mkdtemp(prefix="coldframe-")).resolve()
    try:
        (folder / "work").mkdir()
        (folder / "tmp").mkdir()
        yield folder
    finally:
        reaper.remove(folder)


def environment(*names: str, prefixes: tuple[str, ...] = ()) -> dict[str, str]:
    """What any program needs to reach the network, and the variables that are named."""
    usual = (*_PROXIES, *map(str.lower, _PROXIES), *_CERTIFICATES)
    return {
        **inherited(*usual, *names, prefixes=prefixes),
        "PATH": _path(),
        # These programs run git outside their sandbox, and files named HEAD and config would
        # make the copy a repository whose configuration names commands.
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "safe.bareRepository",
        "GIT_CONFIG_VALUE_0": "explicit",
    }


def find_program(name: str, remedy: str) -> str:
    if path := shutil.which(name, path=_path()):
        return path
    raise AgentError(f"There is no `{name}` on the PATH.", remedy)


def ask(argv: Sequence[str], env: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    """A question that the program answers at once, from its own files."""
    try:
        return subprocess.run(
            argv,
            env=env,
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise AgentError(f"{argv[0]} does not run: {error}", "Install it again.") from error


def _path() -> str:
    """Without relative entries, which would find programs in the copy."""
    return os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
