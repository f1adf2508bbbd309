"""Look closely at how today's source does, and at whether the target can prove anything."""

import time
from collections.abc import Iterator
from pathlib import Path

from corpus.errors import CorpusError
from corpus.project.readiness import cannot_run
from corpus.scorer import SurveyWarning
from corpus.text import count
from supervisor.errors import SupervisorError
from supervisor.progress import Progress
from supervisor.store.evidence import Counts
from supervisor.store.home import Home
from supervisor.store.surveys import Result, Survey, save_survey
from supervisor.store.tables.core import Registration, Reveal
from supervisor.targets.evaluator import Evaluator, evaluator_for
from supervisor.targets.state import current_state

FEW_HIDDEN = 10
_MOST_REVEALED = 10


def survey_target(home: Home, registration: Registration, progress: Progress) -> Survey:
    """Raises CorpusError if today's source cannot be scored."""
    state = current_state(home, registration)
    with evaluator_for(home, state, progress) as evaluator:
        began, folder = time.monotonic(), Path(registration.folder)
        broken = evaluator.visible.first_run(state.base).broken
        if broken and state.target.score.traits.cases == "suite":
            raise CorpusError(*cannot_run(broken, folder, state.base))
        evaluator.visible.baseline()
        ran = _what_ran(evaluator, began)
        question, answer = evaluator.visible.scorer.question, evaluator.visible.scorer.answer
        survey = Survey(
            basis=dict(state.columns),  # type: ignore[arg-type]
            counts=Counts.of(evaluator.base_score),
            findings=list(_warnings(evaluator, folder)),
            ran=ran,
            results=[
                Result(
                    id=one.case.id,
                    split=one.case.split,
                    group=one.case.group,
                    passed=one.passed,
                    question=question(one.case),
                    answer=answer(one.case),
                    outcome=one.outcome,
                )
                for one in evaluator.base_score.observations
            ],
        )
    save_survey(home, registration.name, survey)
    return survey


def reveal(home: Home, registration: Registration, progress: Progress) -> None:
    """Make up to half of the failing hidden cases visible for good. The rest still confirm."""
    with evaluator_for(home, current_state(home, registration), progress) as evaluator:
        score, by_file = evaluator.base_score, evaluator.visible.scorer.traits.cases == "suite"
    if score.visible.failures or not score.hidden.failures:
        raise SupervisorError(
            "Cases are revealed only while every visible one passes and a hidden one fails.",
            "Run a cycle on the visible failures first."
            if score.visible.failures
            else "Add cases.",
        )
    cases = (failure.case for failure in score.hidden.failures)
    failing = (
        {str(c.group): str(c.group) for c in cases} if by_file else {c.key: c.id for c in cases}
    )
    chosen = sorted(failing)[: min(_MOST_REVEALED, max(1, len(failing) // 2))]
    home.save(Reveal(target=registration.name, cases={key: failing[key] for key in chosen}))
    survey_target(home, registration, progress)


def _what_ran(evaluator: Evaluator, began: float) -> str:
    scorer, total = evaluator.visible.scorer, len(evaluator.base_score.observations)
    what = f"{count(total, 'case')} ran"
    if scorer.traits.measures:
        what = f"the {scorer.config.metric} was measured"
    elif scorer.traits.examinable:
        skipped = len(scorer.not_run()["skipped"])
        what = f"`{scorer.test_command}` ran {count(total, 'test')}"
        what += f" and skipped {skipped}" * bool(skipped)
    return f"{what} in {evaluator.seconds + time.monotonic() - began:.1f} s"


def _warnings(evaluator: Evaluator, folder: Path) -> Iterator[SurveyWarning]:
    score, scorer = evaluator.base_score, evaluator.visible.scorer
    failures, reading = score.visible.failures, score.visible.reading
    texts = []
    if reading:
        if reading.value == reading.gauge.best:
            texts.append(f"No headroom: the {reading.gauge.name} cannot get any better.")
    elif not failures and score.hidden.failures:
        texts.append(
            "Only hidden cases fail, so a cycle has nothing to show the agent. The target's "
            "page on the dashboard can reveal some of them."
        )
    elif not failures:
        texts.append(f"No headroom: everything passes. To go further: {scorer.traits.more_work}")
    if scorer.config.has_cases_file and score.hidden.total < FEW_HIDDEN:
        texts.append(too_few_hidden(score.hidden.total))
    yield from (SurveyWarning(text=text) for text in texts)
    if evaluator.flaky:
        text = "Flaky tests: these gave different results on the same source, and are left out."
        yield SurveyWarning(text=text, cases=[case.id for case in evaluator.flaky])
    yield from scorer.warnings(score, folder)
    if evaluator.twin:
        yield from evaluator.twin.warnings(score, folder)


def too_few_hidden(count: int) -> str:
    return f"Hidden cases: {count}. So few can confirm little; add cases."


def score_source(
    home: Home, registration: Registration, cases: Path | None, progress: Progress
) -> Counts:
    with evaluator_for(home, current_state(home, registration, cases), progress) as evaluator:
        return Counts.of(evaluator.base_score)
