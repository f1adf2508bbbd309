"""A trusted helper on the host, such as an engine's API service, that cannot outlive us."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

# The watcher's pipe closes however this process ends, `kill -9` included.
_WATCH = 'exec 3<&0; (read _ <&3; kill 0) & exec "$@" </dev/null 3<&-'
_GRACE_SECONDS = 10


class Tethered:
    """A child in a process group of its own, with its output in a log file."""

    def __init__(self, argv: Sequence[str], *, env: Mapping[str, str], log: Path) -> None:
        self.log = log
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("wb") as output:
            self._child = subprocess.Popen(
                ["/bin/sh", "-c", _WATCH, "tether", *argv],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                env=dict(env),
                cwd=log.parent,  # Podman drops a file named "oom" wherever it was started
                start_new_session=True,
            )

    @property
    def exit_code(self) -> int | None:
        return self._child.poll()

    def last_words(self, lines: int = 3) -> str:
        text = self.log.read_text(errors="replace")
        return " | ".join(text.strip().splitlines()[-lines:])[-600:]

    def close(self) -> None:
        assert self._child.stdin is not None
        self._child.stdin.close()
        try:
            self._child.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()


def inherited(*names: str, prefixes: tuple[str, ...] = ()) -> dict[str, str]:
    """The few variables that a helper needs, so that it never sees our keys."""
    wanted = {"PATH", "HOME", "USER", "LOGNAME", "LANG", "TMPDIR", *names}
    return {k: v for k, v in os.environ.items() if k in wanted or k.startswith(prefixes)}
