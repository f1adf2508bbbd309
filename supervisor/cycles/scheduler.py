"""Give attempts to an executor within the cycle's budgets, and keep each result as a row."""

import math
import time

from supervisor.cycles import search
from supervisor.cycles.executor import AttemptRequest, AttemptResult, Executor
from supervisor.errors import ModelError, SupervisorError
from supervisor.models.replay import load_recording
from supervisor.store.events import AttemptTranscript, CycleProgress
from supervisor.store.home import Home
from supervisor.store.notes import notes_on
from supervisor.store.tables.core import Attempt, CycleRow
from supervisor.targets.evaluator import VisibleEvaluator
from supervisor.targets.registry import source_of
from zencode.session import Budget, Style


class Scheduler:
    """What to try next is decided in `search`, from the rows alone."""

    def __init__(
        self,
        home: Home,
        row: CycleRow,
        progress: CycleProgress,
        evaluator: VisibleEvaluator,
        executor: Executor,
        *,
        most_tokens: int | None,
        origin: str | None,
    ) -> None:
        """A fresh attempt starts from the snapshot `origin`, or else from the cycle's base."""
        self._home, self._row, self._progress = home, row, progress
        self._evaluator, self._executor = evaluator, executor
        self._most_tokens, self._origin = most_tokens, origin
        self._clock = time.monotonic()  # when the cycle's time was last put down to an attempt

    def finish_one(self, done: list[Attempt]) -> bool:
        """Keep the executor at work until one more attempt has finished. False if none will."""
        deadline = self._clock + search.seconds_left(self._row, done)
        while self._hand_out(done, deadline):
            if result := self._executor.collect(deadline):
                self._keep(result, done)
                return True
        return False

    def _hand_out(self, done: list[Attempt], deadline: float) -> bool:
        """Fill the executor with attempts, as far as the budgets go. False if nothing is left."""
        cycle = self._row

        def wants_more() -> bool:
            return (
                not search.is_over(cycle, done, len(self._executor.busy))
                and time.monotonic() < deadline
            )

        while wants_more() and (tokens := self._share_of_tokens(done)) > 0:
            self._executor.give(self._next(done, deadline, tokens))
        if not self._executor.capacity:
            self._progress.doing("Waiting for a worker")
        elif numbers := sorted(request.number for request in self._executor.busy):
            most = f" of at most {cycle.max_attempts}" if cycle.max_attempts else ""
            plural = "s" if numbers[1:] else ""
            self._progress.doing(f"Attempt{plural} {', '.join(map(str, numbers))}{most}")
        return bool(self._executor.busy) or (wants_more() and not self._executor.capacity)

    def _share_of_tokens(self, done: list[Attempt]) -> int:
        """For the next attempt; none if there is no room, or all is spent or spoken for."""
        free = self._executor.capacity - len(self._executor.busy)
        usual = self._home.settings.attempt_tokens
        if free <= 0 or (most := self._most_tokens) is None:
            return usual if free > 0 else 0
        left = most - search.tokens_of(done) - sum(one.budget.tokens for one in self._executor.busy)
        return min(usual, math.ceil(left / free))

    def _next(self, done: list[Attempt], deadline: float, tokens: int) -> AttemptRequest:
        cycle, settings, blobs = self._row, self._home.settings, self._home.blobs
        number = search.next_number(done, [request.number for request in self._executor.busy])
        AttemptTranscript(self._home, cycle.id, number).clear()
        start = search.next_start(cycle, done, self._origin, number)
        style = self._style(start, done, self._executor.is_tiny)
        seconds = min(settings.attempt_seconds, deadline - time.monotonic())
        return AttemptRequest(
            number=number,
            start=cycle.base if style == "rewrite" else start,
            rivals=search.rivals(cycle, done),
            style=style,
            seed=cycle.seed * 1000 + number,
            agent=cycle.agent or blobs.put_snapshot(source_of(self._home, "zencode")),
            budget=Budget(settings.attempt_steps, tokens, seconds, settings.context_tokens),
            notes=[note.reason for note in notes_on(self._home, cycle.target)],
        )

    def _keep(self, result: AttemptResult, done: list[Attempt]) -> None:
        """Its seconds are those since the last one ended, so that they add up to the cycle's."""
        given, blobs, now = result.assignment, self._home.blobs, time.monotonic()
        finished = Attempt(
            run=self._row.id,
            number=given.number,
            parent=given.start,
            snapshot=blobs.put_snapshot(blobs.get_snapshot(given.start).changed(result.changes)),
            style=given.style,
            value=self._value(result.values),
            seconds=now - self._clock,
            **result.model_dump(exclude={"assignment", "changes", "values"}),
        )
        self._home.save(finished)
        self._clock = now
        self._announce(finished, sorted([*done, finished], key=lambda one: one.number))

    def _value(self, values: tuple[float, float] | None) -> float | None:
        """A worker or a resumed cycle measures the base anew, which must not look like a gain."""
        if not values or (first := self._row.base_value) is None:
            return None
        base, value = values
        if base == first:
            return value
        return self._evaluator.scorer.rescaled(value, base, first)

    def _announce(self, latest: Attempt, done: list[Attempt]) -> None:
        result = latest.flaw or f"{'' if self._row.gauge else 'passes '}{self._row.words(latest)}"
        leads = ", the best so far" if search.best(self._row, done) is latest else ""
        by = f", by {latest.worker}" if latest.worker else ""
        self._progress.say(f"Attempt {latest.number}{by}: {result}{leads}")
        if fault := search.model_fault(self._row, done):
            with self._home.transaction() as session:  # a fault uses up no attempt
                for wasted in done[-search.patience(self._row) :]:
                    session.delete(wasted)
            raise ModelError(*fault)

    def _style(self, start: str, done: list[Attempt], is_tiny: bool) -> Style:
        target, wanted = self._evaluator.target, self._home.settings.style
        if self._row.replay:
            return load_recording(self._row.target).styles[len(done)]
        if self._evaluator.workspace(self._home.blobs.get_snapshot(start)).only_file:
            is_plain = self._row.via == "direct" and not self._row.gauge
            if wanted == "auto" and is_tiny and is_plain and target.score.traits.one_function:
                return search.repair_or_rewrite(self._row, done)
            return search.next_style(done, tiny_model=is_tiny) if wanted == "auto" else wanted
        if wanted == "fence":
            raise SupervisorError(
                f"COLDFRAME_STYLE=fence needs exactly one editable text file in {target.name}.",
                "Narrow `editable` in its coldframe.toml, or use a model that can call tools.",
            )
        return "tools"
