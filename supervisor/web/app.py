"""The dashboard's routes behind their gate, with every error as a page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from supervisor.candidates.applied import notice_reverts
from supervisor.errors import EXPECTED, NotFound, explain
from supervisor.runs.runner import Runner
from supervisor.store.home import Home
from supervisor.web import jobs
from supervisor.web.auth import Auth
from supervisor.web.context import TheHome
from supervisor.web.engine import KeptEngine
from supervisor.web.forms import manual_redirects, refusal
from supervisor.web.pages import (
    candidate,
    cycle,
    datasource,
    goal,
    inbox,
    lists,
    log,
    new_target,
    operator,
    overview,
    queue,
    report,
    settings,
    target,
    task,
)
from supervisor.web.rendering import problem

ROUTERS = tuple(
    part.router
    for part in (
        overview,
        inbox,
        goal,
        datasource,
        report,
        new_target,
        target,
        task,
        lists,
        cycle,
        queue,
        candidate,
        operator,
        jobs,
        log,
        settings,
    )
)


def create_app(home: Home, runner: Runner, work: jobs.Jobs, auth: Auth) -> FastAPI:
    app = FastAPI(openapi_url=None, lifespan=_lifespan, dependencies=[Depends(_up_to_date)])
    app.state.home, app.state.runner, app.state.jobs = home, runner, work
    app.state.chores = work  # its released name
    app.state.engine = KeptEngine(home.settings)
    app.middleware("http")(manual_redirects)
    app.middleware("http")(auth)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for router in ROUTERS:
        app.include_router(router)
    for kind in (*EXPECTED, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _as_page)
    return app


def _up_to_date(home: TheHome) -> None:
    """So that no page counts a change that the person has taken out by hand."""
    notice_reverts(home)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(app.state.engine):
        yield


def _as_page(request: Request, error: Exception) -> Response:
    on_a_thing = request.method == "POST" and request.url.path.startswith(
        ("/cycles/", "/candidates/", "/goals/", "/inbox/")
    )
    back = request.url.path.rpartition("/")[0] if on_a_thing else "/"
    back = "/queue" if request.url.path.startswith("/queue/") else back
    if isinstance(error, HTTPException):
        return problem(error.status_code, "There is no such page.", "Check the address.", "/")
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        field = str(fault["loc"][-1])
        return problem(422, f"{field}: {fault['msg']}.", "Correct it and try again.", back, field)
    if isinstance(error, NotFound):
        return problem(404, *explain(error), "/")
    return refusal(error, back)
