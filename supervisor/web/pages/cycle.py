"""Start, follow, stop and resume a cycle."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Path, Response
from fastapi.responses import RedirectResponse

from supervisor.cycles import search
from supervisor.cycles.account.recall import of_earlier_cycles, summaries_of
from supervisor.cycles.plan import (
    CycleOptions,
    DownloadOffer,
    attempts_of,
    candidate_of,
    examination_of,
    plan_cycle,
    replan,
)
from supervisor.models.choice import Choice
from supervisor.runs.ownership import status_of, unfinished
from supervisor.runs.runner import Runner
from supervisor.store.events import events_of, frames_of
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.targets.registry import find_target
from supervisor.targets.state import current_state
from supervisor.web.context import TheHome, TheRunner
from supervisor.web.rendering import page
from supervisor.web.widgets.curve import curve_of
from supervisor.web.widgets.pace import pace_of
from supervisor.web.widgets.paging import Older, Paged
from zencode.model import Reply

router = APIRouter()

_ATTEMPTS_SHOWN = 50


@router.post("/targets/{name}/cycles")
def start(
    name: str,
    home: TheHome,
    runner: TheRunner,
    attempts: Annotated[int | None, Form(ge=1, le=10**6)] = None,
    via: Annotated[Literal["direct", "operator", "page"], Form()] = "direct",
    replay: Annotated[bool, Form()] = False,
    download: Annotated[bool, Form()] = False,
) -> Response:
    registration = find_target(home, name)
    with home.lock(f"start-{registration.name}"):  # a double click starts one cycle
        for cycle, status in unfinished(home):
            if (cycle.target, status) == (name, "running"):
                return _to(cycle.id)
        options = CycleOptions(attempts=attempts, via=via, replay=replay, download=download)
        try:
            cycle = plan_cycle(home, registration, current_state(home, registration), options)
        except DownloadOffer as offer:
            action, fields = f"/targets/{name}/cycles", {"attempts": attempts, "via": via}
            return page("offer.html", offer=str(offer), action=action, fields=fields)
        runner.start(cycle)
    return _to(cycle.id)


@router.get("/cycles/{run_id}")
def show(run_id: str, home: TheHome, older: Older = 0) -> Response:
    status = status_of(home, home.get(CycleRow, run_id))
    cycle, attempts = home.get(CycleRow, run_id), attempts_of(home, run_id)
    number = search.next_number(attempts)
    under_way = events_of(home, run_id, number)
    replies = [
        Reply.model_validate(e.details["reply"]) for e in under_way if e.details.get("reply")
    ]
    shown = Paged.of(attempts[::-1][older * _ATTEMPTS_SHOWN :], older, _ATTEMPTS_SHOWN)
    return page(
        "cycle.html",
        cycle=cycle,
        status=status,
        model=str(Choice.model_validate(cycle.model)),
        finished=len(attempts),
        number=number,
        attempts=shown,
        summaries=summaries_of(home, run_id, [attempt.number for attempt in shown.rows]),
        curve=curve_of(cycle, attempts),
        earlier=of_earlier_cycles(home, cycle),
        pace=pace_of(home, cycle),
        tokens=search.tokens_of(attempts) + sum(reply.tokens for reply in replies),
        best=search.pick(cycle, attempts),
        warnings=[event.text for event in events_of(home, run_id) if event.kind == "warning"],
        transcript=under_way if status == "running" else [],
        frames=frames_of(home, run_id),
        candidate=candidate_of(home, run_id),
        examination=examination_of(home, run_id),
    )


@router.get("/cycles/{run_id}/attempts/{number}")
def transcript(
    run_id: str, number: Annotated[int, Path(ge=0, lt=2**31)], home: TheHome
) -> Response:
    cycle, attempts = home.get(CycleRow, run_id), {a.number: a for a in attempts_of(home, run_id)}
    events = events_of(home, run_id, number)
    return page("attempt.html", cycle=cycle, number=number, attempts=attempts, transcript=events)


@router.post("/cycles/{run_id}/stop")
def stop(run_id: str, runner: TheRunner) -> Response:
    runner.stop(run_id)
    return _to(run_id)


@router.post("/cycles/{run_id}/resume")
def resume(run_id: str, home: TheHome, runner: TheRunner) -> Response:
    go_on(home, runner, home.get(CycleRow, run_id))
    return _to(run_id)


def go_on(home: Home, runner: Runner, cycle: CycleRow) -> None:
    if not cycle.goal and status_of(home, cycle) in ("paused", "interrupted"):
        replan(home, cycle, CycleOptions())
        runner.start(cycle)


def _to(run_id: str) -> Response:
    return RedirectResponse(f"/cycles/{run_id}", 303)
