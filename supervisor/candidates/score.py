"""Quarantine an archive: check it, score it on both splits, and keep the verdict."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from secrets import randbits
from typing import Any

from corpus.behaviour.calls import Call
from corpus.cases import Case, Split
from corpus.check import ScoredChange
from corpus.checks import findings_on
from corpus.checks.shared.copying import copied_cases, is_a_table
from corpus.checks.shared.ranking import foremost
from corpus.examined import Examined, with_examiner
from corpus.parallel import side_by_side
from corpus.scorer import Score, Scorer
from corpus.stats.comparison import Comparison
from corpus.stats.reruns import Rerunner
from corpus.verdict import Judgement, Verdict, with_findings
from quarantine.archive import check as check_archive
from quarantine.archive import unpack
from quarantine.errors import Rejected
from quarantine.snapshot import Snapshot
from supervisor.candidates.examined import run_examination
from supervisor.candidates.quoting import twin_phrases
from supervisor.progress import Progress, Silent
from supervisor.store.evidence import (
    Averages,
    ChangedCase,
    ChangedCases,
    Counts,
    Evidence,
    Group,
    Metric,
    differing_calls,
    examiners_counts,
    groups_of,
    tries_so_far,
)
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Examination, Scoring
from supervisor.targets.evaluator import Evaluator, VisibleEvaluator

_CASES_KEPT = 200
_REASONS_KEPT = 20

Examine = Callable[[VisibleEvaluator], Examination]


def score_candidate(
    home: Home,
    evaluator: Evaluator,
    candidate: Candidate,
    refusal: Rejected | None = None,
    *,
    runs: int | None = None,
    progress: Progress | None = None,
    examine: Examine | None = None,
) -> None:
    """Save `candidate` with a new scoring of its archive by `evaluator`.

    `refusal` is for a submission that could not even be made into an archive. `runs` of each
    version are taken instead of the usual number. `examine` writes hidden tests, once the archive
    has passed its checks. Raises Conflict if the archive replaces files that have changed since it
    was made.
    """
    state = evaluator.state
    tries = tries_so_far(home, candidate.target, state.base.hash, state.columns["cases"])
    try:
        if refusal:
            raise refusal
        archive = unpack(home.blobs.get(candidate.sha256))
        check_archive(archive, state.rules, state.base)
    except Rejected as rejected:
        reasons = _first_of(rejected.reasons)
        evidence = Evidence(
            verdict=Verdict.REJECTED,
            reasons=reasons,
            base=Counts.of(evaluator.base_score),
            tries=tries,
        )
    else:
        snapshot = archive.onto(state.base)
        home.blobs.put_snapshot(snapshot)
        visible, progress = evaluator.visible, progress or Silent()
        examination = _examination_of(home, visible, candidate, examine)
        compares_calls = visible.behaviour.commands(visible.scorer)
        known = differing_calls(home, candidate) if compares_calls else []
        rerunner = _first_runs(evaluator, snapshot, tries, runs, progress)
        evidence = _weigh(evaluator, rerunner, examination, known, progress)
    candidate.verdict, candidate.headline = evidence.verdict.value, evidence.reasons[0]
    scoring = Scoring(
        candidate=candidate.id,
        **state.keep(home.blobs),
        image=evaluator.visible.sandbox.image,
        image_setting=home.settings.image,
        hidden_set=evaluator.hidden_set if evidence.score else None,
        evidence=evidence.model_dump(mode="json"),
    )
    with home.transaction() as session:  # its state may have changed while it was being scored
        stored = session.get(Candidate, candidate.id) or candidate
        stored.verdict, stored.headline = candidate.verdict, candidate.headline
        session.add(stored)
        session.flush()
        session.add(scoring)


def _examination_of(
    home: Home, visible: VisibleEvaluator, candidate: Candidate, examine: Examine | None
) -> Examination | None:
    if examine:
        visible.baseline()
        home.save(examination := examine(visible))
        candidate.examination = examination.id
    return home.get(Examination, candidate.examination) if candidate.examination else None


def _first_runs(
    evaluator: Evaluator, snapshot: Snapshot, tries: int, runs: int | None, progress: Progress
) -> Rerunner:
    _run_ahead(evaluator.visible, snapshot)
    scorer, base, before = evaluator.visible.scorer, evaluator.state.base, evaluator.base_score
    scores = before, evaluator.score(snapshot)
    rerunner = Rerunner(
        scorer, base, snapshot, *scores, tries, runs, progress.doing, evaluator.twin
    )
    rerunner.measure()
    return rerunner


def _weigh(
    evaluator: Evaluator,
    rerunner: Rerunner,
    examination: Examination | None,
    known: Sequence[Call],
    progress: Progress,
) -> Evidence:
    """The scores judge first, then the examiner's tests, and last the checks."""
    scorer, base, snapshot, ran = rerunner.scorer, rerunner.base, rerunner.candidate, rerunner.ran
    guard_failure = evaluator.visible.guard_failure(snapshot) if ran else None
    progress.doing("Comparing both versions")
    judgement, change = _compare(evaluator, rerunner, guard_failure, known)
    examined = None
    if examination and ran and scorer.traits.examinable:
        progress.doing("Running the examiner's tests")
        examined = run_examination(examination, scorer, base, snapshot)
        judgement = with_examiner(judgement, examined)
    findings = findings_on(replace(change, verdict=judgement.verdict))
    judgement = with_findings(judgement, findings)
    hints, more_hints = foremost(hint for finding in findings for hint in finding.hints)
    for finding in findings:
        finding.hints = [hint for hint in hints if hint in finding.hints]
    return Evidence(
        verdict=judgement.verdict,
        reasons=list(judgement.reasons),
        **_figures(rerunner, examined),
        snapshot=snapshot.hash,
        guard=evaluator.state.target.score.guard if ran else None,
        guard_failure=guard_failure,
        caveat=scorer.caveat,
        behaviour=change.behaviour,
        examined=examined,
        findings=findings,
        twin_phrases=twin_phrases(evaluator.state, rerunner),
        copied=[hint for hint in hints if hint.kind == "copied"],
        more_copied=more_hints,
        runs_to_settle=judgement.runs_to_settle,
        tries=rerunner.tries + judgement.is_noisy,
    )


