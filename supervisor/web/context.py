"""What a route can ask for."""

from typing import Annotated

from fastapi import Depends, Request

from supervisor.runs.runner import Runner
from supervisor.store.home import Home
from supervisor.web.chores import Chores
from supervisor.web.engine import KeptEngine


def _home(request: Request) -> Home:
    home: Home = request.app.state.home
    return home


def _runner(request: Request) -> Runner:
    runner: Runner = request.app.state.runner
    return runner


def _chores(request: Request) -> Chores:
    chores: Chores = request.app.state.chores
    return chores


def _engine(request: Request) -> KeptEngine:
    engine: KeptEngine = request.app.state.engine
    return engine


TheChores = Annotated[Chores, Depends(_chores)]
TheEngine = Annotated[KeptEngine, Depends(_engine)]
TheHome = Annotated[Home, Depends(_home)]
TheRunner = Annotated[Runner, Depends(_runner)]
