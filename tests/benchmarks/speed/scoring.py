"""Scoring quick cases, beside a plain Python loop over the same file.

The cases are JSON lines for a one-line function. The loop reads the file, calls the function and
compares. Ours goes from the file's bytes to the scores of both splits, each in its own container,
as `coldframe score` does; the sandbox is already open, so finding the engine and probing its limits
are not counted, and starting the two containers is. A second figure is for a cycle's sandbox, which
starts them ahead. Times are medians of runs taken in turns, with a second's rest before each.
Memory is the peak of a whole `coldframe score` process.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus.scorers.function import FunctionScorer
from supervisor.progress import Silent
from supervisor.settings import load_settings
from supervisor.store.tables.core import new_id
from supervisor.targets.evaluator import Evaluator, open_sandbox
from supervisor.targets.state import TargetState
from tests.benchmarks.speed.figure import Figure
from tests.support.cli import COMMAND
from tests.support.project import CONFIG, RIGHT, snapshot_of, write_files

FEW, MANY = 10_000, 100_000
# A child inherits its parent's peak, so a small process stands between.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def make_target(folder, count):
    texts = (f" the title of case {n} " for n in range(count))
    lines = (json.dumps({"input": text, "expected": text.strip().upper()}) for text in texts)
    files = {"coldframe.toml": CONFIG, "shout.py": RIGHT, "cases.jsonl": "\n".join(lines)}
    return write_files(folder / str(count), files)


def shout(text):
    return text.strip().upper()


def by_loop(project):
    with (project / "cases.jsonl").open() as lines:
        return sum(shout(case["input"]) == case["expected"] for case in map(json.loads, lines))


def by_coldframe(project, sandbox):
    cases = (project / "cases.jsonl").read_bytes()
    state = TargetState(CONFIG.encode(), cases, snapshot_of({"shout.py": RIGHT}))
    prepared = FunctionScorer(state.target.score, sandbox).prepare(state.base, state.corpus)
    score = Evaluator(state, prepared).base_score
    return score.visible.passed + score.hidden.passed


def seconds(count, work, *arguments):
    time.sleep(1)
    began = time.perf_counter()
    assert work(*arguments) == count
    return time.perf_counter() - began


def in_turns(project, sandbox):
    turns = [
        (seconds(FEW, by_coldframe, project, sandbox), seconds(FEW, by_loop, project))
        for _ in range(5)
    ]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def peak_megabytes(project):
    command = [sys.executable, "-c", PEAK, COMMAND, "score", project, "--json"]
    env = os.environ | {"COLDFRAME_HOME": str(project.parent / "home")}
    score, peak = subprocess.check_output(command, env=env, stderr=subprocess.DEVNULL).splitlines()
    assert sum(side["passed"] for side in json.loads(score).values()) == MANY
    return int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (make_target(Path(scratch), count) for count in (FEW, MANY))
        with open_sandbox(load_settings(), Silent()) as sandbox:
            ours, loop = in_turns(few, sandbox)
            large = statistics.median(seconds(MANY, by_coldframe, many, sandbox) for _ in range(3))
        with open_sandbox(load_settings(), Silent(), label=new_id()) as sandbox:
            ahead, beside = in_turns(few, sandbox)
        peak = peak_megabytes(many)
    return [
        Figure("scoring 10,000 cases", ours, "s", "a plain loop", loop, "excess", aim=1),
        Figure("the same within a cycle", ahead, "s", "a plain loop", beside, "excess", aim=1),
        Figure("scoring 100,000 cases", large, "s", "10,000 cases", ours, aim=10),
        Figure("peak memory for 100,000 cases", peak, "MB", judged="value", aim=300),
    ]
