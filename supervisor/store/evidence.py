"""The evidence behind a verdict, as it is stored. For people only: it holds hidden cases."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel, Field, model_validator
from sqlmodel import col, func, select

from corpus.behaviour.report import Behaviour
from corpus.cases import Split
from corpus.check import Finding, Hint
from corpus.examined import Examined
from corpus.guard import is_of_the_guard
from corpus.scorer import Score
from corpus.stats.measurement import Gauge, Measurement
from corpus.verdict import Verdict
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Event, Scoring

_GROUPS_KEPT = 30
_SCORINGS_RECALLED = 20


class Count(BaseModel):
    passed: int
    total: int

    def __add__(self, other: "Count") -> "Count":
        return Count(passed=self.passed + other.passed, total=self.total + other.total)

    def __sub__(self, other: "Count") -> "Count":
        return Count(passed=self.passed - other.passed, total=self.total - other.total)


def examiners_counts(examined: Examined | None) -> tuple[Count, Count]:
    """Of its hidden tests, on the base and on the candidate."""
    tests = examined.hidden if examined else []
    return (
        Count(passed=sum(not test.failed_before for test in tests), total=len(tests)),
        Count(passed=sum(test.passes for test in tests), total=len(tests)),
    )


class Metric(BaseModel):
    gauge: Gauge
    value: float

    def __str__(self) -> str:
        return self.gauge.show(self.value)


class Counts(BaseModel):
    visible: Count
    hidden: Count
    metric: Metric | None = Field(default=None, exclude_if=lambda metric: metric is None)
    hidden_metric: Metric | None = Field(default=None, exclude_if=lambda metric: metric is None)
    hidden_tokens: int = Field(default=0, exclude_if=lambda tokens: not tokens)  # a scoring model's

    @classmethod
    def of(cls, score: Score, value: float | None = None) -> "Counts":
        """`value` replaces the search's reading of a metric."""
        metric, twin = None, score.hidden.reading
        if reading := score.visible.reading:
            metric = Metric(gauge=reading.gauge, value=reading.value if value is None else value)
        return cls(
            visible=Count(passed=score.visible.passed, total=score.visible.total),
            hidden=Count(passed=score.hidden.passed, total=score.hidden.total),
            metric=metric,
            hidden_metric=Metric(gauge=twin.gauge, value=twin.value) if twin else None,
            hidden_tokens=score.hidden.usage.tokens,
        )

    def words(self) -> dict[str, str]:
        if self.metric and self.hidden_metric:
            return {"visible": str(self.metric), "hidden": str(self.hidden_metric)}
        if self.metric:
            return {self.metric.gauge.name: str(self.metric)}
        sides = {"visible": self.visible, "hidden": self.hidden}
        return {side: f"{c.passed} of {c.total} pass" for side, c in sides.items() if c.total}


class ChangedCase(BaseModel):
    id: str
    pinned: bool
    question: str
    answer: str
    before: str
    after: str


class ChangedCases(BaseModel):
    kind: Literal["fixed", "broken", "unsteady"]
    split: Split
    count: int
    cases: list[ChangedCase]  # the first few hundred


class Averages(BaseModel):
    """The cases that pass on an unsteady split."""

    runs: int
    before: float
    after: float


class Group(BaseModel):
    """The cases that share a `group`, or a test file, from both splits."""

    name: str
    total: int
    before: int
    after: int


def groups_of(results: Iterable[tuple[str | None, bool, bool]]) -> list[Group]:
    """From each case's group and whether it passed before and after. The weakest come first."""
    groups: dict[str, Group] = {}
    for name, before, after in results:
        name = name or "no group"
        if not (group := groups.get(name)):
            group = groups[name] = Group(name=name, total=0, before=0, after=0)
        group.total, group.before = group.total + 1, group.before + before
        group.after += after
    ranked = sorted(groups.values(), key=lambda g: (g.after / g.total, g.before / g.total, g.name))
    return ranked[:_GROUPS_KEPT] if len(ranked) > 1 else []


