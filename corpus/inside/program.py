"""Run a command once for each input, inside a container that holds no expected output.

Reads {"build", "command", "timeout", "inputs"} from stdin; an input is the arguments and, last,
the standard input. Prints one JSON line an input: ["exited", code, stdout, stderr] or
["failed", words]. If the build fails, the only line is ["unloadable", words].
"""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading

from corpus.inside.worker import LONGEST_LINE, enter_project, line, tell_host


def run(command: str, given: list[str], seconds: float) -> bytes:
    # The limit is in blocks of 512 bytes. It keeps endless output from filling the disk.
    script = f'ulimit -S -f {LONGEST_LINE // 8}; {command} "$@"'
    with contextlib.ExitStack() as files:
        stdin, out, err = (files.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        stdin.write(given[-1].encode(errors="replace"))
        stdin.seek(0)
        argv = ["sh", "-c", script, "sh", *given[:-1]]
        process = subprocess.Popen(
            argv, stdin=stdin, stdout=out, stderr=err, start_new_session=True
        )
        waiter = threading.Thread(target=process.wait)  # `wait` with a timeout would poll
        waiter.start()
        waiter.join(seconds)
        code = process.returncode
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        if code is None:
            return line("failed", f"did not finish within {seconds:g} s")
        if out.tell() > LONGEST_LINE:
            return line("failed", "printed more than 1 MB")
        out.seek(0)
        err.seek(max(0, err.tell() - 300))
        return line(
            "exited", code, *(f.read().decode(errors="backslashreplace") for f in (out, err))
        )


def main() -> None:
    order = json.load(sys.stdin)
    enter_project()
    built = subprocess.run(order["build"], shell=True, capture_output=True)
    if built.returncode:
        said = (built.stdout + built.stderr).decode(errors="replace")[-900:]
        tell_host(line("unloadable", f"its build failed (exit code {built.returncode}): {said}"))
        return
    for given in order["inputs"]:
        tell_host(run(order["command"].strip(), given, order["timeout"]))


if __name__ == "__main__":
    main()
