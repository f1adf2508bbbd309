"""An attempt made on ZenCode's page, by an operator or by a person."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from operators import loop
from operators.prompt import Manner
from operators.reading import ContainedParser
from operators.screen import open_screen
from quarantine.snapshot import Snapshot
from sandbox.errors import Stopped
from supervisor.cycles.attempt import Brief, Outcome, Work, measure, report
from supervisor.cycles.bench import VisibleBench
from supervisor.models.sight import Sight
from supervisor.models.waiting import pause
from supervisor.store.events import AttemptTranscript, RunProgress
from supervisor.store.operating import Operating
from supervisor.store.tables import Run
from zencode.desk import Desk, Standing
from zencode.model import Model
from zencode.web.page import serving_page

GOAL = (
    "Get ZenCode, the coding agent on this page, to carry out the task, and ship its work. "
    "Click the message box, type an instruction and click Send. When it is ready again, click "
    "Check score. If the score is better than at the start and no problem is shown, click Ship, "
    "or first Send more instructions while that still helps. If not, tell ZenCode what to change."
)


_STOPPED = "it was stopped"


def by_person(
    brief: Brief,
    bench: VisibleBench,
    transcript: AttemptTranscript,
    progress: RunProgress,
    seconds: float,
) -> Outcome:
    deadline = time.monotonic() + seconds
    with _page(brief, bench, transcript) as (desk, url), _until_stopped(progress):
        transcript.home.update_run(transcript.run_id, page=url)
        progress.say(f"ZenCode's page is open until you press Ship: {url}")
        try:
            while not _is_shipped(desk) and time.monotonic() < deadline:
                pause(0.1, progress.should_stop)
        finally:
            transcript.home.update_run(transcript.run_id, page=None)
    return _outcome(desk, bench, desk.tokens, _STOPPED)


def by_operator(
    brief: Brief,
    bench: VisibleBench,
    transcript: AttemptTranscript,
    progress: RunProgress,
    *,
    operating: Operating,
    vision: Model,
    budget: loop.Budget,
) -> Outcome:
    sight = Sight(vision, progress.should_stop, brief.seed)
    parser = transcript.home.blobs.get_snapshot(operating.parser)
    ending: str = _STOPPED
    with (
        _page(brief, bench, transcript) as (desk, url),
        _until_stopped(progress),
        open_screen(url) as screen,
    ):
        film = _Film(desk, sight, transcript, progress)
        ending = loop.operate(
            screen,
            GOAL,
            eyes=sight,
            parse=ContainedParser(parser.files, bench.sandbox),
            watcher=film,
            manner=Manner(operating.space, operating.dialect, operating.labels),
            budget=budget,
        )
        film.saw(loop.Step(screen.look(), "", None, None, ending), last=True)
    return _outcome(desk, bench, desk.tokens + sight.tokens, ending)


@dataclass(frozen=True)
class _Film:
    """Keeps each step as a frame, and passes on the dashboard's Pause and Stop."""

    desk: Desk
    sight: Sight
    transcript: AttemptTranscript
    progress: RunProgress

    def saw(self, step: loop.Step, last: bool = False) -> None:
        seed, reply = list(self.sight.replies.items())[-1] if not last else (None, None)
        self.transcript.record(
            "unread" if step.reply and not step.action else "frame",
            step.reply,
            image=self.transcript.home.blobs.put(step.screenshot),
            action=str(step.action or ""),
            point=step.point,
            outcome=step.outcome,
            seed=seed,
            reply=reply and reply.model_dump(),
        )
        if not last:
            did = f"{step.action or 'its reply'}"[:120]
            self.progress.say(f"Step {len(self.sight.replies)}: {did} -> {step.outcome[:120]}")

    def heed(self) -> float:
        began = time.monotonic()
        while self.progress.is_held():
            pause(0.2, self.progress.should_stop)
        if self.progress.should_stop():
            raise Stopped
        return time.monotonic() - began

    def is_finished(self) -> bool:
        return _is_shipped(self.desk)


@contextmanager
def _page(
    brief: Brief, bench: VisibleBench, transcript: AttemptTranscript
) -> Iterator[tuple[Desk, str]]:
    chance = random.Random(brief.seed)

    def check(snapshot: Snapshot, should_stop: Callable[[], bool]) -> Standing:
        stoppable = bench.stopping_on(should_stop)
        work, text = measure(snapshot, stoppable), report(snapshot, stoppable, brief.style, chance)
        batch, reading = work.batch, work.batch.reading
        words = (
            reading.gauge.show(reading.value)
            if reading
            else f"{batch.passed} of {batch.total} pass"
        )
        return Standing(words, work.flaw, text)

    workspace = bench.workspace(brief.start)
    desk = Desk(
        brief.task,
        workspace,
        brief.crew,
        check=check,
        transcript=transcript,
        style=brief.style,
        seed=brief.seed,
    )
    label = " (a replay)" if transcript.home.get(Run, transcript.run_id).replay else ""
    with desk, serving_page(desk, bench.target.name + label) as url:
        yield desk, url


@contextmanager
def _until_stopped(progress: RunProgress) -> Iterator[None]:
    """Stop ends the driving, and what is on the desk is still measured."""
    try:
        yield
    except Stopped:
        if progress.interrupted.is_set():
            raise
        progress.wrap_up()


def _is_shipped(desk: Desk) -> bool:
    if desk.fault:
        raise desk.fault
    return desk.state == "shipped"


def _outcome(desk: Desk, bench: VisibleBench, tokens: int, ending: str) -> Outcome:
    """Work that was never shipped is still measured, and competes like any attempt."""
    if not desk.has_changes:
        return Outcome(Work(desk.start, bench.observe(desk.start), str(ending)), tokens)
    return Outcome(measure(desk.workspace.snapshot, bench), tokens, shipped=desk.state == "shipped")
