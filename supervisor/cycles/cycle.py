"""One cycle, in the two steps that a workflow checkpoints. Either may be repeated safely.

snapshot + visible failures -> attempts -> best attempt        `attempt_once`, until over
    -> archive, SHA-256 -> quarantine -> hidden score, verdict  `ship`
"""

import time
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from corpus.scorer import Batch
from operators.roster import Operator, on_duty
from quarantine.archive import pack
from quarantine.snapshot import Snapshot
from supervisor.cycles import search
from supervisor.cycles.assess import assess
from supervisor.cycles.attempt import Brief, Outcome, attempt
from supervisor.cycles.bench import Bench, VisibleBench, open_bench
from supervisor.cycles.plan import attempts_of, candidate_of
from supervisor.errors import ModelError, SupervisorError
from supervisor.models.choice import Choice
from supervisor.models.pool import ModelPool
from supervisor.models.replay import load_recording
from supervisor.store.basis import Basis
from supervisor.store.events import AttemptTranscript, RunProgress
from supervisor.store.home import Home
from supervisor.store.operating import Operating
from supervisor.store.tables import Attempt, Candidate, Run
from supervisor.store.targets import packages_warning, source_of
from zencode.model import Model
from zencode.session import Budget, Crew, Style


@dataclass(frozen=True)
class Loan:
    """What a goal lends to a cycle that works on one of its tasks, and that ships nothing."""

    bench: VisibleBench  # its base is the goal's best snapshot so far
    models: ModelPool
    origin: str  # the snapshot that the goal began with
    tokens: int


