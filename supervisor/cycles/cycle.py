"""One cycle, in the two steps that a workflow checkpoints. Either may be repeated safely.

snapshot + visible failures -> attempts -> best attempt        `attempt_once`, until over
    -> archive, SHA-256 -> quarantine -> hidden score, verdict  `ship`
"""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from operators.roster import Operator, on_duty
from quarantine.archive import pack
from supervisor.candidates.score import score_candidate
from supervisor.cycles import search
from supervisor.cycles.attempt import AttemptInput, AttemptOutcome, attempt
from supervisor.cycles.executor import AttemptRequest, AttemptResult, Executor, ThreadExecutor
from supervisor.cycles.plan import attempts_of, candidate_of
from supervisor.errors import ModelError, SupervisorError
from supervisor.models.choice import Choice
from supervisor.models.pool import ModelPool
from supervisor.models.replay import load_recording
from supervisor.store.events import AttemptTranscript, CycleProgress
from supervisor.store.home import Home
from supervisor.store.notes import notes_on
from supervisor.store.operating import Operating
from supervisor.store.tables.core import Attempt, Candidate, CycleRow
from supervisor.store.tables.workers import withdraw_all
from supervisor.targets.evaluator import Evaluator, VisibleEvaluator, open_evaluator
from supervisor.targets.registry import packages_warning, source_of
from supervisor.targets.state import TargetState
from zencode.model import Model
from zencode.session import Budget, Style


@dataclass(frozen=True)
class TaskContext:
    """What a goal lends to a cycle that works on one of its tasks, and that ships nothing."""

    evaluator: VisibleEvaluator  # its base is the goal's best snapshot so far
    models: ModelPool
    origin: str  # the snapshot that the goal began with
    tokens: int


