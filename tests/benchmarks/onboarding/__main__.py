"""Run `coldframe init` on other people's projects, and compare each test with a plain run.

Each result is appended to a file, so a run that was cut short goes on where it stopped.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from supervisor.progress import Silent
from supervisor.settings import load_settings
from supervisor.store.home import Home
from supervisor.targets.evaluator import open_sandbox
from supervisor.targets.registry import find_or_add_target
from supervisor.targets.state import current_state
from tests.benchmarks.onboarding import plain
from tests.benchmarks.onboarding.projects import OPENED
from tests.benchmarks.onboarding.unopened import UNOPENED

RESULTS = Path(__file__).parents[1] / "results" / "onboarding.jsonl"
SETS = {"opened": OPENED, "unopened": UNOPENED}
_BUILDING = re.compile("Fetching|Adding to the image|Installing|Compiling")


def measure(project, home, scratch, timed):
    folder = plain.checkout(project, scratch / project.name)
    theirs = plain.run(project, afresh=timed)
    first, seconds = init(folder)
    row = {"name": project.name, "language": project.language, "init_seconds": seconds}
    if first.returncode:
        return row | {"ready": False, "agrees": False, "said": first.stderr[-1500:]}
    state = current_state(home, find_or_add_target(home, str(folder)))
    with open_sandbox(home.settings, Silent(), state=state) as sandbox:
        runs = [run_suite(state, sandbox) for _ in range(1 + timed)]
    ours = comparable(project, runs[0][0])
    differences = differing(comparable(project, theirs.outcomes), ours)
    return row | {
        "ready": True,
        "agrees": not differences,
        "tests": len(theirs.outcomes),
        "differing": len(differences),
        "examples": differences[:8],
        "reused": not _BUILDING.search(init(folder)[0].stderr),
        "seconds": runs[-1][1],
        "plain_seconds": theirs.seconds,
    }


def init(folder):
    command, began = [Path(sys.prefix, "bin/coldframe"), "init", folder, "--json"], time.monotonic()
    done = subprocess.run(command, capture_output=True, text=True)
    return done, round(time.monotonic() - began, 1)


def run_suite(state, sandbox):
    """With the tests that `init` left out. The time includes the container's start and removal."""
    score = state.target.score
    config = score if score.traits.cases == "suite" else ScoreConfig(kind="tests")
    target = state.target.model_copy(update={"score": config.model_copy(update={"leave_out": []})})
    scorer, began = config.scorer.for_target(target, sandbox, Snapshot({})), time.perf_counter()
    run = scorer.run_once(state.base)
    words = {n: "failed" if one.is_failure else one.word for n, one in run.outcomes.items()}
    return words, round(time.perf_counter() - began, 2)


def comparable(project, outcomes):
    """Each side has its own ids. Of tests that then share one, the worst result counts."""
    rules = {
        "python": [],
        "node": [(r" \(\d+\)$", ""), ("::", " > ")],
        "go": [(r"^.*?::", "")],
        "rust": [(r"^Doc-tests \S+::(\S+) - (?:(.+) )?\(line.*", r"\1::\2 (example)"),
                 (r"::(crate)? \(example\)", ":: (example)"), (r" \(\d+\)$", "")],
    }[project.language]  # fmt: skip
    found = {}
    for name, outcome in outcomes.items():
        for pattern, replacement in rules:
            name = re.sub(pattern, replacement, name)
        found[name] = max(outcome, found.get(name, outcome), key=plain.MILDEST_FIRST.index)
    return found


def differing(theirs, ours):
    """A parameter such as the time gives another id in each run, so such rows go by their order."""
    shared = theirs.keys() & ours.keys()

    def by_place(outcomes):
        places, found = Counter(), {}
        for name, outcome in outcomes.items():
            if name not in shared and "[" in name:
                places[function := name.partition("[")[0]] += 1
                name = f"{function}[row {places[function]}]"
            found[name] = outcome
        return found

    theirs, ours = by_place(theirs), by_place(ours)
    names = (name for name in theirs | ours if theirs.get(name) != ours.get(name))
    return [f"{name}: {theirs.get(name)} plainly, {ours.get(name)} here" for name in names]


def report(rows):
    for name, projects in SETS.items():
        own = [rows[one.name] for one in projects if one.name in rows]
        ready = [row for row in own if row["ready"]]
        sums = Counter(key for row in ready for key in ("agrees", "reused") if row[key])
        quick = sum(row["seconds"] <= 1.3 * row["plain_seconds"] + 2 for row in ready)
        print(
            f"\n{name}: {sums['agrees']} of {len(own)} agree. Of {len(ready)} that are ready, "
            f"{sums['reused']} reuse their image, and {quick} run within 1.3 times plus 2 s."
        )
        for row in own:
            times = f"{row.get('seconds')} s beside {row.get('plain_seconds')} s"
            words = f"{row['differing']} of {row['tests']} differ, {times}" if row["ready"] else ""
            print(f"  {row['name']}: init {row['init_seconds']} s, {words or 'not ready'}")
            for line in row.get("examples") or row.get("said", "").splitlines()[-12:]:
                print(f"      {line[:200]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="of projects or sets; default: all")
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--untimed", action="store_true", help="take plain runs from the cache")
    options = parser.parse_args()
    lines = options.results.read_text().splitlines() if options.results.exists() else []
    rows = {row["name"]: row for row in map(json.loads, lines)}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["COLDFRAME_HOME"] = f"{scratch}/home"
        with closing(Home(load_settings())) as home:
            for name, project in ((name, one) for name, every in SETS.items() for one in every):
                is_wanted = not options.names or {name, project.name} & set(options.names)
                if is_wanted and project.name not in rows:
                    rows[project.name] = measure(project, home, Path(scratch), not options.untimed)
                    with options.results.open("a") as file:
                        print(json.dumps(rows[project.name]), file=file)
    report(rows)


if __name__ == "__main__":
    main()
