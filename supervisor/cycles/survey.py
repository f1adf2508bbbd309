"""Look closely at how today's source does, and at whether the target can prove anything."""

from collections.abc import Iterator
from pathlib import Path

from corpus.dependencies import declared_packages
from corpus.sandbox_only import suspects
from supervisor.cycles.bench import Bench
from supervisor.cycles.submit import bench_for
from supervisor.errors import SupervisorError
from supervisor.progress import Progress
from supervisor.store.basis import current_basis
from supervisor.store.evidence import Counts
from supervisor.store.home import Home
from supervisor.store.surveys import Finding, Result, Survey, save_survey
from supervisor.store.tables import Registration, Reveal

FEW_HIDDEN = 10
_MOST_REVEALED = 10
_RUNS_AGAIN = 2


def survey_target(home: Home, registration: Registration, progress: Progress) -> Survey:
    """Raises CorpusError if today's source cannot be scored."""
    basis = current_basis(home, registration)
    with bench_for(home, basis, progress) as bench:
        bench.visible.baseline()
        question, answer = bench.visible.scorer.question, bench.visible.scorer.answer
        survey = Survey(
            basis=dict(basis.columns),  # type: ignore[arg-type]
            counts=Counts.of(bench.base_score),
            findings=list(_findings(bench, Path(registration.folder))),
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
                for one in bench.base_score.observations
            ],
        )
    save_survey(home, registration.name, survey)
    return survey


def reveal(home: Home, registration: Registration, progress: Progress) -> None:
    """Make up to half of the failing hidden cases visible for good. The rest still confirm."""
    with bench_for(home, current_basis(home, registration), progress) as bench:
        score, by_file = bench.base_score, bench.basis.target.score.kind == "tests"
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


def _findings(bench: Bench, folder: Path) -> Iterator[Finding]:
    basis, score, config = bench.basis, bench.base_score, bench.basis.target.score
    failures, reading = score.visible.failures, score.visible.reading
    yield from (Finding(text=note) for note in declared_packages(basis.target, basis.base).left_out)
    if reading:
        if reading.value == reading.gauge.best:
            yield Finding(text=f"No headroom: the {reading.gauge.name} cannot get any better.")
    elif not failures and score.hidden.failures:
        yield Finding(
            text="Only hidden cases fail, so a cycle has nothing to show the agent. The target's "
            "page on the dashboard can reveal some of them."
        )
    elif not failures:
        other = " Or raise coverage: `coldframe init --force --kind coverage`."
        advice = f"Add a test that fails.{other}" if config.kind == "tests" else "Add harder cases."
        yield Finding(text=f"No headroom: everything passes. To go further: {advice}")
    if config.has_cases_file and score.hidden.total < FEW_HIDDEN:
        yield Finding(text=too_few_hidden(score.hidden.total))
    if bench.flaky:
        text = "Flaky tests: these gave different results on the same source, and are left out."
        yield Finding(text=text, cases=[case.id for case in bench.flaky])
    if config.kind in ("function", "program") and (flaky := _flaky(bench)):
        text = "Flaky cases: these pass in some runs only, so a verdict will take more runs."
        yield Finding(text=text, cases=flaky)
    if config.kind == "tests" and (found := suspects(failures, folder, basis.base)):
        yield Finding(
            text="These tests may fail only in the sandbox. If so, list them under `leave_out`.",
            cases=[f"{suspect.test}: {suspect.why}" for suspect in found],
        )


def too_few_hidden(count: int) -> str:
    return f"Hidden cases: {count}. So few can confirm little; add cases."


def _flaky(bench: Bench) -> list[str]:
    flaky: dict[str, None] = {}
    for first in (bench.base_score.visible, bench.base_score.hidden) * _RUNS_AGAIN:
        again = bench.visible.scorer.observe(bench.basis.base, [o.case for o in first.observations])
        pairs = zip(first.observations, again.observations, strict=True)
        flaky |= {old.case.id: None for old, new in pairs if old.passed != new.passed}
    return list(flaky)