class Cycle:
    """The sandbox and the model are opened when first needed, and closed with `resources`."""

    def __init__(
        self,
        home: Home,
        cycle_id: str,
        progress: CycleProgress,
        resources: ExitStack,
        context: TaskContext | None = None,
        workers: Callable[[Evaluator], Executor] | None = None,
    ) -> None:
        self.home, self.progress, self._resources = home, progress, resources
        self.run = home.get(CycleRow, cycle_id)
        self._choice = Choice.model_validate(self.run.model)
        self._has_operator = False
        self._context, self._workers = context, workers
        self._models = (
            context.models
            if context
            else resources.enter_context(ModelPool(home.settings, progress))
        )
        self._searching = ExitStack()
        self._clock = 0.0  # when the cycle's time was last put down to an attempt

    def attempt_once(self) -> bool:
        """Keep the hands at work until one more attempt has finished. False if none will."""
        cycle, done = self.run, attempts_of(self.home, self.run.id)
        if self.home.get(CycleRow, cycle.id).stop_requested:
            return False
        if cycle.operating and not self._has_operator:
            self._take_operator()  # a third cycle is refused before it does any work
        if cycle.base_passed is None:
            self._score_base()
        if search.is_solved(cycle, done) or (search.is_over(cycle, done) and not self._clock):
            return False
        executor = self._executor
        deadline = self._clock + search.seconds_left(cycle, done)
        while self._hand_out(executor, done, deadline):
            if result := executor.collect(deadline):
                self._keep(result, done)
                return True
        return False

    def ship(self) -> None:
        """Quarantine the best attempt. Only here does an attempt meet the hidden cases."""
        self._searching.close()
        withdraw_all(self.home, self.run.id)  # what a killed process had handed to workers
        self.progress.wrap_up()
        cycle, done = self.run, attempts_of(self.home, self.run.id)
        outcome = remedy = ""
        if not (best := search.pick(cycle, done)):
            outcome, remedy = search.why_no_candidate(cycle, done)
            if (
                cycle.visible_cases is not None
                and cycle.is_solved_by(None)
                and self._evaluator.corpus.hidden
            ):
                remedy += " If hidden ones do, the target's page can reveal some."
        elif not candidate_of(self.home, cycle.id):
            evaluator = self._evaluator
            self.progress.doing(f"Scoring attempt {best.number} for its verdict")
            changes = self.home.blobs.get_snapshot(best.snapshot).changes_from(evaluator.state.base)
            candidate = Candidate(
                target=cycle.target,
                sha256=self.home.blobs.put(pack(cycle.target, evaluator.state.base, changes)),
                run=cycle.id,
                attempt=best.number,
                origin=f"ZenCode {self._maker(best)}",
                replay=cycle.replay,
            )
            score_candidate(self.home, evaluator, candidate, progress=self.progress)
        self.home.update_cycle(
            cycle.id, status="finished", doing="", outcome=outcome, remedy=remedy
        )

    def _hand_out(self, executor: Executor, done: list[Attempt], deadline: float) -> bool:
        """Give every free hand an attempt, as far as the budgets go. False if nothing is left."""
        cycle = self.run

        def wants_more() -> bool:
            return (
                not search.is_over(cycle, done, len(executor.busy)) and time.monotonic() < deadline
            )

        while wants_more() and (tokens := self._share_of_tokens(executor, done)) > 0:
            executor.give(self._next(executor, done, deadline, tokens))
        if not executor.capacity:
            self.progress.doing("Waiting for a worker")
        elif numbers := sorted(request.number for request in executor.busy):
            most = f" of at most {cycle.max_attempts}" if cycle.max_attempts else ""
            plural = "s" if numbers[1:] else ""
            self.progress.doing(f"Attempt{plural} {', '.join(map(str, numbers))}{most}")
        return bool(executor.busy) or (wants_more() and not executor.capacity)

    def _share_of_tokens(self, executor: Executor, done: list[Attempt]) -> int:
        """For the next free hand; none if there is none, or all is spent or spoken for."""
        free, usual = executor.capacity - len(executor.busy), self.home.settings.attempt_tokens
        most = self._context.tokens if self._context else self.run.max_tokens
        if free <= 0 or most is None:
            return usual if free > 0 else 0
        left = most - search.tokens_of(done) - sum(given.budget.tokens for given in executor.busy)
        return min(usual, math.ceil(left / free))

    def _next(
        self, executor: Executor, done: list[Attempt], deadline: float, tokens: int
    ) -> AttemptRequest:
        cycle, settings, blobs = self.run, self.home.settings, self.home.blobs
        number = search.next_number(done, [request.number for request in executor.busy])
        AttemptTranscript(self.home, cycle.id, number).clear()
        start = search.next_start(
            cycle, done, self._context.origin if self._context else None, number
        )
        style = self._style(start, done, executor.is_tiny)
        seconds = min(settings.attempt_seconds, deadline - time.monotonic())
        return AttemptRequest(
            number=number,
            start=cycle.base if style == "rewrite" else start,
            rivals=search.rivals(cycle, done),
            style=style,
            seed=cycle.seed * 1000 + number,
            agent=cycle.agent or blobs.put_snapshot(source_of(self.home, "zencode")),
            budget=Budget(settings.attempt_steps, tokens, seconds, settings.context_tokens),
            notes=[note.reason for note in notes_on(self.home, cycle.target)],
        )

    def _keep(self, result: AttemptResult, done: list[Attempt]) -> None:
        """Its seconds are those since the last one ended, so that they add up to the cycle's."""
        given, blobs, now = result.assignment, self.home.blobs, time.monotonic()
        finished = Attempt(
            run=self.run.id,
            number=given.number,
            parent=given.start,
            snapshot=blobs.put_snapshot(blobs.get_snapshot(given.start).changed(result.changes)),
            style=given.style,
            value=self._value(result.values),
            seconds=now - self._clock,
            **result.model_dump(exclude={"assignment", "changes", "values"}),
        )
        self.home.save(finished)
        self._clock = now
        self._announce(finished, sorted([*done, finished], key=lambda one: one.number))

    def _attempt_here(
        self, request: AttemptRequest, is_abandoned: Callable[[], bool]
    ) -> AttemptResult:
        outer = self._visible.sandbox.should_stop
        evaluator = self._visible.stopping_on(lambda: is_abandoned() or outer())
        given = request.brief(self.home.blobs.get_snapshot, evaluator, self._open(self._choice))
        transcript = AttemptTranscript(self.home, self.run.id, request.number)
        return AttemptResult.of(
            request, given.start, self._work(given, evaluator, transcript), evaluator
        )

    def _work(
        self, given: AttemptInput, evaluator: VisibleEvaluator, transcript: AttemptTranscript
    ) -> AttemptOutcome:
        settings = self.home.settings
        if self.run.via == "direct":
            return attempt(given, evaluator, transcript)
        from operators.loop import Budget as OperatorBudget  # these bring in a browser
        from supervisor.cycles import page_attempt

        seconds = search.seconds_left(self.run, attempts_of(self.home, self.run.id))
        if self.run.via == "page":
            return page_attempt.by_person(given, evaluator, transcript, self.progress, seconds)
        operating = Operating.model_validate(self.run.operating)
        return page_attempt.by_operator(
            given,
            evaluator,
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
        if not (visible.scorer.noisy or self._context):
            _ = (
                self._evaluator.base_score
            )  # if the hidden side cannot run, say so now and not at dawn
        facts: dict[str, Any] = {"base_passed": batch.passed, "visible_cases": batch.total}
        words = f"Today's source passes {batch.passed} of {batch.total} visible cases."
        if reading := batch.reading:
            facts |= {"gauge": reading.gauge.model_dump(), "base_value": reading.value}
            words = f"Today's {reading.gauge.name} is {reading.gauge.show(reading.value)}."
        self.run.sqlmodel_update(facts)
        self.home.update_cycle(self.run.id, **facts)
        self.progress.say(words)

    def _value(self, values: tuple[float, float] | None) -> float | None:
        """A worker or a resumed cycle measures the base anew, which must not look like a gain."""
        if not values or (first := self.run.base_value) is None:
            return None
        base, value = values
        if base == first:
            return value
        is_time = self._visible.target.score.metric == "time"
        return first * (value / base) if is_time and base else first + (value - base)

    def _announce(self, latest: Attempt, done: list[Attempt]) -> None:
        result = latest.flaw or f"{'' if self.run.gauge else 'passes '}{self.run.words(latest)}"
        leads = ", the best so far" if search.best(self.run, done) is latest else ""
        by = f", by {latest.worker}" if latest.worker else ""
        self.progress.say(f"Attempt {latest.number}{by}: {result}{leads}")
        if fault := search.model_fault(self.run, done):
            with self.home.transaction() as session:  # a fault uses up no attempt
                for wasted in done[-search.patience(self.run) :]:
                    session.delete(wasted)
            raise ModelError(*fault)

    def _style(self, start: str, done: list[Attempt], is_tiny: bool) -> Style:
        target, wanted = self._visible.target, self.home.settings.style
        if self.run.replay:
            return load_recording(self.run.target).styles[len(done)]
        if self._visible.workspace(self.home.blobs.get_snapshot(start)).only_file:
            is_plain = self.run.via == "direct" and not self.run.gauge
            if wanted == "auto" and is_tiny and is_plain and target.score.kind == "function":
                return search.repair_or_rewrite(self.run, done)
            return search.next_style(done, tiny_model=is_tiny) if wanted == "auto" else wanted
        if wanted == "fence":
            raise SupervisorError(
                f"COLDFRAME_STYLE=fence needs exactly one editable text file in {target.name}.",
                "Narrow `editable` in its coldframe.toml, or use a model that can call tools.",
            )
        return "tools"

    def _open(self, choice: Choice) -> Model:
        return load_recording(self.run.target) if self.run.replay else self._models.open(choice)

    def _maker(self, best: Attempt) -> str:
        if best.worker:
            return f"on the worker {best.worker}"
        model = f"with the model {self._choice.name}"
        if self.run.operating:
            return f"{model}, driven by an operator with {self.run.operating['model']['name']}"
        return f"{model}, driven on its page" if self.run.via == "page" else model

    def _take_operator(self) -> None:
        operating = Operating.model_validate(self.run.operating)
        own = Operator.PARSER if self.run.target == operating.parser_target else self.run.target
        operator = self._resources.enter_context(on_duty(own, self.home.folder / "locks"))
        self._has_operator = True
        self.home.update_cycle(self.run.id, operator=operator.value)
        self.progress.say(
            f"Operator: the {operator} one, reading replies with {operating.parser_target}. "
            f"Vision model: {Choice.model_validate(operating.model)}"
        )

    @property
    def _visible(self) -> VisibleEvaluator:
        return self._context.evaluator if self._context else self._evaluator.visible

    @cached_property
    def _evaluator(self) -> Evaluator:
        state = TargetState.kept(self.home, self.run.target, self.run.model_dump())
        if warning := packages_warning(state):
            self.progress.warn(warning)
        opening = open_evaluator(
            self.home.settings, state, self.progress, self._models, self.run.id
        )
        evaluator = self._resources.enter_context(opening)
        engine = evaluator.visible.sandbox.engine
        self.progress.say(f"Sandbox: {engine}, no network, limits checked from inside")
        return evaluator

    @cached_property
    def _executor(self) -> Executor:
        config = self._visible.target.score
        self.progress.say(f"Model: {self._choice}")
        if self._choice.origin == "workers" and self._workers:
            executor = self._workers(self._evaluator)
        else:
            self._open(self._choice)
            # Attempts side by side would disturb a timing, and a page has room for one.
            alone = self._context or self.run.replay or self.run.via != "direct"
            count = 1 if alone or config.kind == "metric" else self.home.settings.parallel_attempts
            executor = ThreadExecutor(self._attempt_here, count, self._choice.is_tiny)
        self._resources.enter_context(self._searching)  # now, so that they end before the bench
        self._clock = time.monotonic()
        return self._searching.enter_context(closing(executor))
