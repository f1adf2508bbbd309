"""Score outside a cycle: today's source, a change made elsewhere, or a candidate once more."""

from pathlib import Path

from quarantine.archive import check, pack, unpack
from quarantine.errors import Rejected
from quarantine.git.branch import changes_in, changes_on
from quarantine.git.checkout import Checkout, find_checkout
from quarantine.intake import from_folder, from_tar
from quarantine.merge import carry_over
from quarantine.paths import matches
from quarantine.snapshot import Changes, File, Snapshot
from quarantine.tar import MAX_PACKED
from supervisor.candidates.score import Examine, score_candidate
from supervisor.errors import SupervisorError
from supervisor.progress import Progress
from supervisor.store.evidence import newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision, Registration
from supervisor.targets.built_in import fingerprint, shipped_files
from supervisor.targets.evaluator import evaluator_for
from supervisor.targets.state import TargetState, current_state, source_lock


def submit(
    home: Home,
    registration: Registration,
    path: Path,
    progress: Progress,
    examine: Examine | None = None,
) -> Candidate:
    """`path` is a folder, a tar.gz, a patch, or the name of a git branch."""
    state = current_state(home, registration)
    if examine and not state.target.score.traits.examinable:
        problem = f"{registration.name} is not scored by tests, so no examiner can write any."
        raise SupervisorError(problem, 'Leave out the task, or use kind = "tests".')
    data, refusal = _as_archive(path, Path(registration.folder), state)
    origin = f"Submitted from {path.absolute() if path.exists() else f'the branch {path}'}"
    return _quarantine(home, state, data, origin, progress, refusal, examine)


def submit_shipped(home: Home, registration: Registration, progress: Progress) -> Candidate:
    """This release's version of a shipped target, as a candidate for the edited copy."""
    state, shipped = current_state(home, registration), shipped_files(registration.name)
    changes = {p: File(data) for p, data in shipped.items() if matches(p, state.target.editable)}
    data = pack(registration.name, state.base, state.base.changed(changes).changes_from(state.base))
    candidate = _quarantine(home, state, data, "This release of Coldframe", progress)
    registration.shipped = fingerprint(shipped)
    home.save(registration)
    return candidate


def _quarantine(
    home: Home,
    state: TargetState,
    data: bytes,
    origin: str,
    progress: Progress,
    refusal: Rejected | None = None,
    examine: Examine | None = None,
) -> Candidate:
    candidate = Candidate(target=state.target.name, sha256=home.blobs.put(data), origin=origin)
    with evaluator_for(home, state, progress) as evaluator:
        score_candidate(home, evaluator, candidate, refusal, progress=progress, examine=examine)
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
    state = current_state(home, home.get(Registration, candidate.target))
    archive, scoring = unpack(home.blobs.get(candidate.sha256)), newest_scoring(home, candidate_id)
    check(archive, state.rules, state.base)  # it keeps its verdict
    if archive.fits(state.base, then := home.blobs.get_snapshot(scoring.base)):
        with evaluator_for(home, state, progress) as evaluator:
            score_candidate(home, evaluator, candidate, runs=runs, progress=progress)
        return candidate
    changes = carry_over(archive.changes, then, state.base)
    carried = Candidate(
        target=candidate.target,
        sha256=home.blobs.put(pack(candidate.target, state.base, changes)),
        origin=f"{candidate.origin}; carried over from candidate {candidate.id}",
        replay=candidate.replay,
        examination=candidate.examination,
        uncontained=candidate.uncontained,
    )
    with evaluator_for(home, state, progress) as evaluator:
        score_candidate(home, evaluator, carried, runs=runs, progress=progress)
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


def _as_archive(path: Path, source: Path, state: TargetState) -> tuple[bytes, Rejected | None]:
    """What is refused is kept too, as it came, so that the record has its hash."""
    name, base = state.target.name, state.base
    data = pack(name, base, {})
    try:
        if path.is_dir():
            return from_folder(path, source, base, state.rules), None
        checkout = find_checkout(source)
        if not path.is_file():
            return pack(name, base, _changes_on(checkout, str(path), base)), None
        with path.open("rb") as stream:
            data = stream.read(MAX_PACKED + 1)
        if len(data) > MAX_PACKED:
            raise Rejected([f"{path.name!r} is larger than {MAX_PACKED >> 20} MB."])
        if path.suffix in (".patch", ".diff") or data.startswith((b"diff ", b"From ", b"--- ")):
            return pack(
                name, base, changes_in(data, base, checkout.prefix if checkout else "")
            ), None
        return from_tar(data, source, base, state.rules), None
    except Rejected as refusal:
        return data, refusal


def _changes_on(checkout: Checkout | None, branch: str, base: Snapshot) -> Changes:
    found = "rev-parse", "--verify", "--end-of-options", f"{branch}^{{commit}}"
    if not (checkout and checkout.succeeds(*found)):
        problem = (
            f"There is no folder or file {branch}{', and no such branch' if checkout else ''}."
        )
        raise SupervisorError(problem, "Check the path.")
    changes, then = changes_on(checkout, checkout.run(*found).strip())
    if not changes:
        problem = f"{branch} has no commit that your checkout lacks."
        raise SupervisorError(problem, "Check out the branch that it is to be merged into.")
    return carry_over(changes, then, base)
