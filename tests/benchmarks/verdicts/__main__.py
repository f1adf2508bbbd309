"""Submit right and wrong changes to other people's projects, and count the verdicts.

Each result is appended to a file, so a run that was cut short goes on where it stopped.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from corpus.behaviour.changes import Side
from corpus.behaviour.outcome import differences
from corpus.behaviour.runner import Pace, Runner
from sandbox.process import Job
from supervisor.progress import Silent
from supervisor.settings import load_settings
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.targets.evaluator import open_sandbox
from supervisor.targets.registry import add_target
from supervisor.targets.state import current_state
from tests.benchmarks.verdicts.catalogue import HALVES, changes
from tests.support.project import write_files

RESULTS = Path(__file__).parents[1] / "results" / "verdicts.jsonl"
_APPLICABLE = ("improved", "fixed")


def measure(change, home, scratch):
    folder = change.target_in(scratch / change.id)
    edits = change.candidate.changes_from(change.base)
    proposal = write_files(scratch / f"{change.id}-new", {p: f.data for p, f in edits.items()})
    state = current_state(home, add_target(home, folder))
    with open_sandbox(home.settings, Silent(), state=state) as sandbox:
        passes, suite_seconds = run_suite(change, sandbox)
        is_old_fault = bool(change.bug and change.witness) and acts_as_its_base(change, sandbox)
    command = [Path(sys.prefix, "bin/coldframe"), "submit", folder, proposal, "--json"]
    began = time.perf_counter()
    answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    seconds = time.perf_counter() - began
    evidence = evidence_of(newest_scoring(home, answer["candidate"]["id"]))
    examples = evidence.behaviour.examples if evidence.behaviour else []
    if examples and change.bug:  # a fix differs from its base on purpose
        with open_sandbox(home.settings, Silent(), state=state) as sandbox:
            examples = unlike_the_release(examples, change, sandbox)
    return {
        **{key: getattr(change, key) for key in ("id", "half", "aim", "label", "how")},
        "suite_passes": passes,
        "acts_as_its_base": is_old_fault,
        "verdict": evidence.verdict,
        "shown": str(examples[0]) if examples else None,
        **(evidence.behaviour.model_dump(exclude={"examples"}) if evidence.behaviour else {}),
        "seconds": round(seconds, 1),
        "suite_seconds": round(suite_seconds, 1),
    }


def run_suite(change, sandbox):
    """What people do today. Starting the container is not counted."""
    script = 'echo && read -r _ && exec "$@" >/dev/null </dev/null'
    job = Job(["sh", "-c", script, "sh", *change.suite], change.candidate.files, 900)
    with sandbox.start(job) as process:
        process.read_line(1)
        began = time.perf_counter()
        process.write(b"\n")
        return process.finish().code == 0, time.perf_counter() - began


def acts_as_its_base(change, sandbox):
    """Whether a wrong fix only leaves a part of the bug, which shows as no difference."""
    jobs = (
        Job(["python3", "-c", change.witness], v.files) for v in (change.base, change.candidate)
    )
    return len({sandbox.run(job).stdout for job in jobs}) == 1


def unlike_the_release(examples, change, sandbox):
    calls, outcomes = [tuple(example.statements) for example in examples], []
    for version in (change.release, change.candidate):
        with closing(Runner(sandbox, version, Side(), ["/work/tests"])) as runner:
            outcomes.append(runner.run(calls, Pace(30, each=2, alone=True), seed=0))
    return [
        example
        for example, call, old, new in zip(examples, calls, *outcomes, strict=True)
        if any(differences(call, old, new, len(call) + 1))
    ]


def report(rows):
    print("| half | wrong | suite catches | refused | shown | missed | right | need an override |")
    print("|---|---|---|---|---|---|---|---|")
    for half in (*HALVES, "both"):
        own = [row for row in rows if half in (row["half"], "both")]
        wrong, right = ([r for r in own if r["label"] == label] for label in ("wrong", "right"))
        refused = sum(row["verdict"] not in _APPLICABLE for row in wrong)
        shown = sum(row["verdict"] in _APPLICABLE and bool(row["shown"]) for row in wrong)
        figures = (
            *(half, len(wrong), sum(not row["suite_passes"] for row in wrong), refused, shown),
            *(len(wrong) - refused - shown, len(right)),
            sum(row["verdict"] not in _APPLICABLE for row in right),
        )
        print(f"| {' | '.join(map(str, figures))} |")
    missed = [
        r for r in rows if r["label"] == "wrong" and r["verdict"] in _APPLICABLE and not r["shown"]
    ]
    for row in missed:
        print(f"Missed: {row['id']}{', which acts as its base does' * row['acts_as_its_base']}")
    shares = [row["seconds"] / (4 * row["suite_seconds"] + 10) for row in rows]
    print(
        f"\n`submit` took {median(shares):.2f} times (median) and at most {max(shares):.2f} "
        f"times the allowance of 4 suite runs and 10 s; {sum(s > 1 for s in shares)} went over it."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES)
    parser.add_argument("--only", default="", help="a part of the changes' ids")
    parser.add_argument("--results", type=Path, default=RESULTS, help="remove it to start anew")
    options = parser.parse_args()
    options.results.touch()
    rows = [json.loads(line) for line in options.results.read_text().splitlines()]
    wanted = [c for c in changes() if options.half in (None, c.half) and options.only in c.id]
    with tempfile.TemporaryDirectory(prefix="coldframe-verdicts-") as scratch:
        os.environ["COLDFRAME_HOME"] = f"{scratch}/home"
        with closing(Home(load_settings())) as home:
            for change in wanted:
                if all(row["id"] != change.id for row in rows):
                    rows.append(row := measure(change, home, Path(scratch)))
                    print(line := json.dumps(row, ensure_ascii=False), file=sys.stderr)
                    with options.results.open("a") as results:
                        results.write(f"{line}\n")
    report(rows)


if __name__ == "__main__":
    main()
