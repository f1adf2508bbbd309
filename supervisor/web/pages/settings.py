"""Choosing the models, testing them and the sandbox, and every setting as it is in use."""

from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, SecretStr

from supervisor.cycles.checkup import (
    MachineCheck,
    check_examiner,
    check_model,
    check_sandbox,
    check_scoring_model,
)
from supervisor.models.connection import PLAIN, offers, save_connection, shown_value
from supervisor.models.urls import address
from supervisor.progress import Progress
from supervisor.settings import (
    CONFIG_FILE,
    SERVER_SETTINGS,
    Settings,
    is_from_environment,
    variable,
)
from supervisor.web.context import TheHome, TheJobs
from supervisor.web.rendering import page

router = APIRouter(prefix="/settings")

_SAVED = "/settings?saved=1"


class Setting(NamedTuple):
    variable: str
    value: str
    origin: str  # empty for a default


class ConnectionForm(BaseModel, str_strip_whitespace=True):
    provider: str = ""
    base_url: str = ""
    model: str = ""
    api_key: str = ""  # empty keeps the key that is there
    examiner_base_url: str = ""
    examiner_model: str = ""
    examiner_api_key: str = ""
    removed: list[Literal["api_key", "examiner_api_key", "scoring_api_key"]] = []
    then_test: bool = False
    scoring_base_url: str = ""
    scoring_model: str = ""
    scoring_api_key: str = ""


@router.get("")
def show(home: TheHome, saved: bool = False) -> Response:
    return _page(home.settings, "", [], saved)


@router.post("")
def save(form: Annotated[ConnectionForm, Form()], home: TheHome, jobs: TheJobs) -> Response:
    given = form.model_dump()
    values = {name: given[name] for name in PLAIN if not is_from_environment(name)}
    keys = {name: given[name] for name in SERVER_SETTINGS if given[name]}
    with home.lock("settings"):
        home.settings = save_connection(home.settings, values, keys, form.removed)
    return test("model", home, jobs) if form.then_test else RedirectResponse(_SAVED, 303)


@router.post("/found")
def choose(
    home: TheHome,
    offer: Annotated[str, Form()],
    role: Annotated[Literal["coder", "examiner", "scoring"], Form()],
) -> Response:
    server, _, name = offer.partition(" ")
    if role == "coder":
        values = {"provider": "", "base_url": server, "model": name}
    else:  # on the coder's server it also shares the coder's key
        is_shared = server == shown_value(home.settings, "base_url")
        values = {f"{role}_base_url": "" if is_shared else server, f"{role}_model": name}
    with home.lock("settings"):
        home.settings = save_connection(home.settings, values, {})
    return RedirectResponse(_SAVED, 303)


@router.post("/{part}")
def test(part: Literal["model", "sandbox"], home: TheHome, jobs: TheJobs) -> Response:
    settings = home.settings

    def work(progress: Progress) -> Response:
        if part == "model":
            checks = [
                check_model(settings, progress),
                *check_examiner(settings, progress),
                *check_scoring_model(settings, progress),
            ]
        else:
            checks = list(check_sandbox(settings, progress))
        return _page(home.settings, part, checks)

    # A test that still waits for another server must not answer for this one.
    server = shown_value(settings, "base_url") if part == "model" else ""
    return jobs.run(f"Testing the {part}{server and f' at {server}'}", "/settings", work)


def _page(
    settings: Settings, tested: str, checks: Sequence[MachineCheck], saved: bool = False
) -> Response:
    shown = {
        name: Setting(variable(name), _words(value), _origin(settings, name))
        for name, value in settings
    }
    return page(
        "settings.html",
        settings=shown,
        overridden=set(filter(is_from_environment, shown)),
        offers=offers(settings),
        file=settings.home / CONFIG_FILE,
        tested=tested,
        checks=checks,
        saved=saved,
    )


def _origin(settings: Settings, name: str) -> str:
    if name not in settings.model_fields_set or getattr(settings, name) is None:
        return ""
    if is_from_environment(name):
        return "the environment"
    return "the home" if name in SERVER_SETTINGS else CONFIG_FILE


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
