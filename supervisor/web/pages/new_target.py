"""Add a project as a target: a form, and the draft of its coldframe.toml."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import AfterValidator

from corpus.project.draft import InitOptions
from corpus.scorers import all_aims
from corpus.target import CONFIG
from supervisor.errors import about_field
from supervisor.progress import Progress
from supervisor.targets.init import adopt, draft_target, project_folder
from supervisor.targets.registry import add_target
from supervisor.web.context import TheHome, TheJobs
from supervisor.web.pages.target import survey_as_job, surveyed
from supervisor.web.rendering import page

router = APIRouter()

Text = Annotated[str, Form(max_length=100_000)]


def _is_an_aim(aim: str) -> str:
    if aim and aim not in all_aims():
        raise ValueError(f"it should be one of {', '.join(all_aims())}")
    return aim


@router.get("/new-target")
def ask() -> Response:
    return page("new_target.html", aims=all_aims())


@router.post("/new-target")
def look(
    home: TheHome,
    jobs: TheJobs,
    folder: Text,
    aim: Annotated[str, Form(), AfterValidator(_is_an_aim)] = "",
    cases: Text = "",
    entry: Text = "",
    command: Text = "",
    report: Text = "",
    hidden_command: Text = "",
    hidden: Text = "",
    prompt: Text = "",
) -> Response:
    options = InitOptions(
        aim=aim or None,
        cases=cases.strip() or None,
        entry=entry.strip() or None,
        command=command.strip() or None,
        report=report.strip() or None,
        prompt=prompt.strip() or None,
        hidden_command=hidden_command.strip() or None,
        hidden=tuple(filter(None, map(str.strip, hidden.split(",")))),
    )

    def work(progress: Progress) -> Response:
        with about_field("folder"):
            path = project_folder(Path(folder.strip()))
        if (path / CONFIG).exists() and options == InitOptions():
            return surveyed(home, add_target(home, path), progress)
        draft = draft_target(home, path, options, progress)
        replaces = (path / CONFIG).exists()
        return page("draft.html", draft=draft, folder=path, replaces=replaces)

    return jobs.run(f"Looking at {folder}", "/new-target", work)


@router.post("/targets")
def save(home: TheHome, jobs: TheJobs, folder: Text, config: Text = "") -> Response:
    path = project_folder(Path(folder))
    with about_field("config"):
        registration = adopt(home, path, config)
    return survey_as_job(home, jobs, registration)
