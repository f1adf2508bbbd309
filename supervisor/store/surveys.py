"""How today's source does, as it is stored. For people only: it holds hidden cases."""

import time

from pydantic import BaseModel, Field

from corpus.cases import Split
from corpus.scorer import SurveyWarning
from supervisor.store.evidence import Counts
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration

_PASSES_PREVIEWED = 2


class Result(BaseModel):
    id: str
    split: Split
    group: str | None
    passed: bool
    question: str
    answer: str
    outcome: str


class Survey(BaseModel):
    basis: dict[str, str | None]
    counts: Counts
    findings: list[SurveyWarning]
    results: list[Result]
    created: float = Field(default_factory=time.time)
    ran: str = ""  # what ran and how long it took, in words

    @property
    def faults(self) -> list[SurveyWarning]:
        """While there is one, the target is not ready."""
        return [finding for finding in self.findings if finding.remedy]

    @property
    def only_hidden_fail(self) -> bool:
        return {result.split for result in self.results if not result.passed} == {"hidden"}

    @property
    def has_work(self) -> bool:
        metric, visible = self.counts.metric, self.counts.visible
        return metric.value != metric.gauge.best if metric else visible.passed < visible.total

    def preview(self, most: int) -> list[Result]:
        """Visible cases: mostly failures, and a few passes to show that cases are read right."""
        visible = [result for result in self.results if result.split == "visible"]
        passes = [result for result in visible if result.passed][:_PASSES_PREVIEWED]
        return [result for result in visible if not result.passed][: most - len(passes)] + passes


def newest_survey(home: Home, registration: Registration) -> Survey | None:
    digest = registration.survey
    return Survey.model_validate_json(home.blobs.get(digest)) if digest else None


def save_survey(home: Home, target: str, survey: Survey) -> None:
    digest = home.blobs.put(survey.model_dump_json().encode())
    with home.transaction() as session:
        session.get_one(Registration, target).survey = digest
