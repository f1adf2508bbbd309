"""A target's page: how its source does today and has done, and what that took."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from supervisor.candidates.export import survey_workbook
from supervisor.candidates.submit import submit_shipped
from supervisor.errors import EXPECTED, NotFound, about_field, explain
from supervisor.models.replay import recorded_examples
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.notes import notes_on
from supervisor.store.surveys import newest_survey
from supervisor.store.tables.core import Candidate, CycleRow, Registration
from supervisor.targets.built_in import is_outdated
from supervisor.targets.evaluator import open_sandbox
from supervisor.targets.registry import (
    find_target,
    packages_warning,
    peek_state,
    peek_target,
    renew_packages,
)
from supervisor.targets.relocate import move_target, remove_target
from supervisor.targets.state import current_state, reveals_of
from supervisor.targets.survey import reveal, survey_target
from supervisor.targets.teach import parser_names
from supervisor.web.context import TheHome, TheJobs
from supervisor.web.jobs import Jobs
from supervisor.web.rendering import download, page
from supervisor.web.widgets.family_tree import family_tree, starts_of
from supervisor.web.widgets.history import score_chart, scorings_on, today
from supervisor.web.widgets.paging import Older, list_candidates, list_cycles, newest
from supervisor.web.widgets.spending import spending_on
from supervisor.web.widgets.target_cards import target_cards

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
    survey, state, trouble, behind = newest_survey(home, registration), None, None, None
    try:
        state = peek_state(home, registration)
        behind = packages_warning(state)
    except EXPECTED as error:
        trouble = explain(error)
    scored = scorings_on(home, name)
    cycles = list_cycles(home, 0, _CYCLES_SHOWN, CycleRow.target == name)
    recent = newest(home, CycleRow, [CycleRow.target == name], _CYCLES_SHOWN)
    current = state.base.hash if state else None
    versions = family_tree(home, scored, recent, current)
    return page(
        "target.html",
        target=registration,
        is_gone=not (registration.example or Path(registration.folder).is_dir()),
        is_recorded=registration.example and name in recorded_examples(),
        is_parser=name in parser_names(home),
        state=state,
        trouble=trouble,
        behind=behind,
        survey=survey,
        is_stale=bool(survey and state and survey.basis != dict(state.columns)),
        preview=survey.preview(_PREVIEWED) if survey and not survey.counts.metric else [],
        reveals=reveals_of(home, name),
        listing=list_candidates(home, older, _CANDIDATES_SHOWN, Candidate.target == name),
        cycles=cycles,
        notes=notes_on(home, name),
        today=state and today(state, survey, scored),
        chart=score_chart(home, scored),
        versions=versions,
        starts=starts_of(versions, current),
        spending=spending_on(home, name),
    )


@router.get("/targets/{name}/cases.xlsx")
def cases(name: str, home: TheHome) -> Response:
    if not (survey := newest_survey(home, peek_target(home, name))):
        raise NotFound(f"{name} has not been scored yet.", "Press Score today's source.")
    return download(survey_workbook(survey), f"{name}-cases.xlsx")


@router.post("/targets/{name}/survey")
def survey(name: str, home: TheHome, jobs: TheJobs) -> Response:
    return survey_as_job(home, jobs, find_target(home, name))


@router.post("/targets/{name}/reveal")
def reveal_some(name: str, home: TheHome, jobs: TheJobs) -> Response:
    def work(progress: Progress) -> Response:
        reveal(home, find_target(home, name), progress)
        return _to(name)

    return jobs.run(f"Revealing cases of {name}", f"/targets/{name}", work)


@router.post("/targets/{name}/rebuild")
def rebuild(name: str, home: TheHome, jobs: TheJobs) -> Response:
    def work(progress: Progress) -> Response:
        renew_packages(home, registration := find_target(home, name))
        with open_sandbox(home.settings, progress, state=current_state(home, registration)):
            return _to(name)

    return jobs.run(f"Rebuilding the image of {name}", f"/targets/{name}", work)


@router.post("/targets/{name}/shipped")
def score_shipped(name: str, home: TheHome, jobs: TheJobs) -> Response:
    def work(progress: Progress) -> Response:
        if not is_outdated(registration := find_target(home, name)):
            return RedirectResponse("/", 303)
        candidate = submit_shipped(home, registration, progress)
        return RedirectResponse(f"/candidates/{candidate.id}", 303)

    return jobs.run(f"Scoring this release's {name}", "/", work)


@router.post("/targets/{name}/move")
def move(name: str, home: TheHome, folder: Annotated[str, Form(pattern=r"^[^\x00]+$")]) -> Response:
    with about_field("folder"):
        move_target(home, name, Path.home() / os.path.expanduser(folder.strip()))
    return _to(name)


@router.post("/targets/{name}/remove")
def remove(name: str, home: TheHome) -> Response:
    remove_target(home, name)
    return RedirectResponse("/targets", 303)


def survey_as_job(home: Home, jobs: Jobs, registration: Registration) -> Response:
    title, back = f"Scoring {registration.name}", f"/targets/{registration.name}"
    return jobs.run(title, back, lambda progress: surveyed(home, registration, progress))


def surveyed(home: Home, registration: Registration, progress: Progress) -> Response:
    survey_target(home, registration, progress)
    return _to(registration.name)


def _to(name: str) -> Response:
    return RedirectResponse(f"/targets/{name}", 303)
