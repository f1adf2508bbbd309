"""One cycle, in the two steps that a workflow checkpoints. Either may be repeated safely.

snapshot + visible failures -> attempts -> best attempt        `attempt_once`, until over
    -> archive, SHA-256 -> quarantine -> hidden score, verdict  `ship`
"""

import time
from contextlib import ExitStack
from functools import cached_property

from quarantine.archive import pack
from quarantine.snapshot import Snapshot
from supervisor.cycles import search
from supervisor.cycles.assess import assess
from supervisor.cycles.attempt import attempt
from supervisor.cycles.bench import Bench, open_sandbox
from supervisor.cycles.plan import attempts_of, candidate_of
from supervisor.errors import ModelError, SupervisorError
from supervisor.models.choice import Choice
from supervisor.models.opening import open_model
from supervisor.models.replay import load_recording
from supervisor.store.basis import Basis
from supervisor.store.events import AttemptTranscript, RunProgress
from supervisor.store.home import Home
from supervisor.store.tables import Attempt, Candidate, Run
from zencode.model import Model
from zencode.session import Budget, Style
from zencode.workspace import Workspace


class Cycle:
    """The sandbox and the model are opened when first needed, and closed with `resources`."""

    def __init__(
        self, home: Home, run_id: str, progress: RunProgress, resources: ExitStack
    ) -> None:
        self.home, self.progress, self._resources = home, progress, resources
        self.run = home.get(Run, run_id)
        self._choice = Choice.model_validate(self.run.model)
        self._model_scope = resources.enter_context(ExitStack())

    def attempt_once(self) -> bool:
        """Make the next attempt. False if the search is over."""
        run, done = self.run, attempts_of(self.home, self.run.id)
        if run.base_passed is None:
            self._score_base()
        if search.is_over(run, done):
            return False
        number, model = len(done) + 1, self._model
        self.progress.doing(f"Attempt {number}", len(done), run.max_attempts or 0)
        transcript = AttemptTranscript(self.home, run.id, number)
        transcript.clear()

        start = self.home.blobs.get_snapshot(search.next_start(run, done))
        style, began = self._style(start, done), time.monotonic()
        outcome = attempt(
            start,
            self._bench.visible,
            model,
            transcript,
            style=style,
            budget=self._budget(done),
            seed=run.seed * 1000 + number,
        )
        finished = Attempt(
            run=run.id,
            number=number,
            parent=start.hash,
            snapshot=self.home.blobs.put_snapshot(outcome.work.snapshot),
            style=style,
            passed=outcome.work.passed,
            flaw=outcome.work.flaw,
            tokens=outcome.tokens,
            seconds=time.monotonic() - began,
        )
        self.home.save(finished)
        self._announce(finished, [*done, finished])
        return True

    def ship(self) -> None:
        """Quarantine the best attempt. Only here are hidden cases consulted."""
        self.progress.wrap_up()
        self._model_scope.close()
        run, done = self.run, attempts_of(self.home, self.run.id)
        outcome = remedy = ""
        if not (best := search.best(run, done)):
            outcome, remedy = search.why_no_candidate(run, done)
        elif not candidate_of(self.home, run.id):
            bench = self._bench
            self.progress.doing(f"Scoring attempt {best.number} on the hidden cases")
            changes = self.home.blobs.get_snapshot(best.snapshot).changes_from(bench.basis.base)
            candidate = Candidate(
                target=run.target,
                sha256=self.home.blobs.put(pack(run.target, bench.basis.base, changes)),
                run=run.id,
                attempt=best.number,
                origin=f"ZenCode with {self._choice.name}",
                replay=run.replay,
                verdict="",
                headline="",
            )
            assess(self.home, bench, candidate)
        self.home.update_run(run.id, status="finished", doing="", outcome=outcome, remedy=remedy)

    def _score_base(self) -> None:
        visible = self._bench.visible
        self.progress.doing("Scoring today's source")
        batch = visible.baseline()
        self.run.base_passed, self.run.visible_cases = batch.passed, batch.total
        self.home.update_run(self.run.id, base_passed=batch.passed, visible_cases=batch.total)
        self.progress.say(f"Today's source passes {batch.passed} of {batch.total} visible cases.")

    def _announce(self, latest: Attempt, done: list[Attempt]) -> None:
        result = latest.flaw or f"passes {latest.passed} of {self.run.visible_cases}"
        leads = ", the best so far" if search.best(self.run, done) is latest else ""
        self.progress.say(f"Attempt {latest.number}: {result}{leads}")
        if fault := search.model_fault(self.run, done):
            raise ModelError(*fault)

    def _style(self, start: Snapshot, done: list[Attempt]) -> Style:
        target, wanted = self._bench.basis.target, self.home.settings.style
        if self.run.replay:
            return load_recording(self.run.target).styles[len(done)]
        if Workspace(start, target.editable, target.withheld).only_file:
            tiny = self._choice.is_tiny
            return search.next_style(done, tiny_model=tiny) if wanted == "auto" else wanted
        if wanted == "fence":
            raise SupervisorError(
                f"COLDFRAME_STYLE=fence needs exactly one editable text file in {target.name}.",
                "Narrow `editable` in its coldframe.toml, or use a model that can call tools.",
            )
        return "tools"

    def _budget(self, done: list[Attempt]) -> Budget:
        settings = self.home.settings
        seconds = min(settings.attempt_seconds, search.seconds_left(self.run, done))
        return Budget(settings.attempt_steps, settings.attempt_tokens, seconds)

    @cached_property
    def _bench(self) -> Bench:
        opening = open_sandbox(self.home.settings, self.progress, label=self.run.id)
        sandbox = self._resources.enter_context(opening)
        self.progress.say(f"Sandbox: {sandbox.engine}, no network, limits checked from inside")
        return Bench(Basis.kept(self.home.blobs, self.run), sandbox)

    @cached_property
    def _model(self) -> Model:
        self.progress.say(f"Model: {self._choice}")
        if self.run.replay:
            return load_recording(self.run.target)
        opening = open_model(self._choice, self.home.settings, self.progress)
        return self._model_scope.enter_context(opening)
