"""Runs an adapter against its real CLI: no network but loopback, an empty environment and home.

The adapter and the scripted model share a process, which is this module run in new namespaces.
"""

import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from quarantine.snapshot import Snapshot
from sandbox.errors import Stopped
from supervisor.agents.agent import Delivery, Order
from supervisor.agents.host.reaper import remove
from supervisor.errors import AgentError
from supervisor.progress import Silent
from supervisor.settings import Settings
from tests.support.paths import ROOT
from tests.support.project import snapshot_of
from tests.support.vendor_server import serve

TOOLS = Path(sys.prefix, "tools")
PORT = 8099  # free, since the namespace is new
URL = f"http://127.0.0.1:{PORT}"

# The second user namespace makes it an ordinary user, as Chromium's sandbox demands.
_ISOLATE = 'ip link set lo up && exec unshare --map-user=1000 --map-group=1000 env -i "$@"'


@dataclass
class Outcome:
    delivery: Delivery | None
    error: str
    heard: str  # all that the model was sent


class Offline:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cf-"))  # pytest's are too long for a socket
        self.home, self.tmp = self.folder / "home", self.folder / "tmp"
        self.home.mkdir()
        self.tmp.mkdir()
        node = Path(shutil.which("node") or "/usr/bin/node").parent
        self.env = {
            "HOME": self.home,
            "TMPDIR": self.tmp,
            "PATH": f"{TOOLS}/bin:/usr/bin:/bin:{node}",
            "COLDFRAME_HOME": self.home / "coldframe",
        }
        self.process = None

    def start(self, agent, order, script):
        files = order.files and dict(order.files.files)
        plan = (agent, replace(order, files=None), files, json.dumps(script))
        (self.folder / "plan").write_bytes(pickle.dumps(plan))
        variables = [f"{name}={value}" for name, value in self.env.items()]
        inner = [sys.executable, "-c", f"from {__name__} import main; main()", self.folder]
        self.process = subprocess.Popen(
            ["unshare", "--map-root-user", "--net", "sh", "-c", _ISOLATE, "sh", *variables, *inner],
            env={"PATH": "/usr/bin:/bin:/usr/sbin:/sbin"},
            cwd=ROOT,
        )

    def finish(self):
        assert self.process.wait() == 0
        delivery, files, error, heard = pickle.loads((self.folder / "outcome").read_bytes())
        return Outcome(
            delivery and replace(delivery, files=files and Snapshot(files)), error, heard
        )

    def run(self, agent, order, script):
        self.start(agent, order, script)
        return self.finish()

    def stop(self):
        (self.folder / "stop").touch()

    def processes(self):
        """The command lines of all that is still alive in this run's folder."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if (process / "cwd").readlink().is_relative_to(self.folder):
                    found.append((process / "cmdline").read_text().replace("\0", " "))
            except OSError:
                continue
        return found

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        remove(self.folder)


def main():
    folder = Path(sys.argv[1])
    agent, order, files, script = pickle.loads((folder / "plan").read_bytes())
    heard, progress = serve(json.loads(script), PORT, folder / "asked"), Silent()
    progress.should_stop = (folder / "stop").exists
    delivery, error = None, ""
    try:
        delivery = agent(Settings()).work(replace(order, files=files and Snapshot(files)), progress)
    except AgentError as fault:
        error = f"{fault} {fault.remedy}"
    except Stopped:
        error = "stopped"
    files = delivery and delivery.files and dict(delivery.files.files)
    outcome = (delivery and replace(delivery, files=None), files, error, "\n".join(heard))
    (folder / "outcome").write_bytes(pickle.dumps(outcome))


SOURCE = snapshot_of({"shout.py": "old\n", "notes.txt": "notes\n"})
ORDER = Order("t1", "Mend shout", "Make it loud.", SOURCE, ["*.py"], seconds=120)
