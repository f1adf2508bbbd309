"""Runs one program, and ends all that it started. A script, on the standard library alone.

A tether sends SIGTERM to one process group, once. These programs start commands and browsers in
sessions of their own, and may ignore the signal.
"""

import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 3


def remove(folder: Path) -> None:
    """Also what a command made read-only. It follows no link."""
    for parent, names, _ in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):
                if not path.is_symlink():
                    path.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)


def keep(argv: list[str], cwd: str, given: str, listens: bool, output: str, scratch: str) -> int:
    owner, asked = os.getppid(), list[int]()
    signal.signal(signal.SIGTERM, lambda number, _: asked.append(number))
    if sys.platform == "linux":  # orphans now become our children, where we can find them
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with open(output, "wb") as stream:
        child = subprocess.Popen(
            argv, cwd=cwd, stdin=subprocess.PIPE, stdout=stream, start_new_session=True, bufsize=0
        )
    threading.Thread(target=_feed, args=(child.stdin, given, listens), daemon=True).start()
    while child.poll() is None and not asked:
        time.sleep(0.02)
    _end(child)
    if os.getppid() != owner:  # Coldframe was killed, so nobody else will
        remove(Path(scratch))
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def _feed(pipe: IO[bytes], text: str, stay_open: bool) -> None:
    with suppress(OSError), open(pipe.fileno(), "wb", closefd=False) as buffered:
        buffered.write(text.encode(errors="replace"))
    if not stay_open:
        pipe.close()


def _end(child: subprocess.Popen[bytes]) -> None:
    for number in (signal.SIGTERM, signal.SIGKILL):
        with suppress(OSError):
            os.killpg(child.pid, number)
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
    child.wait()
    while orphans := _children():
        for pid in orphans:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _children() -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if int((path / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(path.name))
    return found


if __name__ == "__main__":
    os._exit(keep(**json.loads(Path(sys.argv[1]).read_bytes())))  # the feeder may be blocked
