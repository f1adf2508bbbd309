"""Start, follow, pause, resume and stop a cycle."""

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
)
from supervisor.cycles.recovery.examiner import examiners_tokens
from supervisor.cycles.recovery.unfinished import gain_in
from supervisor.errors import EXPECTED
from supervisor.models.choice import Choice
from supervisor.progress import Silent
from supervisor.queue.nights import is_cut_short_at
from supervisor.queue.run import start_night
from supervisor.runs.pausing import pause_cycle, prepare_to_resume
from supervisor.runs.runner import Runner
from supervisor.store.cycle_status import cycle_status, running_rows
from supervisor.store.events import events_of, frames_of
from supervisor.store.home import Home
from supervisor.store.stints import stints_that_replied
from supervisor.store.tables.core import CycleRow
from supervisor.targets.registry import find_target, peek_state, peek_target
from supervisor.targets.state import current_state
from supervisor.web.context import TheHome, TheRunner
from supervisor.web.rendering import page
from supervisor.web.widgets.curve import curve_of
from supervisor.web.widgets.pace import pace_of
from supervisor.web.widgets.paging import Older, Paged, Polled
from zencode.model import Reply

router = APIRouter()

_ATTEMPTS_SHOWN = 50

Back = Annotated[Literal["", "/queue"], Form()]  # in place of the cycle's page


@router.post("/targets/{name}/cycles")
def start(
    name: str,
    home: TheHome,
    runner: TheRunner,
    attempts: Annotated[int | None, Form(ge=1, le=10**6)] = None,
    via: Annotated[Literal["direct", "operator", "page"], Form()] = "direct",
    replay: Annotated[bool, Form()] = False,
    download: Annotated[bool, Form()] = False,
    version: Annotated[str, Form(pattern=r"^\w*$")] = "",
) -> Response:
    registration = find_target(home, name)
    with home.lock(f"start-{registration.name}"):  # a double click starts one cycle
        for status in running_rows(home):
            if (status.cycle.target, status.word) == (name, "running"):
                return to_running(status.cycle.id)
        options = CycleOptions(
            attempts=attempts, via=via, replay=replay, download=download, version=version or None
        )
        try:
            cycle = plan_cycle(home, registration, current_state(home, registration), options)
        except DownloadOffer as offer:
            action = f"/targets/{name}/cycles"
            fields = {"attempts": attempts, "via": via, "version": version}
            return page("offer.html", offer=str(offer), action=action, fields=fields)
        runner.start(cycle)
    return _to(cycle.id)


@router.get("/cycles/{run_id}")
def show(
    run_id: str, home: TheHome, older: Older = 0, busy: bool = False, polled: Polled = False
) -> Response:
    status = cycle_status(home, home.get(CycleRow, run_id))
    cycle, attempts = status.cycle, attempts_of(home, run_id)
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
        busy=busy,
        moved=_moved_since(home, cycle) if status.can_resume and not polled else [],
        gain=gain_in(home, cycle) if status.can_resume else None,
        earlier_models=_earlier_models(home, cycle),
        examiners_tokens=examiners_tokens(home, run_id) if cycle.task else 0,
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
        transcript=under_way if status.has_owner else [],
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


@router.post("/cycles/{run_id}/pause")
def pause(run_id: str, home: TheHome, back: Back = "") -> Response:
    if cycle_status(home, cycle := home.get(CycleRow, run_id)).can_pause:
        pause_cycle(home, cycle)
    return _to(run_id, back)


@router.post("/cycles/{run_id}/resume")
def resume(run_id: str, home: TheHome, runner: TheRunner, back: Back = "") -> Response:
    go_on(home, runner, home.get(CycleRow, run_id))
    return _to(run_id, back)


def go_on(home: Home, runner: Runner, cycle: CycleRow) -> None:
    if not (status := cycle_status(home, cycle)).can_resume:
        return
    if is_cut_short_at(home, status):
        start_night(home, runner, Silent())
    elif prepare_to_resume(home, status, CycleOptions()):
        runner.start(status.cycle)


def to_running(run_id: str) -> Response:
    """In place of a second cycle. Its page says so."""
    return RedirectResponse(f"/cycles/{run_id}?busy=1", 303)


def _moved_since(home: Home, cycle: CycleRow) -> list[str]:
    try:
        return peek_state(home, peek_target(home, cycle.target)).differences(cycle)
    except EXPECTED:  # the target's page names the trouble
        return ["the target"]


def _earlier_models(home: Home, cycle: CycleRow) -> list[str]:
    names = {stint.model["name"] for stint in stints_that_replied(home, cycle)}
    return sorted(names - {cycle.model["name"]})


def _to(run_id: str, back: str = "") -> Response:
    return RedirectResponse(back or f"/cycles/{run_id}", 303)
