"""Add a target with a form, and a target's page: how today's source does, and what to watch."""

from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from corpus.proposal import Aim, Hints
from corpus.target import CONFIG
from supervisor.cycles.bench import open_sandbox
from supervisor.cycles.onboarding import adopt, draft, project_folder
from supervisor.cycles.submit import submit_shipped
from supervisor.cycles.survey import reveal, survey_target
from supervisor.errors import EXPECTED, NotFound, explain
from supervisor.progress import Progress
from supervisor.review.exports import survey_workbook
from supervisor.store.basis import current_basis, reveals_of
from supervisor.store.home import Home
from supervisor.store.shipped import is_outdated
from supervisor.store.surveys import newest_survey
from supervisor.store.tables import Candidate, Registration, Run
from supervisor.store.targets import (
    add_target,
    find_target,
    packages_warning,
    peek_basis,
    peek_target,
    renew_packages,
)
from supervisor.web.chores import Chores
from supervisor.web.context import TheChores, TheHome
from supervisor.web.lists import Older, list_candidates, list_cycles
from supervisor.web.rendering import download, page

router = APIRouter()

_PREVIEWED = 25
_LISTED = 10
Text = Annotated[str, Form(max_length=100_000)]


@router.get("/new-target")
def ask() -> Response:
    return page("new_target.html", given={}, trouble=None)


@router.post("/new-target")
def look(
    home: TheHome,
    chores: TheChores,
    folder: Text,
    aim: Annotated[Aim | Literal[""], Form()] = "",
    cases: Text = "",
    entry: Text = "",
    command: Text = "",
) -> Response:
    given = {"folder": folder, "aim": aim, "cases": cases, "entry": entry, "command": command}
    hints = Hints(aim or None, *(text.strip() or None for text in (cases, entry, command)))

    def work(progress: Progress) -> Response:
        try:
            path = project_folder(Path(folder.strip()))
            if (path / CONFIG).exists() and hints == Hints():
                return _surveyed(home, add_target(home, path), progress)
            proposal = draft(home, path, hints, progress)
        except EXPECTED as error:
            return page("new_target.html", 409, given=given, trouble=explain(error))
        return _proposal(path, proposal.text, proposal.notes)

    return chores.run(f"Looking at {folder}", "/new-target", work)


@router.post("/targets")
def save(home: TheHome, chores: TheChores, folder: Text, config: Text = "") -> Response:
    path = project_folder(Path(folder))
    try:
        registration = adopt(home, path, config)
    except EXPECTED as error:
        return _proposal(path, config, [], explain(error))
    return _survey(home, chores, registration)


@router.get("/targets/{name}")
def show(name: str, home: TheHome, older: Older = 0) -> Response:
    registration = peek_target(home, name)
    survey, basis, trouble, behind = newest_survey(home, registration), None, None, None
    try:
        basis = peek_basis(home, registration)
        behind = packages_warning(basis)
    except EXPECTED as error:
        trouble = explain(error)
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
        listing=list_candidates(home, older, _LISTED, Candidate.target == name),
        runs=list_cycles(home, Run.target == name),
    )


@router.get("/targets/{name}/cases.xlsx")
def cases(name: str, home: TheHome) -> Response:
    if not (survey := newest_survey(home, peek_target(home, name))):
        raise NotFound(f"{name} has not been scored yet.", "Press Score today's source.")
    return download(survey_workbook(survey), f"{name}-cases.xlsx")


@router.post("/targets/{name}/survey")
def survey(name: str, home: TheHome, chores: TheChores) -> Response:
    return _survey(home, chores, find_target(home, name))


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


def _survey(home: Home, chores: Chores, registration: Registration) -> Response:
    title, back = f"Scoring {registration.name}", f"/targets/{registration.name}"
    return chores.run(title, back, lambda progress: _surveyed(home, registration, progress))


def _surveyed(home: Home, registration: Registration, progress: Progress) -> Response:
    survey_target(home, registration, progress)
    return _to(registration.name)


def _proposal(
    folder: Path, config: str, notes: list[str], trouble: tuple[str, str] | None = None
) -> Response:
    facts = {"folder": folder, "replaces": (folder / CONFIG).exists(), "trouble": trouble}
    return page("proposal.html", 409 if trouble else 200, config=config, notes=notes, **facts)


def _to(name: str) -> Response:
    return RedirectResponse(f"/targets/{name}", 303)
