"""Work that a button starts and that may take minutes, such as scoring or building an image.

A job lives in this process only. Unlike a cycle it holds nothing that a second press would not
make again.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from sandbox.errors import Stopped
from supervisor.errors import NotFound, log_if_unexpected
from supervisor.progress import Progress
from supervisor.store.tables.core import new_id
from supervisor.web.forms import refusal
from supervisor.web.rendering import page
from supervisor.web.widgets.pace import Pace

router = APIRouter()

_PATIENCE = 2  # seconds before the press is answered with a page of progress
_KEPT = 100
_CLEAN_UP_SECONDS = 30

Work = Callable[[Progress], Response]


@dataclass
class BackgroundJob:
    title: str
    back: str
    should_stop: Callable[[], bool]
    id: str = field(default_factory=new_id)
    lines: list[str] = field(default_factory=list)
    now: str = "Starting"
    pace: Pace = field(default_factory=Pace)
    began: float = field(default_factory=time.monotonic)
    step: tuple[str, int, float] = ("", 0, 0)  # its words, and its first count and time
    answer: Response | None = None
    done: threading.Event = field(default_factory=threading.Event)

    def say(self, text: str) -> None:
        self.lines.append(text)

    warn = say

    def doing(self, text: str, done: int = 0, total: int = 0) -> None:
        self.now, moment = f"{text} ({done} of {total} done)" if total else text, time.monotonic()
        if self.step[0] != text:
            self.step = text, done, moment
        _, first, since = self.step
        left = (moment - since) / (done - first) * (total - done) if done > first else None
        self.pace = Pace(done / total, left) if total else Pace()

    def do(self, work: Work) -> None:
        try:
            self.answer = work(self)
        except Exception as error:
            if not isinstance(error, Stopped):
                log_if_unexpected(self.title, error)
            self.answer = refusal(error, self.back)
        finally:
            self.done.set()


class Jobs:
    """Leaving the `with` block stops them, so that their containers are removed."""

    def __init__(self) -> None:
        self._all: dict[str, BackgroundJob] = {}
        self._lock, self._ending = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.set()
        for job in list(self._all.values()):
            job.done.wait(_CLEAN_UP_SECONDS)

    def run(self, title: str, back: str, work: Work) -> Response:
        """Its answer, or the way to its progress. A second press joins the first."""
        (job := self.start(title, back, work)).done.wait(_PATIENCE)
        return job.answer or RedirectResponse(f"/chores/{job.id}", 303)

    def start(self, title: str, back: str, work: Work) -> BackgroundJob:
        with self._lock:
            if not (job := self.under_way(title)):
                job = BackgroundJob(title, back, self._ending.is_set)
                self._all = {one.id: one for one in [*self._all.values(), job][-_KEPT:]}
                threading.Thread(target=job.do, args=(work,), daemon=True).start()
        return job

    def under_way(self, title: str) -> BackgroundJob | None:
        busy = (one for one in self._all.values() if not one.done.is_set())
        return next((one for one in busy if one.title == title), None)

    def show(self, chore_id: str) -> Response:
        if not (job := self._all.get(chore_id)):
            raise NotFound("That work ended with the dashboard.", "Press its button again.")
        job.done.wait(0.5)
        seconds = time.monotonic() - job.began
        return job.answer or page("job.html", job=job, seconds=seconds)


@router.get("/chores/{chore_id}")
def show(chore_id: str, request: Request) -> Response:
    jobs: Jobs = request.app.state.jobs
    return jobs.show(chore_id)
