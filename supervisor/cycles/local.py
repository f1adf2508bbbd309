"""An attempt in this process: directly, or on ZenCode's page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from supervisor.cycles import search
from supervisor.cycles.attempt import AttemptInput, AttemptOutcome, attempt
from supervisor.cycles.executor import AttemptRequest, AttemptResult
from supervisor.cycles.plan import attempts_of
from supervisor.cycles.recovery.unfinished import Unfinished, left_open
from supervisor.models.choice import Choice
from supervisor.store.events import AttemptTranscript, CycleProgress
from supervisor.store.home import Home
from supervisor.store.operating import Operating
from supervisor.store.tables.core import CycleRow
from supervisor.targets.evaluator import VisibleEvaluator
from zencode.model import Model


@dataclass(frozen=True)
class LocalAttempt:
    """What a `ThreadExecutor` calls."""

    home: Home
    row: CycleRow
    progress: CycleProgress
    evaluator: VisibleEvaluator
    open_model: Callable[[Choice], Model]
    unfinished: Unfinished

    def __call__(self, request: AttemptRequest, is_abandoned: Callable[[], bool]) -> AttemptResult:
        outer = self.evaluator.sandbox.should_stop
        evaluator = self.evaluator.stopping_on(lambda: is_abandoned() or outer())
        model = self.open_model(Choice.model_validate(self.row.model))
        if self.row.via == "page" and (earlier := left_open(attempts_of(self.home, self.row.id))):
            request = request.model_copy(update={"start": earlier[-1].parent})
        given = request.to_input(self.home.blobs.get_snapshot, evaluator, model)
        given = replace(given, keep_draft=partial(self.unfinished.note, request))
        transcript = AttemptTranscript(self.home, self.row.id, request.number)
        outcome = self._work(given, evaluator, transcript)
        return AttemptResult.of(request, given.start, outcome, evaluator)

    def _work(
        self, given: AttemptInput, evaluator: VisibleEvaluator, transcript: AttemptTranscript
    ) -> AttemptOutcome:
        settings = self.home.settings
        if self.row.via == "direct":
            return attempt(given, evaluator, transcript)
        from operators.loop import Budget as OperatorBudget  # these bring in a browser
        from supervisor.cycles import page_attempt

        seconds = search.seconds_left(self.row, attempts_of(self.home, self.row.id))
        if self.row.via == "page":
            return page_attempt.by_person(given, evaluator, transcript, self.progress, seconds)
        operating = Operating.model_validate(self.row.operating)
        return page_attempt.by_operator(
            given,
            evaluator,
            transcript,
            self.progress,
            operating=operating,
            vision=self.open_model(Choice.model_validate(operating.model)),
            budget=OperatorBudget(settings.operator_steps, min(settings.operator_seconds, seconds)),
        )
