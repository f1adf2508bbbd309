"""The real `coldframe` command, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("coldframe"))


def _execute(argv, env):
    return subprocess.Popen(
        argv,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


class Cli:
    """With `forks`, commands start at once. Without, they start as a person's do."""

    def __init__(self, command=COMMAND, forks=None):
        self._command, self._started = str(command), []
        self._launch = forks.start if forks else _execute

    def start(self, *arguments, **env):
        process = self._launch([self._command, *map(str, arguments)], os.environ | env)
        self._started.append(process)
        return process

    def start_until(self, event, *arguments, **env):
        """Fails with the command's own words if it ends, or stalls, before the event is set."""
        process, deadline = self.start(*arguments, **env), time.monotonic() + 120
        while not event.wait(0.05):
            if process.poll() is not None or time.monotonic() > deadline:
                process.kill()
                raise AssertionError("".join(process.communicate()))
        return process

    def run(self, *arguments, code=0, **env):
        process = self.start(*arguments, **env)
        out, err = process.communicate()
        assert "Traceback" not in err, err
        assert process.returncode == code, out + err
        return out, err

    def json(self, *arguments, **env):
        return json.loads(self.run(*arguments, "--json", **env)[0])

    def fails(self, *arguments, **env):
        """What it told the person."""
        return self.run(*arguments, code=1, **env)[1]

    def close(self):
        for process in self._started:
            if process.poll() is None:
                process.terminate()
                process.communicate()
