"""The settings as the dashboard read them, and buttons that test the model and the sandbox."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from fastapi import APIRouter, Response
from pydantic import SecretStr

from supervisor.cycles.checkup import MachineCheck, check_model, check_sandbox
from supervisor.models.urls import address
from supervisor.progress import Progress
from supervisor.settings import Settings, variable
from supervisor.web.context import TheHome, TheJobs
from supervisor.web.rendering import page

router = APIRouter(prefix="/settings")


class Setting(NamedTuple):
    variable: str
    value: str
    origin: str  # empty for a default


@router.get("")
def show(home: TheHome) -> Response:
    return _page(home.settings, "", [])


@router.post("/{part}")
def test(part: Literal["model", "sandbox"], home: TheHome, jobs: TheJobs) -> Response:
    def work(progress: Progress) -> Response:
        if part == "model":
            return _page(home.settings, part, [check_model(home.settings, progress)])
        return _page(home.settings, part, list(check_sandbox(home.settings, progress)))

    return jobs.run(f"Testing the {part}", "/settings", work)


def _page(settings: Settings, tested: str, checks: Sequence[MachineCheck]) -> Response:
    shown = {
        name: Setting(variable(name), _words(value), _origin(settings, name))
        for name, value in settings
    }
    file = settings.home / "config.toml"
    return page("settings.html", settings=shown, file=file, tested=tested, checks=checks)


def _origin(settings: Settings, name: str) -> str:
    if name not in settings.model_fields_set:
        return ""
    return "the environment" if variable(name) in os.environ else "config.toml"


def _words(value: object) -> str:
    match value:
        case SecretStr():
            return "set, and never shown"
        case None:
            return ""
        case bool():
            return str(value).lower()
        case tuple():
            return ", ".join(map(str, value))
        case dict():
            return "; ".join(f"{key}: {_words(one)}" for key, one in value.items())
        case str() if "://" in value:
            return address(value)
    return str(value).removesuffix(".0" if isinstance(value, float) else "")
