"""Code that takes all it can, as an agent, a command or a candidate, on real containers."""

import json
import threading
import tracemalloc
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from quarantine.snapshot import File, Snapshot
from sandbox.limits import MIB, Limits
from sandbox.process import Job
from supervisor.progress import Silent
from supervisor.targets.evaluator import open_evaluator
from supervisor.targets.registry import add_target
from supervisor.targets.state import current_state
from tests.support.machine import processes_named, until
from tests.support.project import RIGHT, append, snapshot_of
from zencode.session import AgentSetup, Budget, Ending, Session
from zencode.workspace import Workspace

SMALL = Limits(cpus=0.5, memory=96 * MIB, processes=24, disk=8 * MIB, output=MIB)
GREED = {
    "loop": "while True: pass",
    "forks": "import os\nwhile True: os.fork() or os.execlp('sleep', 'sleep', '86423')",
    "memory": "held = []\nwhile True: held.append(b'x' * (1 << 22))",
    "output": "while True: print('x' * 9999, end='')",
    "disk": "file = open('/tmp/all', 'wb')\nwhile True: file.write(bytes(1 << 20))",
}
SIGNS = {
    "loop": ("time limit",),
    "forks": ("BlockingIOError",),
    "memory": ("exit code 137", "memory limit"),
    "output": ("output limit",),
    "disk": ("No space left",),
}


@pytest.fixture
def small(sandbox):
    with replace(sandbox, limits=SMALL).with_spares(keep=0) as warm:
        yield warm


@contextmanager
def answering(dashboard):
    """The dashboard is asked all along, and must answer each time."""
    codes, over = [], threading.Event()

    def ask():
        while not over.wait(0.5):
            codes.append(None)
            codes[-1] = dashboard.client.get("/").status_code

    (asker := threading.Thread(target=ask)).start()
    try:
        yield
    finally:
        over.set()
        asker.join()
    assert set(codes) == {200}


def as_agent(code, sandbox, seconds=120, start=None):
    said = []
    setup = AgentSetup(snapshot_of({"main.py": code}), sandbox, None, Budget(seconds=seconds))
    transcript = SimpleNamespace(record=lambda kind, text, **_: said.append(text))
    with Session(setup, Workspace(start or Snapshot({}), [], []), transcript, seed=1) as session:
        return session.send("Go."), " ".join(said)


def test_agents_and_commands_hit_their_caps_while_the_dashboard_answers(small, dashboard):
    with answering(dashboard):
        for name, code in GREED.items():
            seconds = 1 if name == "loop" else 120
            ending, said = as_agent(code, small, seconds)
            assert ending == (Ending.TIME if name == "loop" else Ending.CRASHED), name
            assert name == "loop" or any(sign in said for sign in SIGNS[name]), said

            workspace = Workspace(snapshot_of({"greed.py": code}), [], [])
            output = workspace.run("python3 greed.py", small, seconds)
            assert any(sign in output for sign in SIGNS[name]), output
            assert len(output) < 7000
    until(lambda: not processes_named("sleep 86423"), 30)


def test_candidates_hit_their_caps_while_the_dashboard_answers(home, project, dashboard):
    limits = "[sandbox]\nmemory_mb = 128\nprocesses = 24\ndisk_mb = 16\n"
    append(project / "coldframe.toml", f"batch_timeout = 8\n{limits}")
    state = current_state(home, add_target(home, project))
    with open_evaluator(home.settings, state, Silent(), None) as evaluator, answering(dashboard):
        for name, code in {**GREED, "modest": ""}.items():
            batch = evaluator.visible.observe(snapshot_of({"shout.py": f"{RIGHT}{code}\n"}))
            assert (bool(batch.broken), batch.passed) == ((True, 0) if code else (False, 12)), name
    until(lambda: not processes_named("sleep 86423"), 30)


def test_an_agent_that_never_reads_cannot_fill_the_hosts_memory(small):
    ask = json.dumps({"ask": "read", "path": "big"})
    code = f"import time; print({ask!r}, *[{ask!r}] * 999, sep='\\n', flush=True); time.sleep(600)"
    tracemalloc.start()
    try:
        ending, _ = as_agent(code, small, start=Snapshot({"big": File(b"x" * MIB)}))
        most = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert ending in (Ending.CRASHED, Ending.STEPS)
    assert most < 30 * MIB


@pytest.mark.parametrize(
    "code",
    [
        "import os\nfor _ in range(1500): os.mkdir('a'); os.chdir('a')",
        "import resource as r; r.prlimit(1, r.RLIMIT_AS, (1, 1)); open('a', 'w').truncate(7 << 20)",
    ],
    ids=["deep folders", "a limit on process 1"],
)
def test_what_upsets_the_reporter_is_no_fault_of_the_engine(sandbox, code):
    result = sandbox.run(Job(["python3", "-c", code], read_back=True))
    assert result.cap == "protocol" or result.code == 0  # newer Pythons walk without recursion


def test_files_that_do_not_fit_are_the_disk_limit(small):
    assert small.run(Job(["true"], {"big": (bytes(9 * MIB), False)})).cap == "disk"
