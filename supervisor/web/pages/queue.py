"""The queue: add and remove cycles, run a night, and read in the morning what it came to."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, BeforeValidator, Field

from corpus.verdict import Verdict
from supervisor.cycles.plan import CycleOptions, DownloadOffer, checked_task
from supervisor.durations import DAY, seconds_in
from supervisor.errors import FieldError, about_field
from supervisor.progress import Progress, Silent
from supervisor.queue import entries
from supervisor.queue.nights import last_night, newest_nights
from supervisor.queue.overlap import Change, score_if_outdated, waiting_beside
from supervisor.queue.report import Report, report_on, waiting_results
from supervisor.queue.run import start_night, stop_night
from supervisor.store.home import Home
from supervisor.store.tables.queue import Night
from supervisor.targets.registry import list_targets
from supervisor.web.context import TheHome, TheJobs, TheRunner
from supervisor.web.jobs import Jobs
from supervisor.web.rendering import page

router = APIRouter(prefix="/queue")

_BLANK = BeforeValidator(lambda text: None if text == "" else text)


class Budget(BaseModel):
    time: str = ""
    tokens: Annotated[int | None, Field(ge=1, le=10**15), _BLANK] = None
    download: bool = False

    @property
    def seconds(self) -> float | None:
        try:
            return seconds_in(self.time.strip()) if self.time.strip() else None
        except ValueError as error:
            raise FieldError("time", f"The time {error}.", "Correct it.") from None


class NewEntry(Budget):
    target: str
    task: str = ""
    change: str = ""  # the form for a task has this too
    attempts: Annotated[int | None, Field(ge=1, le=10**9), _BLANK] = None
    seed: Annotated[int | None, Field(ge=0, le=10**9), _BLANK] = None
    model: str = ""
    version: str = ""
    via: Literal["direct", "operator", "page"] = "direct"
    replay: bool = False
    workers: Annotated[bool | None, _BLANK] = None
    require: list[Verdict] = []

    @property
    def options(self) -> CycleOptions:
        if self.change.strip():
            raise FieldError("change", "A change that exists needs no cycle.", "Press Start.")
        with about_field("task"):
            task = checked_task(self.task) if self.task.strip() else None
        return CycleOptions(
            **self.model_dump(include={"attempts", "seed", "via", "replay", "download", "tokens"}),
            model=self.model.strip() or None,
            version=self.version.strip() or None,
            workers=self.workers,
            seconds=self.seconds,
            task=task,
        )


@router.get("")
def show(home: TheHome, jobs: TheJobs) -> Response:
    return _page(home, jobs)


@router.get("/nights/{night_id}")
def show_night(night_id: str, home: TheHome, jobs: TheJobs) -> Response:
    return _page(home, jobs, night=home.get(Night, night_id))


@router.post("")
def add(form: Annotated[NewEntry, Form()], home: TheHome, jobs: TheJobs) -> Response:
    def work(progress: Progress) -> Response:
        with about_field("target"):
            require = ",".join(form.require) or None
            entries.add(home, form.target.strip(), form.options, progress, require=require)
        return _back()

    return jobs.run(f"Adding {form.target} to the queue: {form.task[:60]}", "/queue", work)


@router.post("/entries/{entry_id}/remove")
def remove(entry_id: int, home: TheHome) -> Response:
    entries.remove(home, entry_id)
    return _back()


@router.post("/entries/{entry_id}/again")
def again(entry_id: int, home: TheHome) -> Response:
    entries.add_again(home, entry_id)
    return _back()


@router.post("/run")
def run(
    form: Annotated[Budget, Form()], home: TheHome, jobs: TheJobs, runner: TheRunner
) -> Response:
    def work(_: Progress) -> Response:
        try:
            start_night(home, runner, Silent(), form.seconds, form.tokens, form.download)
        except DownloadOffer as offer:
            return page("offer.html", offer=str(offer), action="/queue/run", fields=dict(form))
        return _back()

    return jobs.run("Starting the queue", "/queue", work)


@router.post("/stop")
def stop(home: TheHome, runner: TheRunner) -> Response:
    stop_night(home, runner)
    return _back()


def night_in_brief(home: Home) -> Report | None:
    """For the overview, until a day after it ended."""
    night = last_night(home)
    is_news = night and (night.status != "finished" or night.seen > time.time() - DAY)
    return report_on(home, night, overlaps=False) if night and is_news else None


def scoring_title(candidate_id: str) -> str:
    """One for all jobs that score it, so that Score again joins one that is under way."""
    return f"Scoring candidate {candidate_id}"


def _score_the_others(candidate_id: str, home: TheHome, jobs: TheJobs) -> Iterator[None]:
    def score(change: Change, progress: Progress) -> Response:
        return RedirectResponse(f"/candidates/{score_if_outdated(home, change, progress).id}", 303)

    yield
    for change in waiting_beside(home, candidate_id):
        other = change.candidate.id
        jobs.start(scoring_title(other), f"/candidates/{other}", partial(score, change))


SCORES_THE_OTHERS = Depends(_score_the_others, scope="function")
"""Once its route has changed the source, the other candidates of that night are scored again."""


def _page(home: Home, jobs: Jobs, night: Night | None = None) -> Response:
    nights = newest_nights(home)
    shown = night or next(iter(nights), None)
    report = shown and report_on(home, shown)
    candidates = [one.candidate.id for one in report.results if one.candidate] if report else []
    return page(
        "queue.html",
        url=f"/queue/nights/{night.id}" if night else "/queue",
        report=report,
        is_last=not shown or shown.id == nights[0].id,
        scoring=[one for one in candidates if jobs.under_way(scoring_title(one))],
        waiting=waiting_results(home),
        nights=nights,
        verdicts=list(Verdict),
        names=[target.name for target in list_targets(home)],
    )


def _back() -> Response:
    return RedirectResponse("/queue", 303)
