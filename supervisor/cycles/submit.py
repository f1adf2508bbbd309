"""Score outside a cycle: today's source, a change made elsewhere, or a candidate once more."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from quarantine.archive import pack
from quarantine.errors import Rejected
from quarantine.intake import from_folder, from_tar
from quarantine.tar import MAX_PACKED
from supervisor.cycles.assess import assess
from supervisor.cycles.bench import Bench, open_sandbox
from supervisor.errors import SupervisorError
from supervisor.progress import Progress
from supervisor.store.basis import Basis, current_basis
from supervisor.store.evidence import Counts
from supervisor.store.home import Home
from supervisor.store.tables import Candidate, Registration


def score_source(
    home: Home, registration: Registration, cases: Path | None, progress: Progress
) -> Counts:
    with _bench(home, current_basis(home, registration, cases), progress) as bench:
        return Counts.of(bench.base_score)


def submit(home: Home, registration: Registration, path: Path, progress: Progress) -> Candidate:
    basis = current_basis(home, registration)
    data, refusal = _as_archive(path, Path(registration.folder), basis)
    candidate = Candidate(
        target=registration.name,
        sha256=home.blobs.put(data),
        origin=f"Submitted from {path.absolute()}",
        verdict="",
        headline="",
    )
    with _bench(home, basis, progress) as bench:
        assess(home, bench, candidate, refusal)
    return candidate


def score_again(home: Home, candidate_id: str, progress: Progress) -> None:
    candidate = home.get(Candidate, candidate_id)
    if candidate.verdict == "rejected" or candidate.state not in ("waiting", "undone"):
        raise SupervisorError("This candidate is not waiting for a score.", "Reload its page.")
    basis = current_basis(home, home.get(Registration, candidate.target))
    with _bench(home, basis, progress) as bench:
        assess(home, bench, candidate)


@contextmanager
def _bench(home: Home, basis: Basis, progress: Progress) -> Iterator[Bench]:
    count = len(basis.corpus.cases)  # a bad case line is an error before the engine is started
    with open_sandbox(home.settings, progress) as sandbox:
        progress.doing(f"Scoring {count:,} cases")
        yield Bench(basis, sandbox)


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
