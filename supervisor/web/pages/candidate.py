"""A candidate's page, and its buttons."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Cookie, Form, Request, Response
from fastapi.responses import RedirectResponse
from sqlmodel import select

from corpus.stats.chance import MOST_RUNS
from quarantine.archive import unpack
from quarantine.merge import carry_over
from supervisor.candidates import decide
from supervisor.candidates.commit import Committer
from supervisor.candidates.export import export
from supervisor.candidates.status import decisions_on, moved_since
from supervisor.candidates.submit import score_again
from supervisor.errors import EXPECTED, explain
from supervisor.goals.steps.stage import contributions
from supervisor.store.events import events_of
from supervisor.store.evidence import evidence_of, newest_scoring, times_consulted
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Examination, Registration
from supervisor.store.tables.goals import Task
from supervisor.targets.state import current_state
from supervisor.web.context import TheEngine, TheHome, TheJobs
from supervisor.web.engine import KeptEngine
from supervisor.web.pages.queue import SCORES_THE_OTHERS, scoring_title
from supervisor.web.rendering import download, page
from supervisor.web.widgets.diff import Change, DiffView, read
from supervisor.web.widgets.paging import neighbours
from supervisor.web.widgets.undo import undo_of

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
    response = page("candidate.html", **facts, view=view or usual)
    if view:
        response.set_cookie(_VIEW_COOKIE, view, max_age=_YEAR, httponly=True, samesite="strict")
    return response


@router.post("/apply", dependencies=[SCORES_THE_OTHERS])
def apply(
    candidate_id: str,
    home: TheHome,
    sha256: Annotated[str, Form()],
    scoring: Annotated[int, Form()],
    reason: Reason = "",
    commit: Annotated[bool, Form()] = False,
) -> Response:
    with suppress(decide.AlreadyDone):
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
    except decide.AlreadyDone:
        kept = [one.reason for one in decisions_on(home, candidate_id) if one.action == "note"]
        if note.strip() not in ("", *kept):  # this note would be lost unseen
            raise
    return _to(candidate_id)


@router.post("/forget")
def forget(candidate_id: str, home: TheHome) -> Response:
    decide.forget_notes(home, candidate_id)
    return RedirectResponse(f"/targets/{home.get(Candidate, candidate_id).target}", 303)


@router.post("/undo", dependencies=[SCORES_THE_OTHERS])
def undo(
    candidate_id: str, home: TheHome, reason: Reason = "", reviewed: Annotated[str, Form()] = ""
) -> Response:
    try:
        with suppress(decide.AlreadyDone):
            decide.undo(home, candidate_id, reason, reviewed=reviewed)
    except decide.NeedsReview as asked:
        reversal, candidate = asked.reversal, home.get(Candidate, candidate_id)
        return page(
            "undo.html",
            409,
            **vars(read(Change.of(reversal.now, reversal.now.changed(reversal.changes), ()))),
            undo=undo_of(home, candidate),
            candidate=candidate,
            reversal=reversal,
            reason=reason,
            has_moved=bool(reviewed),
        )
    return _to(candidate_id)


@router.post("/score")
def score(candidate_id: str, home: TheHome, jobs: TheJobs, runs: Runs = None) -> Response:
    return jobs.run(
        scoring_title(candidate_id),
        f"/candidates/{candidate_id}",
        lambda progress: _to(score_again(home, candidate_id, progress, runs).id),
    )


@router.get("/change.patch")
@router.get("/change.tar.gz")
@router.get("/cases.xlsx")
@router.get("/evidence.md")
def exported(candidate_id: str, home: TheHome, request: Request) -> Response:
    candidate, ending = home.get(Candidate, candidate_id), request.scope["path"].partition(".")[2]
    name = f"{candidate.target}-{candidate.id}.{ending}"
    return download(export(home, candidate, name), name)


def _to(candidate_id: str) -> Response:
    return RedirectResponse(f"/candidates/{candidate_id}", 303)


def facts_of(home: Home, engine: KeptEngine, candidate_id: str) -> dict[str, Any]:
    candidate, scoring = home.get(Candidate, candidate_id), newest_scoring(home, candidate_id)
    folder = home.first(select(Registration.folder).where(Registration.name == candidate.target))
    evidence = evidence_of(scoring)
    reading, moved, obstacle, must_merge, committer = DiffView(), [], None, False, None
    try:
        if evidence.verdict != "rejected":
            # The diff is made from the archive itself, hashed as it is read.
            archive = unpack(home.blobs.get(candidate.sha256))
            base = home.blobs.get_snapshot(scoring.base)
            reading = read(Change.of(base, archive.onto(base), evidence.hints))
            if candidate.state in ("waiting", "undone"):
                state = current_state(home, home.get(Registration, candidate.target))
                if must_merge := not archive.fits(state.base, base):
                    carry_over(archive.changes, base, state.base)  # to name a conflict now
                elif not (moved := moved_since(scoring, state, engine.settings)):
                    committer = Committer.of(Path(str(folder)), list(archive.changes))
    except EXPECTED as error:
        obstacle = explain(error)
    last_task = home.first(select(Task).where(Task.id == candidate.id))
    examiners_path = candidate.examination and home.get(Examination, candidate.examination).path
    previous, following = neighbours(home, candidate)
    return {
        "candidate": candidate,
        "folder": folder,
        "scoring": scoring,
        "evidence": evidence,
        "consulted": times_consulted(home, scoring.hidden_set) if scoring.hidden_set else 0,
        "files": reading.files,
        "hints": reading.hints,
        "more_hints": reading.more_hints + evidence.more_copied,
        "is_in_git": folder and any((one / ".git").exists() for one in Path(folder, "_").parents),
        "has_examiners_file": any(one.file.path == examiners_path for one in reading.files),
        "moved": moved,
        "must_merge": must_merge,
        "committer": committer if evidence.verdict.can_apply else None,
        "obstacle": obstacle,
        "undo": undo_of(home, candidate),
        "decisions": decisions_on(home, candidate_id),
        "tasks": contributions(home, last_task) if last_task else [],
        "transcript": events_of(home, candidate.run, candidate.attempt) if candidate.run else [],
        "previous": previous,
        "following": following,
    }
