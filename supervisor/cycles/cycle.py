"""One cycle, from top to bottom."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from corpus.text import count
from operators.roster import Operator, on_duty
from sandbox.errors import Stopped
from supervisor.candidates.create import create_candidate
from supervisor.candidates.score import score_candidate
from supervisor.candidates.submit import mark_carried
from supervisor.cycles import search
from supervisor.cycles.examine import examine, examiners_model
from supervisor.cycles.executor import Executor, ThreadExecutor
from supervisor.cycles.local import LocalAttempt
from supervisor.cycles.plan import attempts_of, candidate_of, examination_of
from supervisor.cycles.recovery.examiner import Metered, examiners_tokens
from supervisor.cycles.recovery.origin import origin_of
from supervisor.cycles.recovery.patience import Patience
from supervisor.cycles.recovery.unfinished import Unfinished
from supervisor.cycles.scheduler import Scheduler
from supervisor.errors import ModelError, Outage, unless_disk_full
from supervisor.models.choice import Choice
from supervisor.models.pool import ModelPool
from supervisor.models.replay import load_recording
from supervisor.store.events import AttemptTranscript, CycleProgress
from supervisor.store.home import Home
from supervisor.store.operating import Operating
from supervisor.store.tables.core import Attempt, Candidate, CycleRow
from supervisor.store.tables.workers import withdraw_all
from supervisor.targets.evaluator import Evaluator, VisibleEvaluator, open_evaluator
from supervisor.targets.registry import packages_warning
from supervisor.targets.scorers.model import scoring_tokens
from supervisor.targets.state import TargetState
from zencode.model import Model


def run_cycle(cycle: "Cycle") -> Candidate | None:
    """Each step reads the tables first, so after a crash this is simply called again."""
    home, row, progress = cycle.home, cycle.row, cycle.progress

    # Snapshot: the source as it was when the cycle was planned, without the hidden cases.
    base = home.blobs.get_snapshot(row.base)

    with cycle.until_stopped():
        # Examine: for a task in words, another conversation writes hidden tests. See examine.py.
        cycle.examine()

        # Attempts: ZenCode works in containers, and sees visible cases only. See attempt.py.
        while cycle.attempt_once():
            pass
    cycle.end_attempts()

    # Pick: the best on the visible cases.
    attempts = attempts_of(home, row.id)
    if not (best := search.pick(row, attempts)):
        cycle.finish(*cycle.why_no_candidate(attempts))
        return None

    if not (candidate := candidate_of(home, row.id)):
        # Archive: from here on, the change is named by its SHA-256.
        changed = home.blobs.get_snapshot(best.snapshot)
        origin = origin_of(home, row, best, attempts)
        links = {"run": row.id, "attempt": best.number, "replay": row.replay}
        candidate = create_candidate(home, row.target, base, changed, origin, **links)
        candidate.examination = row.id if examination_of(home, row.id) else None

        # Score: only here does an attempt meet the hidden cases.
        evaluator = cycle.evaluator
        progress.doing(f"Scoring attempt {best.number} for its verdict")
        score = partial(score_candidate, home, evaluator, candidate, progress=progress)
        cycle.patience.outlast(lambda _: score(), progress.should_stop)  # a scorer may ask a model

    if row.revises:
        mark_carried(home, home.get(Candidate, row.revises), candidate, "waiting", "undone")
    cycle.finish()
    return candidate


@dataclass(frozen=True)
class TaskContext:
    """What a goal lends to a cycle that works on one of its tasks, and that ships nothing."""

    evaluator: VisibleEvaluator  # its base is the goal's best snapshot so far
    models: ModelPool
    origin: str  # the snapshot that the goal began with
    tokens: int


class Cycle:
    """A cycle's row, with its sandbox, model and executor.

    Those are opened when first needed, and closed with `resources`.
    """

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
        self.row = home.get(CycleRow, cycle_id)
        self._choice = Choice.model_validate(self.row.model)
        self._context, self._workers = context, workers
        own_models = ModelPool(home.settings, progress)
        self._models = context.models if context else resources.enter_context(own_models)
        self._scheduler: Scheduler | None = None
        self._searching = ExitStack()
        self._unfinished = Unfinished(home, self.row)
        self._has_operator = self._has_ended = False
        self._was_cut_short = True  # for all that a new process knows
        # Nobody would start a served model again, and a goal has rules of its own for waiting.
        waits = self.row.max_seconds and not context and self._choice.origin != "served"
        left = search.seconds_left(self.row, attempts_of(home, cycle_id))
        self.patience = Patience(progress, left if waits else None)

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """Stop ends the block. Pause raises Stopped, once the work under way is scored."""
        try:
            with self.progress.until_stopped():
                yield
        except Stopped:
            if not self.progress.interrupted.is_set():
                self.end_attempts()
            raise

    def examine(self) -> None:
        self.patience.outlast(lambda _: self._examine(), self.progress.should_stop)

    def _examine(self) -> None:
        home, row = self.home, self.row
        if (
            not row.task
            or examination_of(home, row.id)
            or home.get(CycleRow, row.id).stop_requested
        ):
            return
        if not (evaluator := self.evaluator.visible).scorer.traits.examinable:
            self.progress.say("The target's own score judges this task. Only tests are examined.")
            return
        evaluator.baseline()
        with examiners_model(home.settings, self.progress, self._models, lambda: self._choice) as (
            choice,
            opened,
        ):
            model = choice, Metered(self.patience.around(opened), home, row.id)
            examination = examine(home, evaluator, row.task, model, self.progress, row.seed * 1000)
        examination.id, examination.tokens = row.id, examiners_tokens(home, row.id)
        home.save(examination)

    def attempt_once(self) -> bool:
        """Work until one more attempt has finished. False if none will."""
        try:
            return self.patience.outlast(lambda _: self._attempt_once(), self.progress.should_stop)
        except Outage as outage:
            attempts = attempts_of(self.home, self.row.id)
            if not (self.patience.is_on and search.pick(self.row, attempts)):
                raise
            self.progress.warn(f"The cycle's time ran out during an outage. {outage}")
            return False

    def _attempt_once(self) -> bool:
        row = self.row
        if self._has_ended or self.home.get(CycleRow, row.id).stop_requested:
            return False
        if row.operating and not self._has_operator:
            self._take_operator()  # a third cycle is refused before it does any work
        if row.base_passed is None:
            self._score_base()
        if self._was_cut_short:
            self._recover()
        done = attempts_of(self.home, row.id)
        if search.is_solved(row, done) or (search.is_over(row, done) and not self._scheduler):
            return False
        self._scheduler = self._scheduler or self._start_scheduler()
        try:
            return self._scheduler.finish_one(done)
        except Exception as error:
            self._was_cut_short = True
            self._keep_unfinished()
            if isinstance(
                error, ModelError
            ):  # the engine works, and one reply may have been enough
                self._recover()
                if search.is_solved(row, attempts_of(self.home, row.id)):
                    return False
            raise

    def end_attempts(self) -> None:
        """Abandon those that are under way. From here on, Stop interrupts nothing."""
        self._has_ended = True
        self._searching.close()
        withdraw_all(self.home, self.row.id)  # what a killed process had handed to workers
        self.progress.wrap_up()
        self._recover()

    def ship(self) -> None:
        """For a caller that made the attempts itself: quarantine the best of them."""
        self._has_ended = True
        run_cycle(self)

    def finish(self, outcome: str = "", remedy: str = "") -> None:
        self.home.update(self.row, status="finished", doing="", outcome=outcome, remedy=remedy)

    def why_no_candidate(self, attempts: list[Attempt]) -> tuple[str, str]:
        outcome, remedy = search.why_no_candidate(self.row, attempts)
        all_pass = self.row.visible_cases is not None and self.row.is_solved_by(None)
        if all_pass and self.evaluator.corpus.hidden:
            remedy += (
                " If hidden ones do, press Score today's source on the target's page, "
                "which then can reveal some."
            )
        return outcome, remedy

    @cached_property
    def evaluator(self) -> Evaluator:
        home, row = self.home, self.row
        state = TargetState.kept(home, row.target, row.model_dump())
        if warning := packages_warning(state):
            self.progress.warn(warning)
        opening = open_evaluator(home.settings, state, self.progress, self._models, row.id)
        evaluator = self._resources.enter_context(opening)
        self._resources.callback(self._count_scoring, evaluator)
        engine = evaluator.visible.sandbox.engine
        self.progress.say(f"Sandbox: {engine}, no network, limits checked from inside")
        return evaluator

    @cached_property
    def _visible(self) -> VisibleEvaluator:
        if self._context:
            return self._context.evaluator
        visible, words = self.evaluator.visible, [self.row.task, self.row.briefing]
        return visible.for_words("\n\n".join(filter(None, words))) if self.row.task else visible

    @unless_disk_full()
    def _count_scoring(self, evaluator: Evaluator) -> None:
        """The tokens that no attempt has counted, such as the verdict's, go to the last one."""
        for last in attempts_of(self.home, self.row.id)[-1:]:
            transcript = AttemptTranscript(self.home, self.row.id, last.number)
            if tokens := scoring_tokens(evaluator.visible.scorer, transcript):
                last.tokens += tokens
                self.home.save(last)

    def _recover(self) -> None:
        """Count the attempts that were cut short, and score the files that they left."""
        self._keep_unfinished()
        for attempt in self._unfinished.unscored():
            self.progress.doing(f"Scoring what attempt {attempt.number} had done")
            self._unfinished.score(attempt, self._visible)
            if not attempt.flaw:
                words = f"{'' if self.row.gauge else 'passes '}{self.row.words(attempt)}"
                self.progress.say(f"Attempt {attempt.number}, though cut short: {words}")
        self._was_cut_short = False

    @unless_disk_full()
    def _keep_unfinished(self) -> None:
        if self._scheduler:
            self._scheduler.keep_unfinished()
        else:
            self._unfinished.keep()

    def _start_scheduler(self) -> Scheduler:
        visible, context = self._visible, self._context
        self.progress.say(f"Model: {self._choice}")
        executor = self._start_executor()
        self._resources.enter_context(self._searching)  # now, so that it ends before the evaluator
        self._searching.callback(self._keep_unfinished)
        self._searching.enter_context(closing(executor))
        return Scheduler(
            self.home,
            self.row,
            self.progress,
            visible,
            executor,
            self._unfinished,
            most_tokens=context.tokens if context else self.row.max_tokens,
            origin=context.origin if context else None,
            waited=self.patience.waited,
        )

    def _start_executor(self) -> Executor:
        row, visible = self.row, self._visible
        if self._choice.origin == "workers" and self._workers:
            return self._workers(self.evaluator)
        self._open(self._choice)
        # A page has room for one attempt at a time.
        is_alone = self._context or row.replay or row.via != "direct"
        is_alone = is_alone or visible.scorer.traits.runs_alone
        threads = 1 if is_alone else self.home.settings.parallel_attempts
        work = LocalAttempt(self.home, row, self.progress, visible, self._open, self._unfinished)
        return ThreadExecutor(work, threads, self._choice.is_tiny)

    def _score_base(self) -> None:
        visible = self._visible
        self.progress.doing("Scoring today's source")
        batch = visible.baseline()
        if not (visible.scorer.noisy or self._context):
            _ = self.evaluator.base_score  # if the hidden side cannot run, say so now, not at dawn
        facts: dict[str, Any] = {"base_passed": batch.passed, "visible_cases": batch.total}
        words = f"Today's source passes {batch.passed} of {batch.total} visible cases."
        if visible.is_in_words:
            words = f"Today's source passes {count(batch.passed, 'test')}, which must stay so."
        if reading := batch.reading:
            facts |= {"gauge": reading.gauge.model_dump(), "base_value": reading.value}
            words = f"Today's {reading.gauge.name} is {reading.gauge.show(reading.value)}."
        self.row.sqlmodel_update(facts)
        self.home.update_cycle(self.row.id, **facts)
        self.progress.say(words)

    def _open(self, choice: Choice) -> Model:
        if self.row.replay:
            return load_recording(self.row.target)
        return self.patience.around(self._models.open(choice))

    def _take_operator(self) -> None:
        operating = Operating.model_validate(self.row.operating)
        own = Operator.PARSER if self.row.target == operating.parser_target else self.row.target
        operator = self._resources.enter_context(on_duty(own, self.home.folder / "locks"))
        self._has_operator = True
        self.home.update_cycle(self.row.id, operator=operator.value)
        self.progress.say(
            f"Operator: the {operator} one, reading replies with {operating.parser_target}. "
            f"Vision model: {Choice.model_validate(operating.model)}"
        )
