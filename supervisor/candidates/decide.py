"""Apply, Reject and Undo. Only the dashboard may import this module."""

from functools import partial
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from corpus.text import some
from corpus.verdict import Verdict
from quarantine.apply import applying, undoing
from quarantine.archive import check, unpack
from quarantine.errors import Conflict, InDoubt
from quarantine.git.checkout import find_checkout
from quarantine.journal import Journal
from quarantine.reversal import Reversal
from supervisor.candidates.applied import apply_of, record_by_hand
from supervisor.candidates.commit import Committer, commit_of
from supervisor.candidates.quoting import refuse_quote
from supervisor.candidates.status import moved_since
from supervisor.errors import FieldError, SupervisorError
from supervisor.store.events import storable
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.log import database_faults, decision_of, log_conflict
from supervisor.store.notes import notes_on
from supervisor.store.tables.core import Candidate, Decision, Registration, Scoring, new_id
from supervisor.targets.state import registered_state, source_lock

_LOOK_AGAIN = "Reload the candidate's page and look again."


class AlreadyDone(SupervisorError):
    """The candidate is in the state that was asked for, as after a double click."""


class NeedsReview(Conflict):
    def __init__(self, reversal: Reversal) -> None:
        remedy = "Your edit is untouched. Review what Undo would take out, then press it again."
        super().__init__(list(reversal.changes), remedy=remedy)
        self.reversal = reversal


@database_faults()
def apply(
    home: Home,
    candidate_id: str,
    *,
    sha256: str,
    scoring_id: int,
    reason: str = "",
    commit: bool = False,
) -> None:
    """Write the candidate to its source, if it and its verdict are the ones that were reviewed."""
    registration = home.get(Registration, home.get(Candidate, candidate_id).target)
    with source_lock(home, registration.name):
        candidate = _in_state(home, candidate_id, "waiting", "undone", to="applied")
        scoring, verdict = newest_scoring(home, candidate_id), Verdict(candidate.verdict)
        if (sha256, scoring_id) != (candidate.sha256, scoring.id):
            raise SupervisorError(
                "This is not the archive and verdict that you reviewed.", _LOOK_AGAIN
            )
        if not verdict.can_apply:
            raise SupervisorError(f"A {verdict} candidate is never applied.", "Run another cycle.")
        if verdict.needs_reason and not reason.strip():
            raise FieldError(
                "reason", f"The verdict is {verdict}.", "Type why you apply it anyway."
            )

        archive = unpack(home.blobs.get(sha256))  # which hashes it again
        state = registered_state(home, registration)
        archive.onto(state.base, home.blobs.get_snapshot(scoring.base))
        if moved := moved_since(scoring, state, home.settings):
            raise SupervisorError(
                f"Nothing was applied: {' and '.join(moved)} changed after this was scored.",
                "Reload the page, press “Score again”, and look at the new verdict.",
            )
        check(archive, state.rules, state.base)

        folder = Path(registration.folder)
        committer = Committer.of(folder, list(archive.changes)) if commit else None
        if commit and (why := committer.obstacle if committer else "this is no git checkout"):
            remedy = "Apply it without a commit."
            raise SupervisorError(f"Nothing was applied. It cannot be committed: {why}.", remedy)

        journal = _new_journal(home, candidate)
        branch = checkout.branch() if (checkout := find_checkout(folder)) else ""
        with applying(archive, folder, journal, state.base, branch):
            applied = _record(home, candidate, "apply", "applied", reason, journal)
        if committer:
            committer.commit(home, applied, evidence_of(scoring))


@database_faults()
def undo(home: Home, candidate_id: str, reason: str = "", *, reviewed: str = "") -> None:
    """Raises NeedsReview if its files were edited, unless `reviewed` is that reversal's hash."""
    with source_lock(home, home.get(Candidate, candidate_id).target):
        candidate = _in_state(home, candidate_id, "applied", to="undone")
        applied = apply_of(home, candidate)
        for later, shared in applied.later():
            raise SupervisorError(
                f"The candidate {later.candidate.id} was applied after this one, "
                f"and also changed {some(shared)}.",
                "Undo that one first.",
            )
        if not (reversal := applied.reversal()):
            record_by_hand(applied)
            return
        if (reviewed or not reversal.is_exact) and reviewed != reversal.hash:
            raise NeedsReview(reversal)
        name = commit_of(home, applied)
        committer = Committer.of(applied.folder, applied.paths) if name else None
        journal = _new_journal(home, candidate)
        with undoing(applied.journal, applied.folder, journal, reversal):
            undone = _record(home, candidate, "undo", "undone", reason, journal)
        if committer and name:
            committer.revert(home, undone, name)


@database_faults()
def reject(home: Home, candidate_id: str, reason: str = "", *, note: str = "") -> None:
    """`reason` is for the log alone. `note` is for the next attempts."""
    with source_lock(home, home.get(Candidate, candidate_id).target):
        candidate = _in_state(home, candidate_id, "waiting", "undone", to="rejected")
        scoring = newest_scoring(home, candidate_id)
        refuse_quote(note, evidence_of(scoring))
        candidate.state = "rejected"
        notes = [_decision(scoring, "note", note)] if note.strip() else []
        home.save(candidate, _decision(scoring, "reject", reason), *notes)


@database_faults()
def forget_notes(home: Home, candidate_id: str) -> None:
    """All those on the candidate's target."""
    if notes_on(home, home.get(Candidate, candidate_id).target):
        home.save(_decision(newest_scoring(home, candidate_id), "forget", ""))


def _in_state(home: Home, candidate_id: str, *states: str, to: str) -> Candidate:
    candidate = home.get(Candidate, candidate_id)
    if candidate.state not in states:
        raise (AlreadyDone if candidate.state == to else SupervisorError)(
            f"Nothing was done: this candidate is {candidate.state}.", _LOOK_AGAIN
        )
    return candidate


def _new_journal(home: Home, candidate: Candidate) -> Journal:
    folder = home.journals(candidate.target) / new_id()
    return Journal(folder, candidate.id, partial(log_conflict, home))


def _decision(scoring: Scoring, action: str, reason: str) -> Decision:
    reason = storable(reason.strip())
    return Decision(candidate=scoring.candidate, scoring=scoring.id, action=action, reason=reason)


def _record(
    home: Home, candidate: Candidate, action: str, state: str, reason: str, journal: Journal
) -> Decision:
    decision = _decision(newest_scoring(home, candidate.id), action, reason)
    candidate.state, decision.journal = state, journal.folder.name
    try:
        home.save(candidate, decision)
    except DBAPIError as error:  # it may have been committed, and only the answer lost
        try:
            written = decision_of(home, journal.folder.name)
        except DBAPIError:
            raise InDoubt(f"The database failed: {error.orig}.") from error
        if not written:
            raise
        return written
    return decision
