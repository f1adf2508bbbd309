"""Score outside a cycle: today's source, a change made elsewhere, or a candidate once more."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from quarantine.archive import check, pack, unpack
from quarantine.errors import Rejected
from quarantine.intake import from_folder, from_tar
from quarantine.paths import matches
from quarantine.snapshot import File
from quarantine.tar import MAX_PACKED
from supervisor.cycles.assess import assess
from supervisor.cycles.bench import Bench, open_bench
from supervisor.errors import SupervisorError
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.store.basis import Basis, current_basis
from supervisor.store.evidence import Counts
from supervisor.store.home import Home
from supervisor.store.shipped import fingerprint, shipped_files
from supervisor.store.tables import Candidate, Registration


def score_source(
    home: Home, registration: Registration, cases: Path | None, progress: Progress
) -> Counts:
    with _bench(home, current_basis(home, registration, cases), progress) as bench:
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
    with _bench(home, basis, progress) as bench:
        assess(home, bench, candidate, refusal)
    return candidate


def score_again(home: Home, candidate_id: str, progress: Progress) -> None:
    candidate = home.get(Candidate, candidate_id)
    if candidate.verdict == "rejected" or candidate.state not in ("waiting", "undone"):
        raise SupervisorError("This candidate is not waiting for a score.", "Reload its page.")
    basis = current_basis(home, home.get(Registration, candidate.target))
    check(unpack(home.blobs.get(candidate.sha256)), basis.rules, basis.base)  # keeps its verdict
    with _bench(home, basis, progress) as bench:
        assess(home, bench, candidate)


@contextmanager
def _bench(home: Home, basis: Basis, progress: Progress) -> Iterator[Bench]:
    with (
        ModelPool(home.settings, progress) as models,
        open_bench(home.settings, basis, progress, models) as bench,
    ):
        progress.doing(f"Scoring {len(basis.corpus.cases):,} cases")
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
