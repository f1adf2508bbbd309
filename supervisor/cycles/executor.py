"""What a cycle hands out and gets back, wherever its attempts are made."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Protocol, Self

from pydantic import BaseModel

from corpus.scorer import Batch
from quarantine.snapshot import File, Snapshot
from supervisor.cycles.attempt import AttemptInput, AttemptOutcome
from supervisor.store.notes import with_notes
from supervisor.store.tables.core import CycleRow
from supervisor.targets.evaluator import VisibleEvaluator
from zencode.model import Model
from zencode.session import AgentSetup, Budget, Style


class AttemptRequest(BaseModel, frozen=True):
    """Hashes and a seed. It names no path, key or case."""

    number: int
    start: str
    rivals: Sequence[str]
    style: Style
    seed: int
    agent: str
    budget: Budget
    notes: list[str] = []
    account: str = ""

    def to_input(
        self, snapshots: Callable[[str], Snapshot], evaluator: VisibleEvaluator, model: Model
    ) -> AttemptInput:
        setup = AgentSetup(snapshots(self.agent), evaluator.sandbox, model, self.budget)
        rivals = [snapshots(rival) for rival in self.rivals]
        task = with_notes(evaluator.target.task, self.notes)
        start = snapshots(self.start)
        return AttemptInput(task, start, setup, self.style, self.seed, rivals, account=self.account)


class AttemptResult(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    """It steers the search, and no more: the supervisor scores the pick again for its verdict."""

    assignment: AttemptRequest
    changes: dict[str, File | None]  # from its start
    passed: int
    passing: str
    values: tuple[float, float] | None  # of a metric, for the base and for this, on one machine
    flaw: str | None
    shipped: bool
    tokens: int
    worker: str | None = None

    @classmethod
    def of(
        cls,
        request: AttemptRequest,
        start: Snapshot,
        done: AttemptOutcome,
        evaluator: VisibleEvaluator,
    ) -> Self:
        batch = done.work.batch
        return cls(
            assignment=request,
            changes=done.work.snapshot.changes_from(start),
            passed=batch.passed,
            passing=f"{done.work.passing:x}",
            values=readings(batch, evaluator),
            flaw=done.work.flaw,
            shipped=done.shipped,
            tokens=done.tokens,
        )


def readings(batch: Batch, evaluator: VisibleEvaluator) -> tuple[float, float] | None:
    """Of a metric: the base's value, and this one's."""
    base = evaluator.observe(evaluator.base).reading
    return (base.value, batch.reading.value) if base and batch.reading else None


def value_for(
    cycle: CycleRow, values: tuple[float, float] | None, evaluator: VisibleEvaluator
) -> float | None:
    """A worker or a resumed cycle measures the base anew, which must not look like a gain."""
    if not values or (first := cycle.base_value) is None:
        return None
    base, value = values
    return value if base == first else evaluator.scorer.rescaled(value, base, first)


class Executor(Protocol):
    @property
    def capacity(self) -> int:
        """How many attempts can be under way at once."""

    @property
    def busy(self) -> Sequence[AttemptRequest]: ...

    @property
    def is_tiny(self) -> bool:
        """Whether the model is too small for tools."""

    def give(self, request: AttemptRequest) -> None: ...

    def collect(self, deadline: float) -> AttemptResult | None:
        """The next finished attempt; None if `capacity` or `busy` may have changed without one.

        After the deadline, work that nobody has begun is taken back. Raises Stopped, and the
        faults of the engine and the model.
        """

    def close(self) -> None:
        """Abandon what is under way."""


class ThreadExecutor:
    """Threads of this process, which share its engine and its model."""

    def __init__(
        self,
        work: Callable[[AttemptRequest, Callable[[], bool]], AttemptResult],
        count: int,
        is_tiny: bool,
    ) -> None:
        self.capacity, self.is_tiny = count, is_tiny
        self._work, self._threads = work, ThreadPoolExecutor(count)
        self._under_way: dict[Future[AttemptResult], AttemptRequest] = {}
        self._is_closed = False

    @property
    def busy(self) -> Sequence[AttemptRequest]:
        return list(self._under_way.values())

    def give(self, request: AttemptRequest) -> None:
        future = self._threads.submit(self._work, request, lambda: self._is_closed)
        self._under_way[future] = request

    def collect(self, deadline: float) -> AttemptResult:
        ended = wait(self._under_way, return_when=FIRST_COMPLETED).done
        first = min(ended, key=lambda future: future.exception() is not None)
        del self._under_way[first]
        return first.result()

    def close(self) -> None:
        self._is_closed = True
        self._threads.shutdown()
        self._under_way.clear()
