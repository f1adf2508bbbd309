"""The interface of every scorer: one number for each case, or one measurement for the whole.

A scorer is a subclass of `Scorer` in a file of its own in `scorers/`. It describes itself, so no
other code needs to know its `kind`. docs/how-to/extending.md has an example.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BaseModel

from corpus.casefiles import coerce
from corpus.cases import Case, Corpus
from corpus.errors import naming_lines_of
from corpus.stats.measurement import Gauge, Measurement
from corpus.target import DEFAULT_KIND, ScoreConfig, Target
from quarantine.snapshot import File, Snapshot
from sandbox.sandbox import Sandbox

if TYPE_CHECKING:  # they bring in the readers of cases files
    from corpus.project.draft import Draft, Project
    from corpus.scorers.shared.harness import Watch
    from corpus.scorers.shared.suite import SuiteRun

NOT_RUN = "was not run"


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
class Usage:
    """What calls of a model took."""

    calls: int = 0
    read: int = 0  # tokens
    written: int = 0
    dollars: float = 0  # if the model has a price

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(add, astuple(self), astuple(other)))

    @property
    def tokens(self) -> int:
        return self.read + self.written


@dataclass(frozen=True)
class Batch:
    """One split, observed in the order of its cases."""

    observations: Sequence[Observation]
    broken: str | None = None  # why nothing could be observed; every case then counts as failed
    reading: Reading | None = None
    objection: str | None = None  # a check of the scorer's own that failed; it counts as the guard
    remark: str | None = None  # for the reviewer, on how it was counted
    rewritten: Sequence[str] = ()  # pinned tests that pass only as the change rewrote them
    usage: Usage = Usage()  # where the cases are calls of a model
    is_fresh: bool = True  # every case was run for it. Only such a batch goes into a verdict.
    dropped: str | None = None  # how it lost in screening, if it did

    @classmethod
    def unrun(cls, cases: Sequence[Case], why: str) -> "Batch":
        return cls([Observation(case, 0, NOT_RUN) for case in cases], why)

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


class SurveyWarning(BaseModel):
    """Why the target, as it is today, may prove less than the person hopes."""

    text: str
    cases: list[str] = []
    remedy: str = ""  # with one, the target is not ready until that is done


@dataclass(frozen=True)
class Traits:
    """What the rest of Coldframe has to know of a scorer."""

    cases: Literal["file", "suite", "none"] = "file"  # where they come from
    rows_are_commands: bool = False  # a row of the file has words, input, output and an exit code
    measures: bool = False  # a number counts, and not the cases that pass
    steady: bool = False  # it leaves flaky cases out, so every machine passes the same ones
    runs_alone: bool = False  # attempts side by side would disturb it
    needs_guard: bool = False
    writes_tests: bool = False  # the tests are what is editable, and there may be none yet
    examinable: bool = False  # it can run the tests that an examiner writes for a task in words
    one_function: bool = False  # a tiny model may write it anew from its cases
    group: str = "group of cases"  # the noun for the cases that share a `group`
    more_work: str = "Add harder cases."  # the advice when everything passes
    cells_are_text: bool = False  # whatever they look like


class AimWords(NamedTuple):
    label: str  # in the form for a new target
    task: str = ""  # of the drafted target
    because: str = ""  # why `init` chose it unasked


class NewTests(NamedTuple):
    """A further file of tests, as an agent is told of it."""

    path: str
    sort: str  # "pytest tests"
    command: str  # that runs it
    advice: str = ""  # on where a change's own tests belong


@dataclass(frozen=True)
class Scorer(ABC):
    config: ScoreConfig
    sandbox: Sandbox

    kind: ClassVar[str]
    """Its name under [score] in coldframe.toml."""

    Config: ClassVar[type[ScoreConfig]] = ScoreConfig
    """Its keys, defaults and rules. `config` is one of these."""

    traits: ClassVar[Traits] = Traits()
    aims: ClassVar[Mapping[str, AimWords]] = {}  # what `init --kind` and the dashboard offer
    rank: ClassVar[int] = 100  # the lowest is listed, and asked to `guess`, first
    noisy: ClassVar[bool] = False  # an unrelated change can move a case by luck
    costly: ClassVar[bool] = False  # `recall` keeps its results, and attempts are screened
    caveat: ClassVar[str | None] = None  # what its verdict cannot vouch for

    @classmethod
    def serves(cls, keys: Mapping[str, Any]) -> bool:
        """Whether these keys under [score] ask for this scorer."""
        return bool(keys.get("kind", DEFAULT_KIND) == cls.kind)

    @classmethod
    def guess(cls, project: "Project") -> str | None:
        """The one of its `aims` that suits the project, if the person named none."""
        return None

    @classmethod
    def suits(cls, project: "Project") -> bool:
        """Where several have an aim, the first that suits the project drafts it."""
        return True

    @classmethod  # noqa: B027
    def complete(cls, draft: "Draft", project: "Project") -> None:
        """Add its own keys to the draft for one of its `aims`. Raises CorpusError."""

    @classmethod
    def for_target(cls, target: Target, sandbox: Sandbox, hidden_files: Snapshot) -> Self:
        return cls(target.score, sandbox)

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        """Before any `observe`. `corpus` is the cases file's, and empty if there is none.

        A table's expected cells have no type yet. Here each gets the one that its column suggests.
        """
        with naming_lines_of(corpus.name):
            cases = [
                replace(case, expected=coerce.result(case.expected, {}, {}, case.line))
                for case in corpus.cases
            ]
        return Prepared(self, replace(corpus, cases=cases))

    @abstractmethod
    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        """Run `cases`, all from one split. A fault of the engine is raised, never scored."""

    def recall(self, snapshot: Snapshot, cases: Sequence[Case], afresh: bool = False) -> Batch:
        """As `observe`, for visible cases. A `costly` scorer gives the results that it has kept.

        With `afresh` it runs them all, and keeps the new results in their place.
        """
        return self.observe(snapshot, cases)

    def repeat(
        self, snapshots: Sequence[Snapshot], cases: Sequence[Case], moved: Sequence[Case]
    ) -> Iterable[Batch]:
        """One more run of each, to see whether `moved` did so by luck. It may drop other cases."""
        return (self.observe(snapshot, cases) for snapshot in snapshots)

    def commands(self, cases: Sequence[Case]) -> list[str]:
        """Shell commands that run the source, for the behaviour check to record calls from."""
        return []

    @property
    def test_command(self) -> str:
        """How the agent can try its work."""
        measured = self.config.command if self.traits.measures else ""
        return " && ".join(filter(None, [self.config.guard, measured]))

    @property
    def keeps_behaviour(self) -> bool:
        """Whether a change must leave what the code does as it is."""
        return False

    def not_run(self) -> Mapping[str, Sequence[str]]:
        """The visible tests that count for nothing, by a word for the reason: "skipped"."""
        return {}

    def confirm(self, snapshot: Snapshot) -> Measurement | str | None:
        """A metric's fresh runs of the final pick beside the base, or why they failed."""
        return None

    def twin(self, hidden_files: Snapshot) -> "Scorer | None":
        """What measures a metric's hidden twin, before its `prepare`. The search never gets it."""
        return None

    def measure_afresh(self, snapshot: Snapshot) -> float | str | None:
        """A metric's value now, or why there is none. None if `observe` gives that already."""
        return None

    def rescaled(self, value: float, base: float, first: float) -> float:
        """`value` was read beside `base`. This is what it would be had the base read `first`."""
        return first + (value - base)

    def run_tests(
        self, snapshot: Snapshot, tests: Snapshot, cases: Sequence[Case] | None = None
    ) -> Batch:
        """If it is `examinable`: these further files alone. Without `cases`, all that they hold."""
        raise NotImplementedError

    def run_once(self, snapshot: Snapshot, watch: "Watch | None" = None) -> "SuiteRun":
        """If its cases are a suite's: all of it, for `init`, and before `prepare`."""
        raise NotImplementedError

    def new_tests(self, base: Snapshot, stem: str) -> NewTests:
        """If it is `examinable`: a new file, with `stem` in its name."""
        raise NotImplementedError

    def test_files(self, snapshot: Snapshot) -> list[str]:
        """If it is `examinable`: the files of the tests, with their helpers."""
        raise NotImplementedError

    def own_tests(self, snapshot: Snapshot) -> list[str]:
        """The tests that the change brings, if they pass, and would fail on the base."""
        return []

    def whole_suite(self, snapshot: Snapshot) -> Batch | None:
        """Where a change brings tests: all of them, also the new ones and those that fail today."""
        return None

    def warnings(self, score: Score, folder: Path) -> Iterable[SurveyWarning]:
        """For the survey of today's source, which lies in `folder`. It may run more."""
        return ()

    def literals(self, cases: Sequence[Case]) -> tuple[Sequence[Case], Mapping[str, File]]:
        """The cases, and the files of tests, whose values a change must not copy."""
        return cases if self.traits.cases == "file" else [], {}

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
