"""Nights whose cycles are played from a script, with the real tables, locks and threads."""

import threading
from contextlib import nullcontext

import pytest

from quarantine.snapshot import File
from supervisor.cycles.plan import CycleOptions, attempts_of
from supervisor.progress import Silent
from supervisor.queue import entries
from supervisor.queue.nights import last_night
from supervisor.queue.report import report_on
from supervisor.queue.run import start_night
from supervisor.runs.runner import Runner
from supervisor.runs.workflow import halt
from supervisor.store.events import CycleProgress
from supervisor.store.tables.core import Attempt, Candidate, CycleRow
from tests.support.machine import until
from tests.support.project import RIGHT


class Nights:
    """Each start of a cycle takes the next step of `script`, or else ships."""

    def __init__(self, review):
        self.review, self.home = review, review.home
        self.script, self.started, self.hanging = [], [], threading.Event()

    def add(self, count=1, target="shout", **options):
        given = CycleOptions(**options)
        return [entries.add(self.home, target, given, Silent()).id for _ in range(count)]

    def run(self, **budget):
        with Runner(self.home) as runner:
            start_night(self.home, runner, Silent(), **budget)[1].join()
        return self.report()

    def report(self):
        return report_on(self.home, last_night(self.home))

    def words(self):
        return [result.word for result in self.report().results]

    def waiting(self):
        return [entry.id for entry in entries.unfinished_entries(self.home)]

    def ships(self, tokens=10, **files):
        def step(cycle, runner):
            self._attempt(cycle, tokens)
            changes = {f"{name}.py": File(text.encode()) for name, text in files.items()}
            made = self.review.propose(changes or {"shout.py": File(RIGHT.encode())})
            self.home.update(self.home.get(Candidate, made), run=cycle.id)
            self.home.update_cycle(cycle.id, status="finished")

        return step

    def halts(self, error, after_a_gain=False):
        def step(cycle, runner):
            if after_a_gain:
                self._attempt(cycle, 10)
            halt(self.home, cycle.id, error)

        return step

    def hangs(self, cycle, runner):
        """After one attempt, until it is stopped or paused, or its process ends."""
        self._attempt(cycle, 100)
        self.hanging.set()
        progress = CycleProgress(self.home, cycle.id, threading.Event())
        until(lambda: runner.is_ending() or progress.should_stop())
        halts = runner.is_ending() or progress.is_pausing
        (self.halts(None) if halts else self.ships(0))(cycle, runner)

    def drive(self, runner, cycle_id):
        self.started.append(cycle := self.home.get(CycleRow, cycle_id))
        (self.script.pop(0) if self.script else self.ships())(cycle, runner)

    def _attempt(self, cycle, tokens):
        number = len(attempts_of(self.home, cycle.id)) + 1
        same = {"parent": cycle.base, "snapshot": cycle.base, "style": "fence", "flaw": None}
        self.home.save(
            Attempt(run=cycle.id, number=number, passed=8, tokens=tokens, seconds=0, **same)
        )


@pytest.fixture
def nights(model, review, monkeypatch):
    played = Nights(review)
    monkeypatch.setattr(Runner, "_drive", lambda runner, cycle, _: played.drive(runner, cycle))
    monkeypatch.setattr("supervisor.queue.run.find_engine", nullcontext)
    monkeypatch.setattr("supervisor.queue.turn._FIRST_PAUSE", 0)
    monkeypatch.setattr("supervisor.progress._REFRESH_SECONDS", 0.01)
    return played
