"""What a cycle hands out and gets back, wherever its attempts are made."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Protocol, Self

from pydantic import BaseModel

from quarantine.snapshot import File, Snapshot
from supervisor.cycles.attempt import Brief, Outcome
from supervisor.cycles.bench import VisibleBench
from supervisor.store.notes import with_notes
from zencode.model import Model
from zencode.session import Budget, Crew, Style


class Assignment(BaseModel, frozen=True):
    """Hashes and a seed. It names no path, key or case."""

    number: int
    start: str
    rivals: Sequence[str]
    style: Style
    seed: int
    agent: str
    budget: Budget
    notes: list[str] = []

    def brief(
        self, snapshots: Callable[[str], Snapshot], bench: VisibleBench, model: Model
    ) -> Brief:
        crew = Crew(snapshots(self.agent), bench.sandbox, model, self.budget)
        rivals = [snapshots(rival) for rival in self.rivals]
        task = with_notes(bench.target.task, self.notes)
        return Brief(task, snapshots(self.start), crew, self.style, self.seed, rivals)


class Report(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    """It steers the search, and no more: the supervisor scores the pick again for its verdict."""

    assignment: Assignment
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
        cls, assignment: Assignment, start: Snapshot, done: Outcome, bench: VisibleBench
    ) -> Self:
        batch, base = done.work.batch, bench.observe(bench.base).reading
        return cls(
            assignment=assignment,
            changes=done.work.snapshot.changes_from(start),
            passed=batch.passed,
            passing=f"{done.work.passing:x}",
            values=(base.value, batch.reading.value) if base and batch.reading else None,
            flaw=done.work.flaw,
            shipped=done.shipped,
            tokens=done.tokens,
        )


class Hands(Protocol):
    @property
    def capacity(self) -> int:
        """How many attempts can be under way at once."""

    @property
    def busy(self) -> Sequence[Assignment]: ...

    @property
    def is_tiny(self) -> bool:
        """Whether the model is too small for tools."""

    def give(self, assignment: Assignment) -> None: ...

    def collect(self, deadline: float) -> Report | None:
        """The next finished attempt; None if `capacity` or `busy` may have changed without one.

        After the deadline, work that nobody has begun is taken back. Raises Stopped, and the
        faults of the engine and the model.
        """

    def close(self) -> None:
        """Abandon what is under way."""


class OwnHands:
    """Threads of this process, which share its engine and its model."""

    def __init__(
        self, work: Callable[[Assignment, Callable[[], bool]], Report], count: int, is_tiny: bool
    ) -> None:
        self.capacity, self.is_tiny = count, is_tiny
        self._work, self._threads = work, ThreadPoolExecutor(count)
        self._under_way: dict[Future[Report], Assignment] = {}
        self._is_closed = False

    @property
    def busy(self) -> Sequence[Assignment]:
        return list(self._under_way.values())

    def give(self, assignment: Assignment) -> None:
        future = self._threads.submit(self._work, assignment, lambda: self._is_closed)
        self._under_way[future] = assignment

    def collect(self, deadline: float) -> Report:
        ended = wait(self._under_way, return_when=FIRST_COMPLETED).done
        first = min(ended, key=lambda future: future.exception() is not None)
        del self._under_way[first]
        return first.result()

    def close(self) -> None:
        self._is_closed = True
        self._threads.shutdown()
