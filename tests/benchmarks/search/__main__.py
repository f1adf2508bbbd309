"""Hidden gain for one budget of tokens: Coldframe beside its peers, on the configured model.

A tiny model gets other targets, tools and budgets than a capable one: see `suites.py`.
Each finished run is a line of the results file, and is not run again.
"""

import argparse
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product
from pathlib import Path

from supervisor.cli.terminal import command
from supervisor.models.choice import choose_model, configured_endpoint
from supervisor.models.endpoint import Endpoint
from supervisor.models.local.serving import serving
from tests.benchmarks import RESULTS
from tests.benchmarks.search.meter import metering
from tests.benchmarks.search.suites import CAPABLE, TINY, TOOLS
from tests.benchmarks.search.summary import tables
from tests.benchmarks.search.tools import run_once


def parse():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--tools", nargs="+", choices=list(TOOLS))
    flags.add_argument("--half", choices=["tuning", "held-out"], help="default: both")
    flags.add_argument("--seeds", nargs="+", type=int)
    flags.add_argument("--budget", type=int, help="tokens for each run")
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
        suite = TINY if choice.is_tiny else CAPABLE
        same = {"model": Path(choice.name).name, "budget": asked.budget or suite.budget}
        seeds, tools = asked.seeds or suite.seeds, asked.tools or suite.tools
        left_out = {"held-out": True, "tuning": False}.get(asked.half)
        problems = [problem for problem in suite.problems if problem.tuning is not left_out]
        runs = [
            (same | {"tool": tool, "target": problem.name, "seed": seed}, problem)
            for seed, problem, tool in product(seeds, problems, tools)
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
            row = run_once(home, meter, suite, *run)
            with writing, asked.results.open("a") as file:
                file.write(json.dumps(row) + "\n")
                rows.append(row)
            line = "{tool} on {target}, seed {seed}: {before} -> {after} of {hidden} hidden"
            terminal.say(f"{line.format(**row)}, {row['tokens']:,} tokens")

        threads = ThreadPoolExecutor(asked.jobs)
        stack.callback(threads.shutdown, cancel_futures=True)
        list(threads.map(keep, runs))
        terminal.result({}, tables([r for r in rows if same.items() <= r.items()], suite))


if __name__ == "__main__":
    main()
