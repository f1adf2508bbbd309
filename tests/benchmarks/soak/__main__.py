"""A night of many attempts in a queue of five, with faults: `make bench BENCH=soak`.

The real command runs in a process of its own. As the attempts add up, the model's server goes away
twice and limits its rate twice, the engine's service restarts, and the command is killed and run
again. Every eleventh reply is a bad sample. The kill comes early, so that one process makes all the
attempts between the two readings of its memory. After Ctrl-C the same command goes on.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import patch

from sqlmodel import col, func, select

from sandbox.tether import inherited
from supervisor.cycles import search
from supervisor.cycles.plan import attempts_of
from supervisor.queue.nights import last_night
from supervisor.settings import load_settings
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, Event
from supervisor.store.tables.queue import QueueEntry
from tests.benchmarks.soak.services import MODELS, TOKENS, OwnEngine, StandIn, serial_in
from tests.support.cli import COMMAND, Cli
from tests.support.machine import containers
from tests.support.project import CONFIG, make_project

CYCLES = 5
MOST_GROWTH = 1.2


class Soak:
    """All that it has done is in `log.jsonl` and in the home, from which it can go on."""

    def __init__(self, folder, attempts, stack):
        self._folder, self._attempts, self._stack = folder, attempts, stack
        self._early = min(100, attempts // 4)  # the attempt at which memory is first read
        self._log, self._done = folder / "log.jsonl", 0
        self._log.touch()
        self.home = stack.enter_context(closing(Home(load_settings())))
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        self.engine = stack.enter_context(closing(OwnEngine(scratch)))
        self.model = stack.enter_context(closing(StandIn(len(self._replies()) + 1, self._note)))
        os.environ.update(DOCKER_HOST=self.engine.url, COLDFRAME_BASE_URL=self.model.server.url)

    def run(self):
        self._fill_queue()
        if (night := last_night(self.home)) and night.status == "finished":
            return
        faults = [
            (self._early // 2, self._kill),
            (0.3 * self._attempts, self.model.go_away),
            (0.45 * self._attempts, self.model.limit_rate),
            (0.55 * self._attempts, self.engine.restart),
            (0.8 * self._attempts, self.model.go_away),  # as one cycle gives way to the next
            (0.9 * self._attempts, self.model.limit_rate),
        ][len(self._logged("fault")) :]
        self._start()
        while self._process.poll() is None:
            [self._done] = self.home.all(select(func.count()).select_from(Attempt))
            if faults and self._done >= faults[0][0]:
                print(f"After attempt {self._done}: {faults[0][1].__name__}", file=sys.stderr)
                self._write(fault=faults[0][1].__name__)
                faults.pop(0)[1]()
            time.sleep(0.25)

    def findings(self):
        """Each with its words, and whether it meets the aim."""
        home, cycles = self.home, Cli().json("queue", "report")["cycles"]
        verdicts = [one["candidate"] and one["candidate"]["verdict"] for one in cycles]
        made = [len(search.counted(attempts_of(home, one["cycle"]))) for one in cycles]
        sent, kept = {one["reply"] for one in self._replies()}, self._kept_replies()
        lost, twice = len(sent - set(kept)), kept.total() - len(kept)
        tokens = sum(one["tokens"] for one in cycles)
        left = sum(len(containers(self.engine.engine, one["cycle"])) for one in cycles)
        first = next(one for one in self._replies() if one["done"] >= self._early)
        last = self._replies()[-1]
        other = "" if first["pid"] == last["pid"] else ", in another process"
        return {
            "faults": (f"{len(self._logged('fault'))} of 6", len(self._logged("fault")) == 6),
            "verdicts": (", ".join(map(str, verdicts)), verdicts == ["improved"] * CYCLES),
            "attempts": (" + ".join(map(str, made)), made == [self._attempts // CYCLES] * CYCLES),
            "replies": (f"{len(sent):,} sent, {lost} lost, {twice} twice", not lost + twice),
            "tokens": (f"{tokens:,} of {TOKENS * len(sent):,}", tokens == TOKENS * len(sent)),
            "containers left": (str(left), not left),
            "memory": (
                f"{first['mb']} MB at attempt {self._early}, {last['mb']} MB at the end{other}",
                last["mb"] <= MOST_GROWTH * first["mb"],
            ),
        }

    def _fill_queue(self):
        for number in range(len(self.home.all(select(QueueEntry))), CYCLES):
            shutil.rmtree(project := self._folder / f"shout-{number}", ignore_errors=True)
            config = CONFIG.replace('"shout"', f'"{project.name}"')
            (make_project(project) / "coldframe.toml").write_text(config)
            flags = "--attempts", self._attempts // CYCLES, "--model", MODELS[number % 2]
            Cli().run("queue", "add", project, *flags)

    def _start(self):
        with (self._folder / "terminal.log").open("a") as said:
            argv = [COMMAND, "queue", "run", "--for", "24h"]
            started = subprocess.Popen(argv, stdin=subprocess.DEVNULL, stdout=said, stderr=said)
        self._process = self._stack.enter_context(started)
        self._stack.callback(started.terminate)

    def _kill(self):
        self._process.kill()
        self._process.wait()
        self._start()

    def _kept_replies(self):
        """The serial numbers in the transcripts of the attempts that have a row."""
        has_row = (col(Attempt.run) == Event.run) & (col(Attempt.number) == Event.attempt)
        said = select(Event.details).join(Attempt, has_row).where(Event.kind == "reply")
        return Counter(serial_in(json.dumps(details)) for details in self.home.all(said))

    def _note(self, serial):
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        mb = int(re.search(r"VmRSS:\s*(\d+)", status)[1]) // 1024
        self._write(reply=serial, done=self._done, pid=self._process.pid, mb=mb)

    def _write(self, **facts):
        with self._log.open("a") as log:
            log.write(json.dumps(facts) + "\n")

    def _logged(self, kind):
        return [one for one in map(json.loads, self._log.read_text().splitlines()) if kind in one]

    def _replies(self):
        return self._logged("reply")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=2000, help="in all five cycles together")
    parser.add_argument("--fresh", action="store_true", help="discard an earlier run of that size")
    options = parser.parse_args()
    if options.attempts < 10 * CYCLES:
        parser.error(f"--attempts must be at least {10 * CYCLES}, to leave room for the faults")
    folder = Path(sys.prefix, "soak", str(options.attempts))
    if options.fresh:
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    own = {"COLDFRAME_HOME": str(folder / "home"), "COLDFRAME_MODEL_PORTS": "none"}
    names = "COLDFRAME_IMAGE", "COLDFRAME_PULL", "DBUS_SESSION_BUS_ADDRESS"
    kept = inherited(*names, prefixes=("XDG_", "CONTAINERS_"))
    with patch.dict(os.environ, kept | own, clear=True), ExitStack() as stack:
        (soak := Soak(folder, options.attempts, stack)).run()
        findings = soak.findings()
    print(f"| {options.attempts:,} attempts | found | aim |\n|---|---|---|")
    for what, (words, is_met) in findings.items():
        print(f"| {what} | {words} | {'met' if is_met else '**missed**'} |")
    print(f"\nThe home, and what the command said, are in {folder}.")
    sys.exit(not all(is_met for _, is_met in findings.values()))


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command, without --fresh, goes on from there.")
