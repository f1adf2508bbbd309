"""An attempt that was cut short leaves a row: its tokens count, and its files may be the best."""

from collections import Counter
from collections.abc import Collection

from sqlmodel import col, select

from quarantine.snapshot import Snapshot
from supervisor.cycles import search
from supervisor.cycles.account.summary import Summary
from supervisor.cycles.attempt import CUT_SHORT, UNSCORED, measure
from supervisor.cycles.executor import AttemptRequest, readings, value_for
from supervisor.cycles.plan import attempts_of
from supervisor.store.events import AttemptTranscript
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, CycleRow, Event
from supervisor.targets.evaluator import VisibleEvaluator
from zencode.model import Reply


class Unfinished:
    """The tokens are read from the transcript, so they outlive a killed process. The files do not.

    One that has had no reply leaves no row, and is made again.
    """

    def __init__(self, home: Home, row: CycleRow) -> None:
        self._home, self._row = home, row
        self._drafts: dict[int, tuple[AttemptRequest, Snapshot]] = {}

    def note(self, request: AttemptRequest, draft: Snapshot) -> None:
        self._drafts[request.number] = request, draft

    def forget(self, number: int) -> None:
        self._drafts.pop(number, None)

    def keep(self, under_way: Collection[int] = (), seconds: float = 0) -> bool:
        """Save the rows, which share these `seconds`. False if there was none."""
        home, cycle = self._home, self._row
        if cycle.replay or cycle.model["origin"] == "workers":  # those are simply made again
            return False
        spent = {n: tokens for n, tokens in self._tokens().items() if n not in under_way}
        for number, tokens in spent.items():
            row = Attempt(
                run=cycle.id,
                number=number,
                parent=cycle.base,
                snapshot=cycle.base,
                style="tools",
                passed=0,
                flaw=CUT_SHORT,
                tokens=tokens,
                seconds=seconds / len(spent),
            )
            if number in self._drafts:
                request, draft = self._drafts[number]
                row.parent, row.style = request.start, request.style
                row.snapshot = home.blobs.put_snapshot(draft)
                row.flaw = CUT_SHORT if row.snapshot == row.parent else UNSCORED
            home.save(row)
            self.forget(number)
        return bool(spent)

    def unscored(self) -> list[Attempt]:
        """None once every case passes."""
        attempts = attempts_of(self._home, self._row.id)
        found = [attempt for attempt in attempts if attempt.flaw == UNSCORED]
        return [] if found and search.is_solved(self._row, attempts) else found

    def score(self, attempt: Attempt, evaluator: VisibleEvaluator) -> None:
        """If its files beat the base, it is an attempt like any other."""
        work = measure(self._home.blobs.get_snapshot(attempt.snapshot), evaluator)
        attempt.passed, attempt.passing = work.batch.passed, f"{work.passing:x}"
        attempt.value = value_for(self._row, readings(work.batch, evaluator), evaluator)
        is_gain = not work.flaw and self._row.score(attempt) > self._row.score(None)
        attempt.flaw = None if is_gain else CUT_SHORT
        start = self._home.blobs.get_snapshot(attempt.parent)
        transcript = AttemptTranscript(self._home, self._row.id, attempt.number)
        Summary.of(start, work.snapshot, "", evaluator).record(transcript)
        self._home.save(attempt)

    def _tokens(self) -> Counter[int]:
        cycle_id, spent = self._row.id, Counter[int]()
        finished = select(Attempt.number).where(Attempt.run == cycle_id)
        others = col(Event.attempt).is_not(None), col(Event.attempt).not_in(finished)
        for event in self._home.all(select(Event).where(Event.run == cycle_id, *others)):
            if event.attempt and (reply := event.details.get("reply")):
                spent[event.attempt] += Reply.model_validate(reply).tokens
        return spent