class Evidence(BaseModel):
    verdict: Verdict
    reasons: list[str]
    base: Counts  # here and in `score`, the examiner's tests count as hidden cases
    score: Counts | None = None  # a rejected archive is never run
    snapshot: str | None = None
    interval: tuple[float, float] | None = None
    guard: str | None = None
    guard_failure: str | None = None  # or the scorer's objection, which comes first
    changed: list[ChangedCases] = []
    groups: list[Group] = []
    measured: Measurement | None = None
    twin: Measurement | None = None  # the metric's hidden one
    twin_phrases: list[str] = []  # that a note to the model must not quote
    caveat: str | None = None
    averages: dict[Split, Averages] = {}
    repeated: list[Split] = []  # where fresh runs gave the same results
    behaviour: Behaviour | None = None
    examined: Examined | None = None
    findings: list[Finding] = []
    copied: list[Hint] = []  # those of the findings' hints that are of this kind
    more_copied: int = 0  # hints that were left out
    runs_to_settle: int | None = None
    tries: int = 0  # scorings against this source and these cases that met noise, up to this one

    @model_validator(mode="after")
    def _has_findings(self) -> Self:
        """Older evidence has them under other keys."""
        if "findings" not in self.model_fields_set and (self.caveat or self.copied):
            self.findings = [Finding(text=self.caveat or "", hints=self.copied)]
        return self

    @property
    def hints(self) -> list[Hint]:
        return [hint for finding in self.findings for hint in finding.hints]

    @property
    def has_objection(self) -> bool:
        return bool(self.guard_failure and not is_of_the_guard(self.guard_failure))

    @property
    def own_base(self) -> Counts:
        """On the target's own cases. The examiner's tests belong to one task."""
        theirs, _ = examiners_counts(self.examined)
        return self.base.model_copy(update={"hidden": self.base.hidden - theirs})

    @property
    def own_score(self) -> Counts | None:
        _, theirs = examiners_counts(self.examined)
        return self.score and self.score.model_copy(update={"hidden": self.score.hidden - theirs})

    def movements(self) -> dict[str, str]:
        """Each figure before and after, by its name."""
        old, new = self.base, self.score
        if new and old.hidden_metric and new.hidden_metric:
            return {
                "hidden": f"{old.hidden_metric} -> {new.hidden_metric}",
                "visible": f"{old.metric} -> {new.metric}",
            }
        if new and old.metric and new.metric:
            return {old.metric.gauge.name: f"{old.metric} -> {new.metric}"}
        sides = (
            {"hidden": (old.hidden, new.hidden), "visible": (old.visible, new.visible)}
            if new
            else {}
        )
        moves = {
            s: f"{a.passed} -> {b.passed} of {b.total}" for s, (a, b) in sides.items() if b.total
        }
        for side, mean in self.averages.items():
            moves[side] = f"{mean.before:.1f} -> {mean.after:.1f} of {sides[side][1].total}"
        return moves


def newest_scoring(home: Home, candidate_id: str) -> Scoring:
    query = select(Scoring).where(Scoring.candidate == candidate_id)
    scoring = home.first(query.order_by(col(Scoring.id).desc()))
    assert scoring is not None, "a candidate is saved together with its first scoring"
    return scoring


def evidence_of(scoring: Scoring) -> Evidence:
    return Evidence.model_validate(scoring.evidence)


def tries_so_far(home: Home, target: str, base: str, cases: str) -> int:
    """Each scoring carries the count on, so only the newest is read."""
    same = Candidate.target == target, Scoring.base == base, Scoring.cases == cases
    query = select(Scoring).join(Candidate).where(*same).order_by(col(Scoring.id).desc())
    scoring = home.first(query.limit(1))
    return int(scoring.evidence.get("tries", 0)) if scoring else 0


def differing_calls(home: Home, candidate: Candidate) -> list[tuple[str, ...]]:
    """The calls that showed a difference in its cycle, or in its target's latest verdicts."""
    query = select(Event).where(Event.run == candidate.run, Event.kind == "difference")
    found = [
        event.details["statements"] for event in home.all(query.order_by(col(Event.id).desc()))
    ]
    latest = select(Scoring).join(Candidate).where(Candidate.target == candidate.target)
    for scoring in home.all(latest.order_by(col(Scoring.id).desc()).limit(_SCORINGS_RECALLED)):
        examples = (scoring.evidence.get("behaviour") or {}).get("examples", ())
        found += [example["statements"] for example in examples]
    return list(dict.fromkeys(map(tuple, found)))


def times_consulted(home: Home, hidden_set: str) -> int:
    return home.all(select(func.count()).where(Scoring.hidden_set == hidden_set))[0]
