"""Quarantine an archive: check it, score it on both splits, and keep the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpus.cases import Split
from corpus.copying import copied_cases
from corpus.scorer import Batch, Scorer
from corpus.verdict import Shift, Verdict, judge
from quarantine.archive import check, unpack
from quarantine.errors import Rejected
from quarantine.snapshot import Snapshot
from supervisor.cycles.bench import Bench
from supervisor.store.evidence import ChangedCase, ChangedCases, Counts, Evidence
from supervisor.store.home import Home
from supervisor.store.tables import Candidate, Scoring

_CASES_KEPT = 200
_REASONS_KEPT = 20


def assess(home: Home, bench: Bench, candidate: Candidate, refusal: Rejected | None = None) -> None:
    """Save `candidate` with a new scoring of its archive on `bench`.

    `refusal` is for a submission that could not even be made into an archive. Raises Conflict
    if the archive replaces files that have changed since it was made.
    """
    basis = bench.basis
    try:
        if refusal:
            raise refusal
        archive = unpack(home.blobs.get(candidate.sha256))
        check(archive, basis.rules, basis.base)
    except Rejected as rejected:
        reasons = _first_of(rejected.reasons)
        evidence = Evidence(
            verdict=Verdict.REJECTED, reasons=reasons, base=Counts.of(bench.base_score)
        )
    else:
        snapshot = archive.onto(basis.base)
        home.blobs.put_snapshot(snapshot)
        evidence = _weigh(bench, snapshot)
    candidate.verdict, candidate.headline = evidence.verdict.value, evidence.reasons[0]
    scoring = Scoring(
        candidate=candidate.id,
        **basis.keep(home.blobs),
        image=bench.visible.sandbox.image,
        image_setting=home.settings.image,
        hidden_set=bench.corpus.hidden_hash if evidence.score and bench.corpus.hidden else None,
        evidence=evidence.model_dump(mode="json"),
    )
    with home.transaction() as session:  # its state may have changed while it was being scored
        stored = session.get(Candidate, candidate.id) or candidate
        stored.verdict, stored.headline = candidate.verdict, candidate.headline
        session.add(stored)
        session.flush()
        session.add(scoring)


def _weigh(bench: Bench, snapshot: Snapshot) -> Evidence:
    bench.visible.baseline()
    scorer, before, after = bench.visible.scorer, bench.base_score, bench.score(snapshot)
    measured = None if after.visible.broken else scorer.confirm(snapshot)
    if isinstance(measured, str):
        after, measured = replace(after, visible=Batch.unrun(bench.corpus.visible, measured)), None
    ran = not (after.visible.broken or after.hidden.broken)
    visible = Shift.between(before.visible, after.visible)
    hidden = Shift.between(before.hidden, after.hidden)
    guard_failure = bench.visible.guard_failure(snapshot) if ran else None
    copied = copied_cases([new.case for _, new in visible.fixed], bench.basis.base, snapshot)
    judgement = judge(
        before,
        after,
        guard_failure=guard_failure,
        copied=copied,
        noisy=scorer.noisy,
        measured=measured,
    )
    return Evidence(
        verdict=judgement.verdict,
        reasons=[*judgement.reasons, *scorer.remarks(snapshot)],
        base=Counts.of(before, measured.base if measured else None),
        score=Counts.of(after, measured.value if measured else None),
        snapshot=snapshot.hash,
        interval=hidden.interval() if ran and hidden.total else None,
        guard=bench.basis.target.score.guard if ran else None,
        guard_failure=guard_failure,
        changed=list(_changed({"hidden": hidden, "visible": visible}, scorer)) if ran else [],
        measured=measured,
        caveat=scorer.caveat,
    )


def _changed(shifts: dict[Split, Shift], scorer: Scorer) -> Iterator[ChangedCases]:
    for kind in ("broken", "fixed"):
        for split, shift in shifts.items():
            pairs = sorted(getattr(shift, kind), key=lambda pair: not pair[0].case.pinned)
            cases = [
                ChangedCase(
                    id=old.case.id,
                    pinned=old.case.pinned,
                    question=scorer.question(old.case),
                    answer=scorer.answer(old.case),
                    before=old.outcome,
                    after=new.outcome,
                )
                for old, new in pairs[:_CASES_KEPT]
            ]
            if cases:
                yield ChangedCases(kind=kind, split=split, count=len(pairs), cases=cases)


def _first_of(reasons: Sequence[str]) -> list[str]:
    more = len(reasons) - _REASONS_KEPT
    kept = [reason[:1200] for reason in reasons[:_REASONS_KEPT]]
    return [*kept, f"And {more} more."] if more > 0 else kept
