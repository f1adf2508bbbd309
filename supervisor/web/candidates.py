"""A candidate's page, and its buttons."""

from typing import Annotated, Literal

from fastapi import APIRouter, Cookie, Form, Request, Response
from fastapi.responses import RedirectResponse

from corpus.chance import MOST_RUNS
from supervisor.cycles.submit import score_again
from supervisor.errors import EXPECTED, explain
from supervisor.review import decide
from supervisor.review.exports import export
from supervisor.store.tables import Candidate
from supervisor.web.context import TheChores, TheEngine, TheHome
from supervisor.web.dossier import facts_of
from supervisor.web.rendering import download, page

router = APIRouter(prefix="/candidates/{candidate_id}")

_VIEW_COOKIE = "coldframe-diff"
_YEAR = 365 * 86_400

Reason = Annotated[str, Form(max_length=2000)]
View = Literal["unified", "split"]
Runs = Annotated[int | None, Form(ge=2, le=MOST_RUNS)]


@router.get("")
def show(
    candidate_id: str,
    home: TheHome,
    engine: TheEngine,
    view: View | None = None,
    usual: Annotated[str, Cookie(alias=_VIEW_COOKIE)] = "",
) -> Response:
    facts = facts_of(home, engine, candidate_id)
    response = page("candidate.html", **facts, view=view or usual, note="", trouble=None)
    if view:
        response.set_cookie(_VIEW_COOKIE, view, max_age=_YEAR, httponly=True, samesite="strict")
    return response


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
def reject(
    candidate_id: str, home: TheHome, engine: TheEngine, reason: Reason = "", note: Reason = ""
) -> Response:
    try:
        decide.reject(home, candidate_id, reason, note=note)
    except EXPECTED as error:
        if not note.strip():
            raise
        facts = facts_of(home, engine, candidate_id)  # so that the note is not lost
        return page("candidate.html", 409, **facts, view="", note=note, trouble=explain(error))
    return _to(candidate_id)


@router.post("/forget")
def forget(candidate_id: str, home: TheHome) -> Response:
    decide.forget_notes(home, candidate_id)
    return RedirectResponse(f"/targets/{home.get(Candidate, candidate_id).target}", 303)


@router.post("/undo")
def undo(candidate_id: str, home: TheHome, reason: Reason = "") -> Response:
    decide.undo(home, candidate_id, reason)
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
