"""Run mini-swe-agent on a task, with its commands in one container of Coldframe's sandbox."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from quarantine.paths import write_fault
from quarantine.snapshot import File
from sandbox.limits import MIB
from sandbox.process import Job

PYTHON = Path(sys.prefix, "peers/bin/python")
_SHELL = """import json, subprocess, sys
for line in sys.stdin:
    argv = ["timeout", "60", "bash", "-c", json.loads(line)["command"]]
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, stdout=-1, stderr=-2)
    output = done.stdout[:100_000].decode(errors="replace")
    print(json.dumps({"output": output, "returncode": done.returncode}), flush=True)
"""


def solve(text, state, sandbox, url, model):
    """Its version of the editable files, and what it spent."""
    job = Job(["python3", "-I", "-c", _SHELL], state.base.files, 4 * 3600, read_back=True)
    argv = [PYTHON, "-I", Path(__file__).with_name("mini_side.py"), url, model, text]
    with (
        tempfile.TemporaryDirectory() as home,
        sandbox.start(job) as shell,
        subprocess.Popen(argv, stdin=-1, stdout=-1, env={"HOME": home}, cwd=home) as agent,
    ):
        while "command" in (said := json.loads(line := agent.stdout.readline())):
            shell.write(line)
            agent.stdin.write(shell.read_line(MIB) + b"\n")
            agent.stdin.flush()
        changes = shell.finish().changes
    kept = {
        path: file and File(*file)
        for path, file in changes.items()
        if not write_fault(path, state.rules.editable, state.rules.withheld)
        and not state.base.ignores(path)
    }
    return state.base.changed(kept), said
