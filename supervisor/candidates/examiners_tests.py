"""What a person may do with the examiner's tests: dismiss one, or keep them in the project."""

from collections.abc import Sequence

from corpus.scorers.shared.examiners_tests import with_only
from corpus.text import some
from quarantine.archive import unpack
from quarantine.paths import write_fault
from quarantine.snapshot import File
from supervisor.candidates.create import create_candidate
from supervisor.candidates.score import score_candidate
from supervisor.candidates.submit import mark_carried, score_again
from supervisor.errors import FieldError, SupervisorError
from supervisor.progress import Progress
from supervisor.store.events import storable
from supervisor.store.evidence import newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision, Examination, Registration
from supervisor.targets.evaluator import evaluator_for
from supervisor.targets.state import current_state


def dismiss(
    home: Home, candidate_id: str, tests: Sequence[str], reason: str, progress: Progress
) -> Candidate:
    """The candidate is scored again, and is then `fixed` at best."""
    candidate, examination = _waiting(home, candidate_id)
    if not tests or set(tests) - set(examination.tests):
        raise SupervisorError("The examiner has no such test.", "Reload the candidate's page.")
    if not (reason := storable(reason.strip())):
        raise FieldError("reason", "Nothing was dismissed.", "Type why that test is wrong.")
    examination.dismissed = examination.dismissed | dict.fromkeys(tests, reason)
    scoring, words = newest_scoring(home, candidate.id).id, f"{some(tests)}: {reason}"
    step = Decision(candidate=candidate.id, scoring=scoring, action="dismiss", reason=words)
    home.save(examination, step)
    return score_again(home, candidate.id, progress)


def keep(home: Home, candidate_id: str, progress: Progress) -> Candidate:
    """A new candidate, with its own hash and verdict, takes this one's place."""
    candidate, examination = _waiting(home, candidate_id)
    state, path = current_state(home, home.get(Registration, candidate.target)), examination.path
    if fault := write_fault(path, state.rules.editable, state.rules.withheld):
        remedy = "Add the tests' folder to `editable` in coldframe.toml."
        raise SupervisorError(f"The tests cannot be kept: {path} {fault}.", remedy)
    file = with_only(
        examination.tests, examination.dismissed, path, File(examination.source.encode())
    )
    then = home.blobs.get_snapshot(newest_scoring(home, candidate.id).base)
    changed = unpack(home.blobs.get(candidate.sha256)).onto(state.base, then).changed({path: file})
    origin = f"{candidate.origin}; with the examiner's tests, from candidate {candidate.id}"
    columns = candidate.model_dump(include={"examination", "replay", "uncontained"})
    kept = create_candidate(home, candidate.target, state.base, changed, origin, **columns)
    with evaluator_for(home, state, progress) as evaluator:
        score_candidate(home, evaluator, kept, progress=progress)
    mark_carried(home, candidate, kept, "waiting", "undone")
    return kept


def _waiting(home: Home, candidate_id: str) -> tuple[Candidate, Examination]:
    candidate = home.get(Candidate, candidate_id)
    is_waiting = candidate.state in ("waiting", "undone") and candidate.verdict != "rejected"
    if not (is_waiting and candidate.examination):
        raise SupervisorError("This is no examined candidate that waits.", "Reload its page.")
    return candidate, home.get(Examination, candidate.examination)
