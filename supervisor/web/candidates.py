"""A candidate's page, and its buttons."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from quarantine.archive import unpack
from quarantine.diff import diff
from supervisor.cycles.submit import score_again
from supervisor.errors import EXPECTED, explain
from supervisor.progress import Silent
from supervisor.review import decide
from supervisor.review.standing import decisions_on, moved_since, newest_apply
from supervisor.store.basis import current_basis
from supervisor.store.events import events_of
from supervisor.store.evidence import Evidence, newest_scoring, times_consulted
from supervisor.store.tables import Candidate, Registration
from supervisor.web.context import TheHome
from supervisor.web.highlight import highlight
from supervisor.web.rendering import page

router = APIRouter(prefix="/candidates/{candidate_id}")

Reason = Annotated[str, Form(max_length=2000)]


@router.get("")
def show(candidate_id: str, home: TheHome) -> Response:
    candidate, scoring = home.get(Candidate, candidate_id), newest_scoring(home, candidate_id)
    registration = home.get(Registration, candidate.target)
    evidence = Evidence.model_validate(scoring.evidence)
    files, moved, obstacle = [], [], None
    try:
        if evidence.verdict != "rejected":
            # The diff is made from the archive itself, hashed as it is read.
            archive = unpack(home.blobs.get(candidate.sha256))
            base = home.blobs.get_snapshot(scoring.base)
            files = diff(base, archive.onto(base))
            if candidate.state in ("waiting", "undone"):
                basis = current_basis(home, registration)
                archive.onto(basis.base)
                moved = moved_since(scoring, basis, home.settings)
    except EXPECTED as error:
        obstacle = explain(error)
    newest = newest_apply(home, candidate.target)
    return page(
        "candidate.html",
        candidate=candidate,
        folder=registration.folder,
        archive_path=home.blobs.path(candidate.sha256),
        scoring=scoring,
        evidence=evidence,
        consulted=times_consulted(home, scoring.hidden_set) if scoring.hidden_set else 0,
        files=[
            (f, highlight(f.path, f.before), highlight(f.path, None if f.binary else f.after))
            for f in files
        ],
        moved=moved,
        obstacle=obstacle,
        applied_later=newest.candidate if newest and newest.candidate != candidate_id else None,
        decisions=decisions_on(home, candidate_id),
        transcript=events_of(home, candidate.run, candidate.attempt) if candidate.run else [],
    )


@router.post("/apply")
def apply(
    candidate_id: str,
    home: TheHome,
    sha256: Annotated[str, Form()],
    scoring: Annotated[int, Form()],
    reason: Reason = "",
) -> Response:
    decide.apply(home, candidate_id, sha256=sha256, scoring_id=scoring, reason=reason)
    return _to(candidate_id)


@router.post("/reject")
def reject(candidate_id: str, home: TheHome, reason: Reason = "") -> Response:
    decide.reject(home, candidate_id, reason)
    return _to(candidate_id)


@router.post("/undo")
def undo(candidate_id: str, home: TheHome) -> Response:
    decide.undo(home, candidate_id)
    return _to(candidate_id)


@router.post("/score")
def score(candidate_id: str, home: TheHome) -> Response:
    score_again(home, candidate_id, Silent())
    return _to(candidate_id)


def _to(candidate_id: str) -> Response:
    return RedirectResponse(f"/candidates/{candidate_id}", 303)