class Cycle:
    """The sandbox and the model are opened when first needed, and closed with `resources`."""

    def __init__(
        self,
        home: Home,
        run_id: str,
        progress: RunProgress,
        resources: ExitStack,
        loan: Loan | None = None,
    ) -> None:
        self.home, self.progress, self._resources = home, progress, resources
        self.run = home.get(Run, run_id)
        self._choice = Choice.model_validate(self.run.model)
        self._has_operator = False
        self._loan = loan
        self._models = (
            loan.models if loan else resources.enter_context(ModelPool(home.settings, progress))
        )

    def attempt_once(self) -> bool:
        """Make the next attempt. False if the search is over."""
        run, done = self.run, attempts_of(self.home, self.run.id)
        if self.home.get(Run, run.id).stop_requested:
            return False
        if run.operating and not self._has_operator:
            self._take_operator()  # a third cycle is refused before it does any work
        if run.base_passed is None:
            self._score_base()
        if search.is_over(run, done):
            return False
        number, crew = len(done) + 1, self._crew(done)
        most = f" of at most {run.max_attempts}" if run.max_attempts else ""
        self.progress.doing(f"Attempt {number}{most}")
        transcript = AttemptTranscript(self.home, run.id, number)
        transcript.clear()

        start = self.home.blobs.get_snapshot(
            search.next_start(run, done, self._loan.origin if self._loan else None)
        )
        style, began = self._style(start, done), time.monotonic()
        brief = Brief(start, crew, style, seed=run.seed * 1000 + number)
        outcome = self._work(brief, transcript, search.seconds_left(run, done))
        finished = Attempt(
            run=run.id,
            number=number,
            parent=start.hash,
            snapshot=self.home.blobs.put_snapshot(outcome.work.snapshot),
            style=style,
            passed=outcome.work.batch.passed,
            value=self._value(outcome.work.batch),
            flaw=outcome.work.flaw,
            shipped=outcome.shipped,
            tokens=outcome.tokens,
            seconds=time.monotonic() - began,
        )
        self.home.save(finished)
        self._announce(finished, [*done, finished])
        return True

    def ship(self) -> None:
        """Quarantine the best attempt. Only here does an attempt meet the hidden cases."""
        self.progress.wrap_up()
        run, done = self.run, attempts_of(self.home, self.run.id)
        outcome = remedy = ""
        if not (best := search.pick(run, done)):
            outcome, remedy = search.why_no_candidate(run, done)
            if (
                run.visible_cases is not None
                and run.is_solved_by(None)
                and self._bench.corpus.hidden
            ):
                remedy += " If hidden ones do, the target's page can reveal some."
        elif not candidate_of(self.home, run.id):
            bench = self._bench
            self.progress.doing(f"Scoring attempt {best.number} for its verdict")
            changes = self.home.blobs.get_snapshot(best.snapshot).changes_from(bench.basis.base)
            candidate = Candidate(
                target=run.target,
                sha256=self.home.blobs.put(pack(run.target, bench.basis.base, changes)),
                run=run.id,
                attempt=best.number,
                origin=f"ZenCode with the model {self._choice.name}{self._driver}",
                replay=run.replay,
            )
            assess(self.home, bench, candidate)
        self.home.update_run(run.id, status="finished", doing="", outcome=outcome, remedy=remedy)

    def _work(self, brief: Brief, transcript: AttemptTranscript, seconds: float) -> Outcome:
        bench, settings = self._visible, self.home.settings
        if self.run.via == "direct":
            return attempt(brief, bench, transcript)
        from operators.loop import Budget as OperatorBudget  # these bring in a browser
        from supervisor.cycles import driven

        if self.run.via == "page":
            return driven.by_person(brief, bench, transcript, self.progress, seconds)
        operating = Operating.model_validate(self.run.operating)
        return driven.by_operator(
            brief,
            bench,
            transcript,
            self.progress,
            operating=operating,
            vision=self._open(Choice.model_validate(operating.model)),
            budget=OperatorBudget(settings.operator_steps, min(settings.operator_seconds, seconds)),
        )

    def _score_base(self) -> None:
        visible = self._visible
        self.progress.doing("Scoring today's source")
        batch = visible.baseline()
        if not (visible.scorer.noisy or self._loan):
            _ = self._bench.base_score  # if the hidden side cannot run, say so now and not at dawn
        facts: dict[str, Any] = {"base_passed": batch.passed, "visible_cases": batch.total}
        words = f"Today's source passes {batch.passed} of {batch.total} visible cases."
        if reading := batch.reading:
            facts |= {"gauge": reading.gauge.model_dump(), "base_value": reading.value}
            words = f"Today's {reading.gauge.name} is {reading.gauge.show(reading.value)}."
        self.run.sqlmodel_update(facts)
        self.home.update_run(self.run.id, **facts)
        self.progress.say(words)

    def _value(self, batch: Batch) -> float | None:
        """A resumed cycle measures its base anew, and that must not look like a gain."""
        base, first = (
            self._visible.observe(self._visible.base).reading,
            self.run.base_value,
        )
        if not batch.reading or not base or first is None:
            return None
        value = batch.reading.value
        return value if base.value == first else first + (value - base.value)

    def _announce(self, latest: Attempt, done: list[Attempt]) -> None:
        result = latest.flaw or f"{'' if self.run.gauge else 'passes '}{self.run.words(latest)}"
        leads = ", the best so far" if search.best(self.run, done) is latest else ""
        self.progress.say(f"Attempt {latest.number}: {result}{leads}")
        if fault := search.model_fault(self.run, done):
            with self.home.transaction() as session:  # a fault uses up no attempt
                for wasted in done[-search.patience(self.run) :]:
                    session.delete(wasted)
            raise ModelError(*fault)

    def _style(self, start: Snapshot, done: list[Attempt]) -> Style:
        target, wanted = self._visible.target, self.home.settings.style
        if self.run.replay:
            return load_recording(self.run.target).styles[len(done)]
        if self._visible.workspace(start).only_file:
            tiny = self._choice.is_tiny
            return search.next_style(done, tiny_model=tiny) if wanted == "auto" else wanted
        if wanted == "fence":
            raise SupervisorError(
                f"COLDFRAME_STYLE=fence needs exactly one editable text file in {target.name}.",
                "Narrow `editable` in its coldframe.toml, or use a model that can call tools.",
            )
        return "tools"

    def _crew(self, done: list[Attempt]) -> Crew:
        settings, home = self.home.settings, self.home
        seconds = min(settings.attempt_seconds, search.seconds_left(self.run, done))
        tokens = settings.attempt_tokens
        if self._loan:
            tokens = min(tokens, self._loan.tokens - sum(attempt.tokens for attempt in done))
        return Crew(
            home.blobs.get_snapshot(self.run.agent)
            if self.run.agent
            else source_of(home, "zencode"),
            self._visible.sandbox,
            self._model,
            Budget(settings.attempt_steps, tokens, seconds, settings.context_tokens),
        )

    def _open(self, choice: Choice) -> Model:
        return load_recording(self.run.target) if self.run.replay else self._models.open(choice)

    @property
    def _driver(self) -> str:
        if self.run.operating:
            return f", driven by an operator with {self.run.operating['model']['name']}"
        return ", driven on its page" if self.run.via == "page" else ""

    def _take_operator(self) -> None:
        operating = Operating.model_validate(self.run.operating)
        own = Operator.PARSER if self.run.target == operating.parser_target else self.run.target
        operator = self._resources.enter_context(on_duty(own, self.home.folder / "locks"))
        self._has_operator = True
        self.home.update_run(self.run.id, operator=operator.value)
        self.progress.say(
            f"Operator: the {operator} one, reading replies with {operating.parser_target}. "
            f"Vision model: {Choice.model_validate(operating.model)}"
        )

    @property
    def _visible(self) -> VisibleBench:
        return self._loan.bench if self._loan else self._bench.visible

    @cached_property
    def _bench(self) -> Bench:
        basis = Basis.kept(self.home, self.run.target, self.run.model_dump())
        if warning := packages_warning(basis):
            self.progress.warn(warning)
        opening = open_bench(self.home.settings, basis, self.progress, self._models, self.run.id)
        bench = self._resources.enter_context(opening)
        engine = bench.visible.sandbox.engine
        self.progress.say(f"Sandbox: {engine}, no network, limits checked from inside")
        return bench

    @cached_property
    def _model(self) -> Model:
        self.progress.say(f"Model: {self._choice}")
        return self._open(self._choice)
