"""The interface of every scorer: one number for each case, or one measurement for the whole."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from corpus.cases import Case, Corpus
from corpus.stats.measurement import Gauge, Measurement
from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from sandbox.sandbox import Sandbox


@dataclass(frozen=True, slots=True)
class Observation:
    case: Case
    value: float  # 1 is a pass
    outcome: str  # what happened, in words: "returned 3"
    details: str = ""  # a traceback
    gist: str = ""  # the answer without its particulars, where the scorer sees answers

    @property
    def passed(self) -> bool:
        return self.value >= 1


@dataclass(frozen=True)
class Reading:
    """A metric as the search sees it: the base's value, unless the difference is beyond noise."""

    gauge: Gauge
    value: float
    advice: str = ""  # for the agent


@dataclass(frozen=True)
class Batch:
    """One split, observed in the order of its cases."""

    observations: Sequence[Observation]
    broken: str | None = None  # why nothing could be observed; every case then counts as failed
    reading: Reading | None = None
    objection: str | None = None  # a check of the scorer's own that failed; it counts as the guard
    remark: str | None = None  # for the reviewer, on how it was counted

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
    def score(self) -> float:
        """What the search raises."""
        return self.reading.gauge.sign * self.reading.value if self.reading else self.passed

    @property
    def failures(self) -> list[Observation]:
        return [observation for observation in self.observations if not observation.passed]


@dataclass(frozen=True)
class Score:
    visible: Batch
    hidden: Batch

    @property
    def observations(self) -> list[Observation]:
        return [*self.visible.observations, *self.hidden.observations]


@dataclass(frozen=True)
class Prepared:
    """What a scorer learned by running today's source."""

    scorer: "Scorer"
    corpus: Corpus
    visible: Batch | None = None  # of that source, if it was observed on the way
    flaky: Sequence[Case] = ()  # left out of the corpus


@dataclass(frozen=True)
class Scorer(ABC):
    config: ScoreConfig
    sandbox: Sandbox

    noisy: ClassVar[bool] = False  # an unrelated change can move a case by luck
    caveat: ClassVar[str | None] = None  # what its verdict cannot vouch for

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        """Before any `observe`. `corpus` is the cases file's, and empty if there is none."""
        return Prepared(self, corpus)

    @abstractmethod
    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        """Run `cases`, all from one split. A fault of the engine is raised, never scored."""

    def confirm(self, snapshot: Snapshot) -> Measurement | str | None:
        """A metric's fresh runs of the final pick beside the base, or why they failed."""
        return None

    def remarks(self, snapshot: Snapshot) -> list[str]:
        """What else a reviewer should know about its score, in sentences."""
        return []

    def doubt(self, snapshot: Snapshot, fixed: Sequence[Case]) -> str | None:
        """Why a gain on these visible cases alone looks learned by heart. It may run more."""
        return None

    def question(self, case: Case) -> str:
        """What the case asks, for a person or a model: "slugify('A b')"."""
        return case.id

    def answer(self, case: Case) -> str:
        """What should happen: "return 'a-b'"."""
        return "pass"

    def describe(self, failures: Sequence[Observation], most: int) -> str:
        """For the agent: the first `most` failures."""
        lines = [
            f"- {self.question(f.case)} should {self.answer(f.case)}, but {f.outcome}"
            for f in failures[:most]
        ]
        return "\n".join(["Failing cases:", *lines])
