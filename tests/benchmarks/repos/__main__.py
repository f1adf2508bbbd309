"""Real tasks in words, done by Coldframe and by mini-swe-agent, and judged by the next release.

The coder and the examiner have the configured models. Each finished task is appended to a file, so
a run that was cut short goes on where it stopped.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from sqlmodel import select

from corpus.scorers.shared.suite import run_suite
from supervisor.candidates.create import create_candidate
from supervisor.candidates.score import score_candidate
from supervisor.cycles.plan import attempts_of, candidate_of
from supervisor.progress import Silent
from supervisor.settings import load_settings
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Examination
from supervisor.targets.evaluator import evaluator_for
from supervisor.targets.registry import add_target
from supervisor.targets.state import current_state
from tests.benchmarks.releases import as_target
from tests.benchmarks.repos import peer
from tests.benchmarks.repos.catalogue import tasks

RESULTS = Path(__file__).parents[1] / "results" / "repos.jsonl"


def measure(task, home, folder, peer_url):
    score = {"kind": "tests", "options": task.project["options"]}
    old = task.release(task.old)
    state = current_state(
        home, add_target(home, as_target(folder, old, task.id, task.project, score))
    )
    command = [Path(sys.prefix, "bin/coldframe"), "cycle", folder, "--task", task.text, "--json"]
    subprocess.run([*command, "--attempts", "3"], stdout=subprocess.DEVNULL, check=True)
    examination = home.first(select(Examination).where(Examination.target == state.target.name))
    with evaluator_for(home, state, Silent()) as evaluator:

        def weighed(version, candidate=None):
            """The verdict under the one examination, beside what the judge says."""
            if version == state.base:
                return {"verdict": None, "solved": False, "old_suite": True}
            if not candidate:
                links = {"origin": "The benchmark", "examination": examination.id}
                candidate = create_candidate(home, state.target.name, state.base, version, **links)
                score_candidate(home, evaluator, candidate)
            evidence = evidence_of(newest_scoring(home, candidate.id))
            tests = evidence.examined.tests if evidence.examined else []
            return {
                "verdict": evidence.verdict,
                "headline": evidence.reasons[0],
                "reproduced": any(one.failed_before and one.passes for one in tests),
                **judged(task, version, evaluator),
            }

        ours = candidate_of(home, examination.id)
        snapshot = ours and evidence_of(newest_scoring(home, ours.id)).snapshot
        sandbox, model = evaluator.visible.sandbox, examination.model
        theirs, spent = peer.solve(task.text, state, sandbox, peer_url, model)
        return {
            "id": task.id,
            "model": model,
            "coder_tokens": sum(one.tokens for one in attempts_of(home, examination.id)),
            "examiner_tokens": examination.tokens,
            "peer_tokens": spent["tokens"],
            "ours": weighed(home.blobs.get_snapshot(snapshot) if snapshot else state.base, ours),
            "peer": weighed(theirs),
            "real": weighed(state.base.changed(task.fixed.changes_from(old))),
            "half": weighed(state.base.changed(task.half_fixed.changes_from(old)))
            | {"solved": False},
        }


def judged(task, version, evaluator):
    """Solved: the judging tests pass, and so does all that passed before and is not outdated."""
    visible, folder = evaluator.visible, f"{task.project['tests']}/"
    failures = visible.scorer.observe(
        with_tests(version, visible.base, folder), evaluator.corpus.visible
    )
    holds = not any(f.case.pinned and f.case.id not in task.outdated for f in failures.failures)
    newer = with_tests(version, task.release(task.new), folder)
    outcomes = run_suite(visible.scorer.config, newer, visible.sandbox, only=task.judge).outcomes
    passes = all(name in outcomes and outcomes[name].word == "passed" for name in task.judge)
    return {"old_suite": holds, "solved": holds and passes}


def with_tests(version, other, folder):
    changes = other.changes_from(version)
    return version.changed(
        {path: file for path, file in changes.items() if path.startswith(folder)}
    )


def report(rows):
    def share(flags):
        flags = list(flags)
        return f"{sum(flags)} of {len(flags)}"

    coder, examiner, theirs = (
        sum(row[f"{who}_tokens"] for row in rows) for who in ("coder", "examiner", "peer")
    )
    sound = [row for row in rows if row["real"]["solved"]]  # elsewhere the judge cannot be trusted
    right = [*(row["real"] for row in rows), *(r["ours"] for r in sound if r["ours"]["solved"])]
    others = [*(row["half"] for row in rows), *(r[who] for r in sound for who in ("ours", "peer"))]
    wrong = [one for one in others if one["verdict"] and one["old_suite"] and not one["solved"]]
    figures = {
        "tasks solved": share(row["ours"]["solved"] for row in sound),
        "tasks solved by mini-swe-agent": share(row["peer"]["solved"] for row in sound),
        "the coder's tokens, against its": f"{coder / theirs:.2f} times",
        "with the examiner's": f"{(coder + examiner) / theirs:.2f} times",
        "a test fails before the real fix, and passes after": share(
            r["real"]["reproduced"] for r in rows
        ),
        "right changes called `improved`": share(one["verdict"] == "improved" for one in right),
        "wrong changes not called `improved`": share(one["verdict"] != "improved" for one in wrong),
    }
    print("\n".join(f"| {what} | {figure} |" for what, figure in figures.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-url", help="the server for mini-swe-agent; default: the coder's")
    parser.add_argument("--only", nargs="*", default=[""], help="parts of the tasks' ids")
    parser.add_argument("--results", type=Path, default=RESULTS, help="remove it to start anew")
    options = parser.parse_args()

    def rows():  # other runs, on other tasks, may add to it meanwhile
        options.results.touch()
        return [json.loads(line) for line in options.results.read_text().splitlines()]

    with tempfile.TemporaryDirectory(prefix="coldframe-repos-") as scratch:
        # No verdict here rests on the behaviour check.
        os.environ |= {"COLDFRAME_HOME": f"{scratch}/home", "COLDFRAME_BEHAVIOUR_CALLS": "0"}
        with closing(Home(load_settings())) as home:
            if not (url := options.peer_url or home.settings.base_url):
                sys.exit("Set COLDFRAME_BASE_URL to a server with a capable model.")
            for task in tasks():
                is_wanted = any(part in task.id for part in options.only)
                if is_wanted and all(row["id"] != task.id for row in rows()):
                    line = json.dumps(measure(task, home, Path(scratch, task.id), url))
                    with options.results.open("a") as results:
                        results.write(f"{line}\n")
    if done := rows():
        report(done)


if __name__ == "__main__":
    main()
