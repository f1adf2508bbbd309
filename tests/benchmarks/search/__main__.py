"""Hidden gain for one budget of tokens: Coldframe beside its peers, on the configured model.

Each finished run is a line of the results file, and is not run again.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product
from pathlib import Path

from sandbox.tether import inherited
from supervisor.cli.terminal import command
from supervisor.models.choice import choose_model, configured_endpoint
from supervisor.models.endpoint import Endpoint
from supervisor.models.local.serving import serving
from supervisor.models.pool import ModelPool
from supervisor.progress import Silent
from supervisor.targets.evaluator import open_evaluator
from supervisor.targets.state import read_state
from tests.benchmarks import PEERS, RESULTS
from tests.benchmarks.search.meter import Account, metering
from tests.benchmarks.search.summary import TOOLS, tables
from tests.benchmarks.search.targets import PROBLEMS


def call(argv, folder, **env):
    done = subprocess.run(argv, cwd=folder, env=inherited("PYTHONPATH") | env, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{argv[:4]} failed:\n{done.stderr.decode()[-2000:]}")
    return done.stdout


def by_coldframe(folder, url, account, model):
    """The real command. Its verdict has the one hidden score."""
    flags = ["--tokens", str(account.budget), "--seed", str(account.seed), "--model", model]
    said = call(
        [sys.executable, "-m", "supervisor", "cycle", "target", *flags, "--json"],
        folder,
        COLDFRAME_HOME=str(folder / "home"),
        COLDFRAME_BASE_URL=f"{url}/v1",
        COLDFRAME_IMAGE=account.evaluator.sandbox.image,
        COLDFRAME_KEEP_AWAKE="false",
        DOCKER_HOST=account.evaluator.sandbox.engine.url,
    )
    candidate = json.loads(said)["candidate"]
    return candidate and candidate["score"]["hidden"]["passed"]


def run_once(home, meter, key, problem):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        state = read_state(home, problem.write(folder / "target"))
        models = ModelPool(home.settings, Silent())
        evaluator = stack.enter_context(open_evaluator(home.settings, state, Silent(), models))
        account, before = (
            Account(evaluator.visible, key["budget"], key["seed"]),
            evaluator.base_score.hidden,
        )
        url = meter.open(folder.name, account)
        if key["tool"] == "coldframe":
            after = by_coldframe(folder, url, account, key["model"])
        else:
            order = {"task": problem.task, "start": problem.start}
            order |= {"seed": key["seed"], "model": key["model"]}
            script = Path(__file__).with_name("peers.py")
            call([PEERS, script, key["tool"], json.dumps(order)], folder, METER=url)
            score = evaluator.score(account.snapshot((folder / "pick.py").read_text()))
            after = score.hidden.passed
            if score.visible.failures and account.tokens < account.budget:
                account.faults.append(RuntimeError(f"{key} ended early, as it does after Ctrl-C."))
        if account.faults:
            raise account.faults[0]
    counts = {"before": before.passed, "after": before.passed if after is None else after}
    spent = {"tokens": account.tokens, "replies": account.replies}
    return key | counts | {"hidden": before.total} | spent


def parse():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--tools", nargs="+", choices=list(TOOLS), default=list(TOOLS))
    flags.add_argument("--half", choices=["tuning", "held-out"], help="default: both")
    flags.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    flags.add_argument("--budget", type=int, default=5000, help="tokens for each run")
    flags.add_argument("--jobs", type=int, default=1, help="runs at a time")
    flags.add_argument("--again", action="store_true", help="forget these runs' results first")
    flags.add_argument("--results", type=Path, default=RESULTS / "search.jsonl")
    return flags.parse_args()


def main():
    asked, writing = parse(), threading.Lock()
    text = asked.results.read_text() if asked.results.exists() else ""
    rows = [json.loads(line) for line in text.splitlines()]
    with command() as (home, terminal), ExitStack() as stack:
        choice = choose_model(home.settings, example=True)
        same = {"model": Path(choice.name).name, "budget": asked.budget}
        problems = [p for p in PROBLEMS if asked.half != ("held-out" if p.tuning else "tuning")]
        runs = [
            (same | {"tool": tool, "target": problem.name, "seed": seed}, problem)
            for seed, problem, tool in product(asked.seeds, problems, asked.tools)
        ]
        if asked.again:
            rows = [row for row in rows if not any(key.items() <= row.items() for key, _ in runs)]
            asked.results.write_text("".join(json.dumps(row) + "\n" for row in rows))
        runs = [run for run in runs if not any(run[0].items() <= row.items() for row in rows)]
        endpoint = configured_endpoint(home.settings) or Endpoint(choice.address)
        name = choice.name
        if runs and choice.origin == "served":
            endpoint, name = stack.enter_context(serving(name, home.settings.cache, terminal))
        meter = stack.enter_context(metering(endpoint, name))

        def keep(run):
            row = run_once(home, meter, *run)
            with writing, asked.results.open("a") as file:
                file.write(json.dumps(row) + "\n")
                rows.append(row)
            line = "{tool} on {target}, seed {seed}: {before} -> {after} of {hidden} hidden"
            terminal.say(f"{line.format(**row)}, {row['tokens']:,} tokens")

        threads = ThreadPoolExecutor(asked.jobs)
        stack.callback(threads.shutdown, cancel_futures=True)
        list(threads.map(keep, runs))
        terminal.result({}, tables([row for row in rows if same.items() <= row.items()]))


if __name__ == "__main__":
    main()