def _compare(
    evaluator: Evaluator, rerunner: Rerunner, guard_failure: str | None, known: Sequence[Call]
) -> tuple[Judgement, ScoredChange]:
    """The verdict by the scores alone. The behaviour check runs beside the reruns."""
    visible, scorer = evaluator.visible, rerunner.scorer
    base, snapshot = rerunner.base, rerunner.candidate
    copied = copied_cases(_fixed(rerunner), base, snapshot)
    copied = [] if copied and is_a_table(rerunner.before.visible, base, snapshot) else copied
    known = [*visible.differing_calls(), *known]
    compare = partial(visible.behaviour.compare, scorer, snapshot, randbits(32), known)
    with ThreadPoolExecutor(1) as beside:
        behaviour = beside.submit(compare) if rerunner.ran else None
        judgement = rerunner.decide(guard_failure, copied)
    scores = evaluator.corpus.cases, rerunner.before, rerunner.after, judgement.verdict
    change = ScoredChange(scorer, base, snapshot, *scores, _fixed(rerunner), copied)
    if behaviour:
        change = replace(change, guard=visible.guard(snapshot), behaviour=behaviour.result())
    return judgement, change


def _fixed(rerunner: Rerunner) -> list[Case]:
    return [new.case for _, new in rerunner.comparison("visible").fixed]


def _figures(rerunner: Rerunner, examined: Examined | None) -> dict[str, Any]:
    """The fields of `Evidence` that say what the runs gave."""
    ran, measured = rerunner.ran, rerunner.measured
    hidden, visible = rerunner.comparison("hidden"), rerunner.comparison("visible")
    base = Counts.of(rerunner.before, measured.base if measured else None)
    score = Counts.of(rerunner.after, measured.value if measured else None)
    if twin := rerunner.twin_measured:
        base.hidden_metric = Metric(gauge=twin.gauge, value=twin.base)
        score.hidden_metric = Metric(gauge=twin.gauge, value=twin.value)
    averages = {}
    for split, reruns in rerunner.reruns.items():  # the first run was a draw like any other
        old, new = reruns.averages
        averages[split] = Averages(runs=len(reruns.after), before=old, after=new)
        getattr(base, split).passed, getattr(score, split).passed = round(old), round(new)
    for counts, more in zip((base, score), examiners_counts(examined), strict=True):
        counts.hidden += more
    changed = _changed({"hidden": hidden, "visible": visible}, rerunner.scorer)
    return {
        "base": base,
        "score": score,
        "interval": hidden.interval() if ran and hidden.total else None,
        "changed": list(changed) if ran else [],
        "groups": _groups(rerunner.before, rerunner.after) if ran and not measured else [],
        "measured": measured,
        "twin": twin,
        "averages": averages,
        "repeated": rerunner.repeated,
    }


def _run_ahead(visible: VisibleEvaluator, snapshot: Snapshot) -> None:
    """Side by side, all that reads no clock and asks no model. `visible` keeps the results."""
    scorer = visible.scorer
    jobs: list[Callable[[], object]] = [
        partial(visible.behaviour.recording, scorer, snapshot),
        visible.baseline,
        partial(visible.guard, snapshot),
    ]
    if not (scorer.noisy or scorer.traits.runs_alone):
        jobs.append(partial(visible.first_run, snapshot))
    side_by_side(*jobs)


def _groups(before: Score, after: Score) -> list[Group]:
    pairs = zip(before.observations, after.observations, strict=True)
    return groups_of((old.case.group, old.passed, new.passed) for old, new in pairs)


def _changed(comparisons: dict[Split, Comparison], scorer: Scorer) -> Iterator[ChangedCases]:
    for kind in ("broken", "fixed", "unsteady"):
        for split, comparison in comparisons.items():
            rows = sorted(_rows(comparison, kind), key=lambda row: not row[0].pinned)
            cases = [
                ChangedCase(
                    id=case.id,
                    pinned=case.pinned,
                    question=scorer.question(case),
                    answer=scorer.answer(case),
                    before=before,
                    after=after,
                )
                for case, before, after in rows[:_CASES_KEPT]
            ]
            if cases:
                yield ChangedCases(kind=kind, split=split, count=len(rows), cases=cases)


def _rows(comparison: Comparison, kind: str) -> list[tuple[Case, str, str]]:
    if kind != "unsteady":
        return [(old.case, old.outcome, new.outcome) for old, new in getattr(comparison, kind)]
    words = f"passed {{}} of {len(comparison.tally().pairs)} runs".format
    return [(one.case, words(one.before), words(one.after)) for one in comparison.unsteady]


def _first_of(reasons: Sequence[str]) -> list[str]:
    more = len(reasons) - _REASONS_KEPT
    kept = [reason[:1200] for reason in reasons[:_REASONS_KEPT]]
    return [*kept, f"And {more} more."] if more > 0 else kept
