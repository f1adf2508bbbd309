"""A candidate's page, and its buttons."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from sqlmodel import select

from corpus.chance import MOST_RUNS
from quarantine.archive import unpack
from quarantine.merge import carry_over
from supervisor.cycles.submit import score_again
from supervisor.errors import EXPECTED, explain
from supervisor.goals.staging import contributions
from supervisor.review import decide
from supervisor.review.committing import Committer
from supervisor.review.exports import export
from supervisor.review.standing import decisions_on, moved_since, newest_apply
from supervisor.store.basis import current_basis
from supervisor.store.events import events_of
from supervisor.store.evidence import Evidence, newest_scoring, times_consulted
from supervisor.store.goal_tables import Task
from supervisor.store.tables import Candidate, Registration
from supervisor.web.context import TheChores, TheEngine, TheHome
from supervisor.web.listing import Change, Reading, read
from supervisor.web.rendering import download, page

router = APIRouter(prefix="/candidates/{candidate_id}")

Reason = Annotated[str, Form(max_length=2000)]
Runs = Annotated[int | None, Form(ge=2, le=MOST_RUNS)]


@router.get("")
def show(candidate_id: str, home: TheHome, engine: TheEngine) -> Response:
    candidate, scoring = home.get(Candidate, candidate_id), newest_scoring(home, candidate_id)
    registration = home.get(Registration, candidate.target)
    evidence = Evidence.model_validate(scoring.evidence)
    reading, moved, obstacle, must_merge, committer = Reading(), [], None, False, None
    try:
        if evidence.verdict != "rejected":
            # The diff is made from the archive itself, hashed as it is read.
            archive = unpack(home.blobs.get(candidate.sha256))
            base = home.blobs.get_snapshot(scoring.base)
            reading = read(Change.of(base, archive.onto(base), evidence.copied))
            if candidate.state in ("waiting", "undone"):
                basis = current_basis(home, registration)
                if must_merge := not archive.fits(basis.base):
                    carry_over(archive.changes, base, basis.base)  # to name a conflict now
                elif not (moved := moved_since(scoring, basis, engine.settings)):
                    committer = Committer.of(Path(registration.folder), list(archive.changes))
    except EXPECTED as error:
        obstacle = explain(error)
    newest = newest_apply(home, candidate.target) if candidate.state == "applied" else None
    last_task = home.first(select(Task).where(Task.id == candidate.id))
    return page(
        "candidate.html",
        candidate=candidate,
        folder=registration.folder,
        scoring=scoring,
        evidence=evidence,
        consulted=times_consulted(home, scoring.hidden_set) if scoring.hidden_set else 0,
        files=reading.files,
        hints=reading.hints,
        more_hints=reading.more_hints + evidence.more_copied,
        moved=moved,
        must_merge=must_merge,
        committer=committer if evidence.verdict.can_apply else None,
        obstacle=obstacle,
        applied_later=newest.candidate if newest and newest.candidate != candidate_id else None,
        decisions=decisions_on(home, candidate_id),
        tasks=contributions(home, last_task) if last_task else [],
        transcript=events_of(home, candidate.run, candidate.attempt) if candidate.run else [],
    )


@router.post("/apply")
def apply(
    candidate_id: str,
    home: TheHome,
    sha256: Annotated[str, Form()],
    scoring: Annotated[int, Form()],
    reason: Reason = "",
    commit: Annotated[bool, Form()] = False,
) -> Response:
    decide.apply(
        home, candidate_id, sha256=sha256, scoring_id=scoring, reason=reason, commit=commit
    )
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
def score(candidate_id: str, home: TheHome, chores: TheChores, runs: Runs = None) -> Response:
    return chores.run(
        f"Scoring candidate {candidate_id}",
        f"/candidates/{candidate_id}",
        lambda progress: _to(score_again(home, candidate_id, progress, runs).id),
    )


@router.get("/change.patch")
@router.get("/change.tar.gz")
@router.get("/cases.xlsx")
def exported(candidate_id: str, home: TheHome, request: Request) -> Response:
    candidate, ending = home.get(Candidate, candidate_id), request.scope["path"].partition(".")[2]
    name = f"{candidate.target}-{candidate.id}.{ending}"
    return download(export(home, candidate, name), name)


def _to(candidate_id: str) -> Response:
    return RedirectResponse(f"/candidates/{candidate_id}", 303)
