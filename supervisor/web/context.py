"""What a route can ask for."""

from typing import Annotated

from fastapi import Depends, Request

from supervisor.runs.runner import Runner
from supervisor.store.home import Home
from supervisor.web.engine import KeptEngine
from supervisor.web.jobs import Jobs


def _home(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


def _runner(request: Request) -> Runner:
    runner: Runner = request.app.state.runner
    return runner


def _chores(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


def _engine(request: Request) -> KeptEngine:
    engine: KeptEngine = request.app.state.engine
    return engine


TheJobs = Annotated[Jobs, Depends(_chores)]
TheEngine = Annotated[KeptEngine, Depends(_engine)]
TheHome = Annotated[Home, Depends(_home)]
TheRunner = Annotated[Runner, Depends(_runner)]
