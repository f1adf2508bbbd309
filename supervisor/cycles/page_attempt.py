"""An attempt made on ZenCode's page, by an operator or by a person."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from operators import loop
from operators.prompt import Manner
from operators.reading import ContainedParser
from operators.screen import open_screen
from quarantine.snapshot import Snapshot
from sandbox.errors import Stopped
from supervisor.cycles.attempt import (
    NOT_COUNTED,
    AttemptInput,
    AttemptOutcome,
    ScoredSnapshot,
    describe_failures,
    measure,
)
from supervisor.cycles.plan import attempts_of
from supervisor.cycles.recovery.unfinished import DRAFT, Draft, left_open
from supervisor.models.sight import Sight
from supervisor.models.waiting import pause
from supervisor.store.events import AttemptTranscript, CycleProgress, events_of
from supervisor.store.operating import Operating
from supervisor.store.tables.core import Attempt, CycleRow
from supervisor.targets.evaluator import VisibleEvaluator
from zencode.model import Model
from zencode.page_session import PageScore, PageSession
from zencode.web.page import serving_page
from zencode.workspace import Workspace

GOAL = (
    "Get ZenCode, the coding agent on this page, to carry out the task, and ship its work. "
    "Click the message box, type an instruction and click Send. When it is ready again, click "
    "Check score. If the score is better than at the start and no problem is shown, click Ship, "
    "or first Send more instructions while that still helps. If not, tell ZenCode what to change."
)


_STOPPED = "it was stopped"
_SHOWN_AGAIN = ("you", "reply", "write", "run", "refused", "trouble")


def by_person(
    given: AttemptInput,
    evaluator: VisibleEvaluator,
    transcript: AttemptTranscript,
    progress: CycleProgress,
    seconds: float,
) -> AttemptOutcome:
    deadline = time.monotonic() + seconds
    earlier = left_open(attempts_of(transcript.home, transcript.cycle_id))
    with (
        _page(given, evaluator, transcript, earlier) as (page_session, url),
        progress.until_stopped(),
    ):
        transcript.home.update_cycle(transcript.cycle_id, page=url)
        progress.say(f"ZenCode's page is open until you press Ship: {url}")
        try:
            while not _is_shipped(page_session) and time.monotonic() < deadline:
                pause(0.1, progress.should_stop)
        finally:
            transcript.home.update_cycle(transcript.cycle_id, page=None)
    return _outcome(page_session, evaluator, page_session.tokens, _STOPPED)


def by_operator(
    given: AttemptInput,
    evaluator: VisibleEvaluator,
    transcript: AttemptTranscript,
    progress: CycleProgress,
    *,
    operating: Operating,
    vision: Model,
    budget: loop.Budget,
) -> AttemptOutcome:
    sight = Sight(vision, progress.should_stop, given.seed)
    parser = transcript.home.blobs.get_snapshot(operating.parser)
    ending: str = _STOPPED
    with (
        _page(given, evaluator, transcript) as (page_session, url),
        progress.until_stopped(),
        open_screen(url) as screen,
        ExitStack() as end,
    ):
        frames = end.enter_context(closing(_Frames(page_session, sight, transcript, progress)))
        ending = loop.operate(
            screen,
            GOAL,
            eyes=sight,
            parse=ContainedParser(parser.files, evaluator.sandbox),
            watcher=frames,
            manner=Manner(operating.space, operating.dialect, operating.labels),
            budget=budget,
        )
        frames.saw(loop.Step(screen.look(), "", None, None, ending), last=True)
    return _outcome(page_session, evaluator, page_session.tokens + sight.tokens, ending)


@dataclass(frozen=True)
class _Frames:
    """Keeps each step as a frame, and passes on the dashboard's Pause and Stop."""

    page_session: PageSession
    sight: Sight
    transcript: AttemptTranscript
    progress: CycleProgress
    shown: set[int | None] = field(default_factory=set)  # the seeds of the replies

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
        self.shown.add(seed)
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
        return _is_shipped(self.page_session)

    def close(self) -> None:
        """A reply whose action was never taken has cost tokens too."""
        for seed in self.sight.replies.keys() - self.shown:
            self.transcript.record(
                "look", "", seed=seed, reply=self.sight.replies[seed].model_dump()
            )


@dataclass
class _Drafts:
    """A transcript that also stores the files after each change, so that a crash loses none."""

    transcript: AttemptTranscript
    workspace: Workspace
    given: AttemptInput
    kept: Snapshot | None = None

    def record(self, kind: str, text: str, **details: Any) -> None:
        self.keep()
        self.transcript.record(kind, text, **details)

    def keep(self) -> None:
        if (files := self.workspace.snapshot) != self.kept:
            snapshot = self.transcript.home.blobs.put_snapshot(files)
            draft = Draft(self.given.start.hash, snapshot, self.given.style)
            self.transcript.record(DRAFT, "", **asdict(draft))
            self.kept = files


@contextmanager
def _page(
    given: AttemptInput,
    evaluator: VisibleEvaluator,
    transcript: AttemptTranscript,
    earlier: Sequence[Attempt] = (),
) -> Iterator[tuple[PageSession, str]]:
    chance = random.Random(given.seed)

    def check(snapshot: Snapshot, should_stop: Callable[[], bool]) -> PageScore:
        stoppable = evaluator.stopping_on(should_stop)
        work = measure(snapshot, stoppable)
        text = describe_failures(snapshot, stoppable, given.style, chance)
        batch, reading = work.batch, work.batch.reading
        words = (
            reading.gauge.show(reading.value)
            if reading
            else f"{batch.passed} of {batch.total} pass"
        )
        return PageScore(words, work.flaw, text)

    workspace = evaluator.workspace(given.start)
    drafts = _Drafts(transcript, workspace, given)
    page_session = PageSession(
        given.task,
        workspace,
        given.setup,
        check=check,
        transcript=drafts,
        style=given.style,
        seed=given.seed,
    )
    label = " (a replay)" if transcript.home.get(CycleRow, transcript.cycle_id).replay else ""
    with page_session, serving_page(page_session, evaluator.target.name + label) as url:
        if earlier:
            _take_up(earlier, page_session, drafts)
        yield page_session, url


def _take_up(earlier: Sequence[Attempt], page_session: PageSession, drafts: _Drafts) -> None:
    """Bring back the person's files and lines. This attempt then stands for the earlier ones."""
    home = drafts.transcript.home
    for attempt in earlier:
        for event in events_of(home, attempt.run, attempt.number):
            if event.kind in _SHOWN_AGAIN:
                page_session.show(event.kind, event.text, event.details)
        attempt.flaw = f"{NOT_COUNTED}it goes on as attempt {attempt.number + 1}"
    page_session.workspace.snapshot = home.blobs.get_snapshot(earlier[-1].snapshot)
    drafts.keep()
    home.save(*earlier)
    page_session.show(
        "resumed", "The files are as you left them. Send starts a new conversation.", {}
    )
    page_session.check()


def _is_shipped(page_session: PageSession) -> bool:
    if page_session.fault:
        raise page_session.fault
    return page_session.state == "shipped"


def _outcome(
    page_session: PageSession, evaluator: VisibleEvaluator, tokens: int, ending: str
) -> AttemptOutcome:
    """Work that was never shipped is still measured, and competes like any attempt."""
    if not page_session.has_changes:
        return AttemptOutcome(
            ScoredSnapshot(page_session.start, evaluator.observe(page_session.start), str(ending)),
            tokens,
        )
    return AttemptOutcome(
        measure(page_session.workspace.snapshot, evaluator),
        tokens,
        shipped=page_session.state == "shipped",
    )
