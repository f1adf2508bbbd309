"""One piece of work as ZenCode's page shows it, and what the page's four buttons do."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol, Self

from quarantine.snapshot import Snapshot
from sandbox.errors import Stopped
from zencode.session import AgentSetup, Ending, Session, Style, Transcript
from zencode.workspace import Workspace

State = Literal["ready", "working", "shipped", "failed"]


@dataclass(frozen=True)
class PageScore:
    """How a snapshot does on the visible cases."""

    score: str  # "8 of 12 pass", or a metric's value
    flaw: str | None
    report: str  # what still fails, for the agent


class Checker(Protocol):
    def __call__(self, snapshot: Snapshot, should_stop: Callable[[], bool]) -> PageScore: ...


class BasePageSession(ABC):
    """Buttons return at once; the work goes on in a thread. A button out of turn does nothing."""

    def __init__(self, task: str, workspace: Workspace, first: PageScore) -> None:
        self.task, self.workspace, self.start = task, workspace, workspace.snapshot
        self.state: State = "ready"
        self.lines: list[tuple[str, str]] = []
        self.fault: Exception | None = None  # of the engine or the model, for the owner to raise
        self.scores = {self.start.hash: first}
        self._stop, self._turn = threading.Event(), threading.Lock()
        self._worker: threading.Thread | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._turn:
            self._closed = True
            self._stop.set()
        if self._worker:
            self._worker.join()

    @property
    def score(self) -> PageScore | None:
        """None while the files as they are now have not been checked."""
        return self.scores.get(self.workspace.snapshot.hash)

    @property
    def has_changes(self) -> bool:
        return self.workspace.snapshot != self.start

    def send(self, message: str) -> None:
        self._begin(lambda: self._converse(message.strip() or "Work on the task."))

    def check(self) -> None:
        self._begin(self._score)

    def stop(self) -> None:
        self._stop.set()

    def ship(self) -> None:
        with self._turn:
            if self.state == "ready" and self.has_changes:
                self.state = "shipped"

    def show(self, kind: str, text: str, details: Mapping[str, Any]) -> None:
        """Keep a short line for the page, from an entry of a transcript."""
        if kind == "reply":
            calls = [f"{call['name']} {call['arguments']}" for call in details["reply"]["calls"]]
            self.lines += [("ZenCode", text)] if text else []
            self.lines += [("Tool call", call) for call in calls]
        elif kind == "run":
            self.lines.append(("Output", details["output"]))
        elif kind != "message":
            line = ("Wrote" if kind == "write" else kind.capitalize(), text)
            self.lines += [] if self.lines[-1:] == [line] else [line]

    def _begin(self, work: Callable[[], None]) -> None:
        with self._turn:
            if self.state == "ready" and not self._closed:
                self._stop.clear()
                self.state = "working"
                self._worker = threading.Thread(target=self._work, args=(work,), daemon=True)
                self._worker.start()

    def _work(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Stopped:
            self.lines.append(("Stopped", "The files keep the changes made so far."))
        except Exception as fault:
            self.fault = fault
        self.state = "failed" if self.fault else "ready"

    def _score(self) -> None:
        snapshot = self.workspace.snapshot
        self.scores[snapshot.hash] = score = self.score or self._measure(snapshot)
        self.lines.append(("Checked", score.flaw or f"{score.score}."))

    @abstractmethod
    def _converse(self, message: str) -> None: ...

    @abstractmethod
    def _measure(self, snapshot: Snapshot) -> PageScore: ...


class PageSession(BasePageSession):
    """With the real agent behind it."""

    def __init__(
        self,
        task: str,
        workspace: Workspace,
        setup: AgentSetup,
        *,
        check: Checker,
        transcript: Transcript,
        style: Style,
        seed: int,
    ) -> None:
        super().__init__(task, workspace, check(workspace.snapshot, setup.sandbox.should_stop))
        self.endings: list[Ending] = []
        self._check, self._transcript, self._style, self._seed = check, transcript, style, seed
        outer = setup.sandbox.should_stop
        self._should_stop = lambda: self._stop.is_set() or outer()
        self._setup = replace(setup, sandbox=replace(setup.sandbox, should_stop=self._should_stop))
        self._sessions: list[Session] = []
        self._reported: str | None = None

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        for session in self._sessions:
            session.close()

    @property
    def tokens(self) -> int:
        return sum(session.tokens for session in self._sessions)

    def record(self, kind: str, text: str, **details: Any) -> None:
        """As the session's transcript."""
        self._transcript.record(kind, text, **details)
        self.show(kind, text, details)

    def _converse(self, message: str) -> None:
        self.record("you", message)
        parts = [message]
        if not self._sessions or not self._sessions[-1].is_listening:
            for session in self._sessions[-1:]:
                session.close()
            seed = self._seed + 100 * len(self._sessions)
            self._sessions.append(Session(self._setup, self.workspace, self, seed))
            parts, self._reported = [self.task, message], None
        if (score := self.score) and score.report != self._reported:
            self._reported = score.report
            parts.append(score.report)
        self.endings.append(ending := self._sessions[-1].send("\n\n".join(parts), self._style))
        if ending != Ending.DONE:
            self.lines.append(("Ended", f"{ending.capitalize()}. Send starts a new conversation."))

    def _measure(self, snapshot: Snapshot) -> PageScore:
        return self._check(snapshot, self._should_stop)
