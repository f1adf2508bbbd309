"""An attempt that was cut short leaves a row: its tokens count, and its files may be the best."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from itertools import takewhile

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

DRAFT = "draft"


@dataclass(frozen=True)
class Draft:
    """The files of an attempt under way. On ZenCode's page, each is an entry of the transcript."""

    parent: str
    snapshot: str
    style: str


def left_open(attempts: Sequence[Attempt]) -> list[Attempt]:
    """What a person has done on ZenCode's page since they last shipped."""
    return list(takewhile(lambda attempt: not attempt.shipped, reversed(attempts)))[::-1]


def gain_in(home: Home, cycle: CycleRow) -> str | None:
    """In words, if Stop would make a candidate of it, or might."""
    attempts = attempts_of(home, cycle.id)
    if best := search.pick(cycle, attempts):
        return f"Attempt {best.number} reached {cycle.words(best)}, from {cycle.words(None)}."
    if unscored := [attempt for attempt in attempts if attempt.flaw == UNSCORED]:
        return f"Attempt {unscored[-1].number} holds a change that is not scored yet."
    return None


class Unfinished:
    """The tokens are read from the transcript, so they outlive a killed process.

    So do the files of an attempt on ZenCode's page. One that has had no reply and has no such
    files leaves no row, and is made again.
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
        spent, drafts = self._transcribed(under_way)
        for number, tokens in spent.items():
            draft = drafts.get(number, Draft(cycle.base, cycle.base, "tools"))
            if number in self._drafts:
                request, files = self._drafts[number]
                draft = Draft(request.start, home.blobs.put_snapshot(files), request.style)
            row = Attempt(
                run=cycle.id,
                number=number,
                **asdict(draft),
                passed=0,
                flaw=CUT_SHORT if draft.snapshot == draft.parent else UNSCORED,
                tokens=tokens,
                seconds=seconds / len(spent),
            )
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

    def _transcribed(self, under_way: Collection[int]) -> tuple[Counter[int], dict[int, Draft]]:
        """The tokens and the last draft of each attempt that has no row."""
        cycle_id, spent, drafts = self._row.id, Counter[int](), dict[int, Draft]()
        finished = select(Attempt.number).where(Attempt.run == cycle_id)
        others = col(Event.attempt).is_not(None), col(Event.attempt).not_in(finished)
        query = select(Event).where(Event.run == cycle_id, *others).order_by(col(Event.id))
        for event in self._home.all(query):
            if not event.attempt or event.attempt in under_way:
                continue
            if reply := event.details.get("reply"):
                spent[event.attempt] += Reply.model_validate(reply).tokens
            elif event.kind == DRAFT:
                drafts[event.attempt] = Draft(**event.details)
                spent.setdefault(event.attempt, 0)
        return spent, drafts
