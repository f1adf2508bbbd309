"""A target's page: how its source does today and has done, and what that took."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from supervisor.cycles.bench import open_sandbox
from supervisor.cycles.submit import submit_shipped
from supervisor.cycles.survey import reveal, survey_target
from supervisor.errors import EXPECTED, NotFound, explain
from supervisor.progress import Progress
from supervisor.review.exports import survey_workbook
from supervisor.store.basis import current_basis, reveals_of
from supervisor.store.home import Home
from supervisor.store.notes import notes_on
from supervisor.store.shipped import is_outdated
from supervisor.store.surveys import newest_survey
from supervisor.store.tables import Candidate, Registration, Run
from supervisor.store.targets import (
    find_target,
    packages_warning,
    peek_basis,
    peek_target,
    renew_packages,
)
from supervisor.web.chores import Chores
from supervisor.web.context import TheChores, TheHome
from supervisor.web.history import score_chart, scorings_on, today
from supervisor.web.lineage import lineage_of
from supervisor.web.lists import Older, list_candidates, list_cycles, newest
from supervisor.web.rendering import download, page
from supervisor.web.spending import spending_on
from supervisor.web.target_cards import target_cards

router = APIRouter()

_PREVIEWED = 25
_CANDIDATES_SHOWN = 10
_CYCLES_SHOWN = 8


@router.get("/targets")
def index(home: TheHome) -> Response:
    return page("targets.html", cards=target_cards(home))


@router.get("/targets/{name}")
def show(name: str, home: TheHome, older: Older = 0) -> Response:
    registration = peek_target(home, name)
    survey, basis, trouble, behind = newest_survey(home, registration), None, None, None
    try:
        basis = peek_basis(home, registration)
        behind = packages_warning(basis)
    except EXPECTED as error:
        trouble = explain(error)
    scored, runs = scorings_on(home, name), list_cycles(home, 0, _CYCLES_SHOWN, Run.target == name)
    recent = newest(home, Run, [Run.target == name], _CYCLES_SHOWN)
    return page(
        "target.html",
        target=registration,
        basis=basis,
        trouble=trouble,
        behind=behind,
        survey=survey,
        is_stale=bool(survey and basis and survey.basis != dict(basis.columns)),
        preview=survey.preview(_PREVIEWED) if survey and not survey.counts.metric else [],
        reveals=reveals_of(home, name),
        listing=list_candidates(home, older, _CANDIDATES_SHOWN, Candidate.target == name),
        runs=runs,
        notes=notes_on(home, name),
        today=basis and today(basis, survey, scored),
        chart=score_chart(home, scored),
        versions=lineage_of(home, scored, recent, basis.base.hash if basis else None),
        spending=spending_on(home, name),
    )


@router.get("/targets/{name}/cases.xlsx")
def cases(name: str, home: TheHome) -> Response:
    if not (survey := newest_survey(home, peek_target(home, name))):
        raise NotFound(f"{name} has not been scored yet.", "Press Score today's source.")
    return download(survey_workbook(survey), f"{name}-cases.xlsx")


@router.post("/targets/{name}/survey")
def survey(name: str, home: TheHome, chores: TheChores) -> Response:
    return survey_as_chore(home, chores, find_target(home, name))


@router.post("/targets/{name}/reveal")
def reveal_some(name: str, home: TheHome, chores: TheChores) -> Response:
    def work(progress: Progress) -> Response:
        reveal(home, find_target(home, name), progress)
        return _to(name)

    return chores.run(f"Revealing cases of {name}", f"/targets/{name}", work)


@router.post("/targets/{name}/rebuild")
def rebuild(name: str, home: TheHome, chores: TheChores) -> Response:
    def work(progress: Progress) -> Response:
        renew_packages(home, registration := find_target(home, name))
        with open_sandbox(home.settings, progress, basis=current_basis(home, registration)):
            return _to(name)

    return chores.run(f"Rebuilding the image of {name}", f"/targets/{name}", work)


@router.post("/targets/{name}/shipped")
def score_shipped(name: str, home: TheHome, chores: TheChores) -> Response:
    def work(progress: Progress) -> Response:
        if not is_outdated(registration := find_target(home, name)):
            return RedirectResponse("/", 303)
        candidate = submit_shipped(home, registration, progress)
        return RedirectResponse(f"/candidates/{candidate.id}", 303)

    return chores.run(f"Scoring this release's {name}", "/", work)


def survey_as_chore(home: Home, chores: Chores, registration: Registration) -> Response:
    title, back = f"Scoring {registration.name}", f"/targets/{registration.name}"
    return chores.run(title, back, lambda progress: surveyed(home, registration, progress))


def surveyed(home: Home, registration: Registration, progress: Progress) -> Response:
    survey_target(home, registration, progress)
    return _to(registration.name)


def _to(name: str) -> Response:
    return RedirectResponse(f"/targets/{name}", 303)
