"""Run commands on a project whose modules each end by calling the recorder, and print its notes.

Reads {"commands", "source", "tests", "modules", "patience", "seconds"} from stdin. Prints
["process"] before the lines of each process; recorder.py describes those.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from corpus.inside.worker import enter_project, line, tell_host

FOLDER, WATCH = Path("/tmp/calls"), Path("/tmp/coldframe_watch.py")
LOADER = """import sys, types
for name, source in {modules!r}:
    if name not in sys.modules:
        sys.modules[name] = types.ModuleType(name)
        exec(source, vars(sys.modules[name]))
watch = sys.modules[name].RECORDER.watch
"""
FOOTER = "__import__('sys').path.append('/tmp'); __import__('{}').watch(globals(), {})\n"
MAIN = re.compile(rb"""(?m)^(?=if __name__ == ["']__main__)""")


def add_footer(path: Path, is_test: bool) -> None:
    footer, data = FOOTER.format(WATCH.stem, is_test).encode(), path.read_bytes()
    path.write_bytes(MAIN.sub(footer, data, count=1) + b"\n" + footer)


def run(command: str, patience: float, deadline: float) -> None:
    """Until it ends, or has made no call for `patience` seconds: a test may hang on the base."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command, shell=True, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
    size, noted = 0, time.monotonic()
    while time.monotonic() < min(deadline, noted + patience):
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
            break
        if size != (size := sum(file.stat().st_size for file in FOLDER.iterdir())):
            noted = time.monotonic()
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def main() -> None:
    order = json.load(sys.stdin)
    deadline = time.monotonic() + order["seconds"]
    enter_project()
    FOLDER.mkdir()
    WATCH.write_text(LOADER.format(modules=order["modules"]), encoding="utf-8")
    for path in (*order["source"], *order["tests"]):
        add_footer(Path(path), path in order["tests"])
    os.environ["PYTEST_ADDOPTS"] = "--maxfail=0 --assert=plain --tb=no"
    for command in order["commands"]:
        run(command, order["patience"], deadline)
    for file in sorted(FOLDER.iterdir(), key=lambda file: int(file.name)):
        tell_host(line("process"))
        tell_host(file.read_bytes())


if __name__ == "__main__":
    main()
