"""Hidden gain on three prompts: Coldframe beside GEPA, with the configured two models.

Coldframe runs first, and GEPA gets as many scoring calls as that search made. Each version that
was screened is afterwards run in full, to see what screening saved and missed. A finished run is a
line of the results file, and is not run again.
"""

import argparse
import json
import os
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from corpus.scorers.shared.template import Template, as_text
from quarantine.snapshot import File
from sandbox.tether import inherited
from supervisor.api import run_cycle
from supervisor.models.choice import choose_model
from supervisor.models.pool import ModelPool
from supervisor.progress import Silent
from supervisor.settings import load_settings
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.targets.evaluator import VisibleEvaluator, evaluator_for
from supervisor.targets.state import read_state
from tests.benchmarks import PEERS, RESULTS
from tests.benchmarks.prompts.tasks import TASKS
from zencode.model import Prompt

ATTEMPTS = 5


@contextmanager
def opened(folder):
    with (
        closing(Home(load_settings())) as home,
        evaluator_for(home, read_state(home, folder), Silent()) as evaluator,
    ):
        yield home, evaluator


def by_coldframe(folder):
    screen, tried = VisibleEvaluator.screen, {}

    def noting(evaluator, snapshot, rival):
        screen(evaluator, snapshot, rival)
        tried.setdefault(snapshot.hash, (snapshot, rival, evaluator.first_run(snapshot)))

    with patch.object(VisibleEvaluator, "screen", noting):
        candidate = run_cycle(folder, attempts=ATTEMPTS, seed=1)
    with opened(folder) as (home, evaluator):
        kept = home.settings.results.iterdir()  # a line for each call of the search
        calls = sum(len(path.read_text().strip().splitlines()) for path in kept)
        visible = evaluator.visible
        screened = [
            {
                "dropped": bool(batch.dropped),
                "passed": visible.first_run(snapshot).passed,
                "rival": visible.first_run(rival).passed,
                "tokens": batch.usage.tokens,
                "saved": visible.first_run(snapshot).usage.tokens,
            }
            for snapshot, rival, batch in tried.values()
        ]
        pick = evaluator.state.base
        if candidate:
            pick = home.blobs.get_snapshot(evidence_of(newest_scoring(home, candidate.id)).snapshot)
        verdict = candidate and candidate.verdict
        return scored(evaluator, pick, visible.scorer.observe) | {
            "calls": calls,
            "verdict": verdict,
            "screened": screened,
        }


def by_gepa(folder, calls):
    with opened(folder) as (home, evaluator), ModelPool(home.settings, Silent()) as models:
        base, scorer, cases = (
            evaluator.state.base,
            evaluator.visible.scorer,
            evaluator.corpus.visible,
        )
        improver, made = models.open(choose_model(home.settings)), 0
        data = [
            {"place": place, "input": case.args[0], "answer": as_text(case.expected)}
            for place, case in enumerate(cases)
        ]
        order = {"prompt": base.files["prompt.txt"].data.decode(), "cases": data, "calls": calls}
        argv = [PEERS, Path(__file__).with_name("gepa_side.py"), json.dumps(order)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(argv, env=inherited(), text=True, **pipes) as peer:
            while "pick" not in (request := json.loads(peer.stdout.readline())):
                if "reflect" in request:
                    prompt = Prompt([{"role": "user", "content": request["reflect"]}])
                    answer = improver.reply(prompt, lambda: False).text
                else:
                    answer = judged(scorer, request["score"], [cases[n] for n in request["cases"]])
                    made += len(answer)
                print(json.dumps(answer), file=peer.stdin, flush=True)
            print("null", file=peer.stdin, flush=True)
        pick = base.changed({"prompt.txt": File(as_system(request["pick"]).encode())})
        # GEPA is not told that a blanket answer earns nothing, so its hits all count.
        return scored(evaluator, pick, scorer._run) | {"calls": made}


def as_system(prompt):
    """GEPA's prompt is the system message, whatever stands in braces."""
    return prompt.replace("{input}", "<input>")


def judged(scorer, prompt, cases):
    messages = [Template(as_system(prompt)).messages(case.args) for case in cases]
    replies, _ = scorer._ask(cases, messages)
    return [
        {"said": said.text, "passed": scorer._judge(case, said, scorer.labels).passed}
        for case, said in zip(cases, replies, strict=True)
    ]


def scored(evaluator, pick, run):
    scorer, hidden = evaluator.visible.scorer, evaluator.corpus.hidden
    before, after = (run(one, hidden) for one in (evaluator.state.base, pick))
    return {
        "scoring_model": scorer.choice.name,
        "before": before.passed,
        "after": after.passed,
        "hidden": len(hidden),
        "tokens_a_call": round(after.usage.tokens / len(hidden)),
    }


def report(rows):
    for row in rows:
        print(
            "| {task} | {tool} | {before} to {after} of {hidden} | {calls} calls "
            "| {tokens_a_call} tokens a call |".format(**row)
        )
    for tool in {row["tool"]: None for row in rows}:
        gains = [100 * (r["after"] - r["before"]) / r["hidden"] for r in rows if r["tool"] == tool]
        print(f"{tool} gains {fmean(gains):.1f} points in the mean.")
    for row in (row for row in rows if row.get("screened")):
        tried = row["screened"]
        spent, saved = (sum(one[key] for one in tried) for key in ("tokens", "saved"))
        kept = max(one["rival" if one["dropped"] else "passed"] for one in tried)
        print(
            f"Screening on {row['task']} dropped {sum(one['dropped'] for one in tried)} of "
            f"{len(tried)} versions, and took {spent:,} of {spent + saved:,} tokens. The best that "
            f"it kept passes {kept}, and the best of all {max(one['passed'] for one in tried)}."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="+", default=[task.name for task in TASKS])
    parser.add_argument("--tools", nargs="+", default=["coldframe", "gepa"])
    parser.add_argument("--results", type=Path, default=RESULTS / "prompts.jsonl")
    asked = parser.parse_args()

    def rows():  # other runs, on other tasks, may add to it meanwhile
        asked.results.touch()
        return [json.loads(line) for line in asked.results.read_text().splitlines()]

    for task in (task for task in TASKS if task.name in asked.tasks):
        for tool in asked.tools:
            done = {row["tool"]: row for row in rows() if row["task"] == task.name}
            if tool in done:
                continue
            if tool == "gepa" and "coldframe" not in done:
                parser.error(f"Run Coldframe on {task.name} first: it sets GEPA's budget.")
            with tempfile.TemporaryDirectory(prefix="coldframe-prompts-") as scratch:
                os.environ["COLDFRAME_HOME"] = f"{scratch}/home"
                folder = task.write(Path(scratch, task.name))
                if tool == "gepa":
                    found = by_gepa(folder, done["coldframe"]["calls"])
                else:
                    found = by_coldframe(folder)
            with asked.results.open("a") as results:
                results.write(json.dumps({"task": task.name, "tool": tool} | found) + "\n")
    report(rows())


if __name__ == "__main__":
    main()
