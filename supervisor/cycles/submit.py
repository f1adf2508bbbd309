"""Score outside a cycle: today's source, a change made elsewhere, or a candidate once more."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from quarantine.archive import check, pack, unpack
from quarantine.errors import Rejected
from quarantine.intake import from_folder, from_tar
from quarantine.merge import carry_over
from quarantine.paths import matches
from quarantine.snapshot import File
from quarantine.tar import MAX_PACKED
from supervisor.cycles.assess import assess
from supervisor.cycles.bench import Bench, open_bench
from supervisor.errors import SupervisorError
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.store.basis import Basis, current_basis, source_lock
from supervisor.store.evidence import Counts, newest_scoring
from supervisor.store.home import Home
from supervisor.store.shipped import fingerprint, shipped_files
from supervisor.store.tables import Candidate, Decision, Registration
from supervisor.store.targets import packages_warning


def score_source(
    home: Home, registration: Registration, cases: Path | None, progress: Progress
) -> Counts:
    with bench_for(home, current_basis(home, registration, cases), progress) as bench:
        return Counts.of(bench.base_score)


def submit(home: Home, registration: Registration, path: Path, progress: Progress) -> Candidate:
    basis = current_basis(home, registration)
    data, refusal = _as_archive(path, Path(registration.folder), basis)
    return _quarantine(home, basis, data, f"Submitted from {path.absolute()}", progress, refusal)


def submit_shipped(home: Home, registration: Registration, progress: Progress) -> Candidate:
    """This release's version of a shipped target, as a candidate for the edited copy."""
    basis, shipped = current_basis(home, registration), shipped_files(registration.name)
    changes = {p: File(data) for p, data in shipped.items() if matches(p, basis.target.editable)}
    data = pack(registration.name, basis.base, basis.base.changed(changes).changes_from(basis.base))
    candidate = _quarantine(home, basis, data, "This release of Coldframe", progress)
    registration.shipped = fingerprint(shipped)
    home.save(registration)
    return candidate


def _quarantine(
    home: Home,
    basis: Basis,
    data: bytes,
    origin: str,
    progress: Progress,
    refusal: Rejected | None = None,
) -> Candidate:
    candidate = Candidate(target=basis.target.name, sha256=home.blobs.put(data), origin=origin)
    with bench_for(home, basis, progress) as bench:
        assess(home, bench, candidate, refusal, progress=progress)
    return candidate


def score_again(
    home: Home, candidate_id: str, progress: Progress, runs: int | None = None
) -> Candidate:
    """Score it on today's target. If files that it changes have moved on, carry it over.

    The merged change has another hash, so it is a new candidate, which is returned. `runs` of
    each version settle a close call.
    """
    candidate = home.get(Candidate, candidate_id)
    if candidate.verdict == "rejected" or candidate.state not in ("waiting", "undone"):
        raise SupervisorError("This candidate is not waiting for a score.", "Reload its page.")
    basis = current_basis(home, home.get(Registration, candidate.target))
    archive, scoring = unpack(home.blobs.get(candidate.sha256)), newest_scoring(home, candidate_id)
    check(archive, basis.rules, basis.base)  # it keeps its verdict
    if archive.fits(basis.base):
        with bench_for(home, basis, progress) as bench:
            assess(home, bench, candidate, runs=runs, progress=progress)
        return candidate
    changes = carry_over(archive.changes, home.blobs.get_snapshot(scoring.base), basis.base)
    carried = Candidate(
        target=candidate.target,
        sha256=home.blobs.put(pack(candidate.target, basis.base, changes)),
        origin=f"{candidate.origin}; carried over from candidate {candidate.id}",
        replay=candidate.replay,
        uncontained=candidate.uncontained,
    )
    with bench_for(home, basis, progress) as bench:
        assess(home, bench, carried, runs=runs, progress=progress)
    mark_carried(home, candidate, carried, "waiting", "undone")
    return carried


def mark_carried(home: Home, earlier: Candidate, later: Candidate, *states: str) -> None:
    """`later` takes its place, unless the person has meanwhile moved it out of `states`."""
    with source_lock(home, earlier.target):
        if (earlier := home.get(Candidate, earlier.id)).state in states:
            earlier.state, scoring = "carried", newest_scoring(home, earlier.id).id
            step = Decision(
                candidate=earlier.id, scoring=scoring, action="carry over", reason=later.id
            )
            home.save(earlier, step)


@contextmanager
def bench_for(home: Home, basis: Basis, progress: Progress) -> Iterator[Bench]:
    if warning := packages_warning(basis):
        progress.warn(warning)
    with (
        ModelPool(home.settings, progress) as models,
        open_bench(home.settings, basis, progress, models) as bench,
    ):
        count = len(bench.corpus.cases)
        progress.doing(f"Scoring {count:,} cases" if count else "Measuring")
        yield bench


def _as_archive(path: Path, source: Path, basis: Basis) -> tuple[bytes, Rejected | None]:
    """What is refused is kept too, as it came, so that the record has its hash."""
    if not path.is_dir() and not path.is_file():
        raise SupervisorError(f"There is no folder or file {path}.", "Check the path.")
    data = pack(basis.target.name, basis.base, {})
    try:
        if path.is_dir():
            return from_folder(path, source, basis.base, basis.rules), None
        with path.open("rb") as stream:
            data = stream.read(MAX_PACKED + 1)
        return from_tar(data, source, basis.base, basis.rules), None
    except Rejected as refusal:
        return data, refusal
