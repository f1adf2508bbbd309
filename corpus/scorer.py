"""What every scorer gives: one number for each case."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from corpus.cases import Case
from quarantine.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Observation:
    case: Case
    value: float  # 1 is a pass
    outcome: str  # what happened, in words: "returned 3"

    @property
    def passed(self) -> bool:
        return self.value >= 1


@dataclass(frozen=True)
class Batch:
    """One split, observed in the order of its cases."""

    observations: Sequence[Observation]
    broken: str | None = None  # why nothing could be observed; every case then counts as failed

    @classmethod
    def unrun(cls, cases: Sequence[Case], why: str) -> "Batch":
        return cls([Observation(case, 0, "was not run") for case in cases], why)

    @property
    def passed(self) -> int:
        return sum(observation.passed for observation in self.observations)

    @property
    def total(self) -> int:
        return len(self.observations)

    @property
    def failures(self) -> list[Observation]:
        return [observation for observation in self.observations if not observation.passed]


@dataclass(frozen=True)
class Score:
    visible: Batch
    hidden: Batch


class Scorer(Protocol):
    @property
    def noisy(self) -> bool:
        """Whether an unrelated change can move a case by luck."""

    @property
    def conditions(self) -> str | None:
        """What else the score depends on, in a sentence."""

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        """Run `cases`, all from one split. A fault of the engine is raised, never scored."""

    def question(self, case: Case) -> str:
        """What the case asks, for a person or a model: "slugify('A b')"."""

    def answer(self, case: Case) -> str:
        """What should happen: "return 'a-b'"."""
