"""Give attempts to an executor within the cycle's budgets, and keep each result as a row."""

import math
import time
from functools import cached_property

from supervisor.cycles import search
from supervisor.cycles.account.recall import Tried, account, of_earlier_cycles, recall
from supervisor.cycles.attempt import NOT_COUNTED
from supervisor.cycles.executor import AttemptRequest, AttemptResult, Executor, value_for
from supervisor.cycles.recovery.unfinished import Unfinished
from supervisor.errors import ModelError, SupervisorError
from supervisor.models.replay import load_recording
from supervisor.store.events import AttemptTranscript, CycleProgress, events_of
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
        unfinished: Unfinished,
        *,
        most_tokens: int | None,
        origin: str | None,
        waited: float,
    ) -> None:
        """A fresh attempt starts from the snapshot `origin`, or else from the cycle's base.

        `waited` is the seconds of the cycle's time that an outage has taken already.
        """
        self._home, self._row, self._progress = home, row, progress
        self._evaluator, self._executor, self._unfinished = evaluator, executor, unfinished
        self._most_tokens, self._origin = most_tokens, origin
        # When the cycle's time was last put down to an attempt.
        self._clock = time.monotonic() - waited

    def finish_one(self, done: list[Attempt]) -> bool:
        """Keep the executor at work until one more attempt has finished. False if none will."""
        deadline = self._clock + search.seconds_left(self._row, done)
        while self._hand_out(done, deadline):
            if result := self._executor.collect(deadline):
                self._keep(result, done)
                return True
        return False

    def keep_unfinished(self) -> None:
        """Of the attempts that the executor no longer has."""
        now, under_way = time.monotonic(), [request.number for request in self._executor.busy]
        if self._unfinished.keep(under_way, now - self._clock):
            self._clock = now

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
            spare = len(done) - len(search.used_up(cycle, done))
            most = f" of at most {cycle.max_attempts + spare}" if cycle.max_attempts else ""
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
            account=self._account(done, start),
        )

    def _account(self, done: list[Attempt], start: str) -> str:
        """A tiny model gets none, since it tends to copy the code that it is shown."""
        if self._executor.is_tiny:
            return ""
        most = self._home.settings.recalled_attempts
        own = recall(self._home, self._row, done, most)
        known = {one.attempt.snapshot for one in own}
        earlier = [one for one in self._earlier if one.attempt.snapshot not in known]
        repeats = search.is_repeating(self._row, done)
        return account([*own, *earlier][:most], self._row, start, repeats)

    @cached_property
    def _earlier(self) -> list[Tried]:
        return of_earlier_cycles(self._home, self._row)

    def _keep(self, result: AttemptResult, done: list[Attempt]) -> None:
        """Its seconds are those since the last one ended, so that they add up to the cycle's."""
        given, blobs, now = result.assignment, self._home.blobs, time.monotonic()
        finished = Attempt(
            run=self._row.id,
            number=given.number,
            parent=given.start,
            snapshot=blobs.put_snapshot(blobs.get_snapshot(given.start).changed(result.changes)),
            style=given.style,
            value=value_for(self._row, result.values, self._evaluator),
            seconds=now - self._clock,
            **result.model_dump(exclude={"assignment", "changes", "values"}),
        )
        self._home.save(finished)
        self._unfinished.forget(given.number)
        self._clock = now
        self._announce(finished, sorted([*done, finished], key=lambda one: one.number))

    def _announce(self, latest: Attempt, done: list[Attempt]) -> None:
        result = latest.flaw or f"{'' if self._row.gauge else 'passes '}{self._row.words(latest)}"
        leads = ", the best so far" if search.best(self._row, done) is latest else ""
        by = f", by {latest.worker}" if latest.worker else ""
        self._progress.say(f"Attempt {latest.number}{by}: {result}{leads}")
        if fault := search.model_fault(self._row, done):
            self._discount(wasted := search.counted(done)[-search.patience(self._row) :])
            events = events_of(self._home, self._row.id, wasted[-1].number)
            causes = [event.details["cause"] for event in events if "cause" in event.details]
            raise ModelError(" ".join([fault[0], *causes[-1:]]), fault[1])

    def _discount(self, wasted: list[Attempt]) -> None:
        """A fault uses up no attempt, but what it cost stays on record."""
        with self._home.transaction() as session:
            for attempt in wasted:
                attempt.flaw = f"{NOT_COUNTED}{attempt.flaw}"
                (session.add if attempt.tokens else session.delete)(attempt)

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
