"""The evidence behind a verdict, as it is stored. For people only: it holds hidden cases."""

from typing import Literal

from pydantic import BaseModel
from sqlmodel import col, func, select

from corpus.cases import Split
from corpus.scorer import Score
from corpus.verdict import Verdict
from supervisor.store.home import Home
from supervisor.store.tables import Scoring


class Count(BaseModel):
    passed: int
    total: int


class Counts(BaseModel):
    visible: Count
    hidden: Count

    @classmethod
    def of(cls, score: Score) -> "Counts":
        return cls(
            visible=Count(passed=score.visible.passed, total=score.visible.total),
            hidden=Count(passed=score.hidden.passed, total=score.hidden.total),
        )


class ChangedCase(BaseModel):
    id: str
    pinned: bool
    question: str
    answer: str
    before: str
    after: str


class ChangedCases(BaseModel):
    kind: Literal["fixed", "broken"]
    split: Split
    count: int
    cases: list[ChangedCase]  # the first few hundred


class Evidence(BaseModel):
    verdict: Verdict
    reasons: list[str]
    base: Counts
    score: Counts | None = None  # a rejected archive is never run
    snapshot: str | None = None
    interval: tuple[float, float] | None = None
    guard: str | None = None
    guard_failure: str | None = None
    changed: list[ChangedCases] = []


def newest_scoring(home: Home, candidate_id: str) -> Scoring:
    query = select(Scoring).where(Scoring.candidate == candidate_id)
    scoring = home.first(query.order_by(col(Scoring.id).desc()))
    assert scoring is not None, "a candidate is saved together with its first scoring"
    return scoring


def times_consulted(home: Home, hidden_set: str) -> int:
    return home.all(select(func.count()).where(Scoring.hidden_set == hidden_set))[0]
