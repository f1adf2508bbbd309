"""ZenCode's page on a recorded attempt: Send plays what the agent did in it."""

from sqlmodel import col, select

from corpus.target import parse_target
from quarantine.snapshot import Snapshot
from sandbox.errors import Stopped
from supervisor.cycles.plan import attempts_of
from supervisor.store.events import events_of
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from zencode.page_session import BasePageSession, PageScore
from zencode.workspace import Workspace

_SECONDS_A_LINE = 0.35


class RecordedSession(BasePageSession):
    def __init__(self, home: Home) -> None:
        [run, *_] = home.all(select(CycleRow).where(col(CycleRow.operator).is_not(None)))
        attempt, target = attempts_of(home, run.id)[0], parse_target(home.blobs.get(run.config))
        workspace = Workspace(home.blobs.get_snapshot(attempt.parent), target.editable, [])
        super().__init__(target.task, workspace, PageScore(f"{run.words(None)} pass", None, ""))
        self.title, self._end = target.name, home.blobs.get_snapshot(attempt.snapshot)
        self._result = PageScore(f"{run.words(attempt)} pass", attempt.flaw, "")
        events = events_of(home, run.id, attempt.number)
        self._unplayed = [event for event in events if event.kind not in ("frame", "unread")]

    def _converse(self, message: str) -> None:
        words = "No model reads this. What follows was recorded."
        self.lines += [("You", message), ("Demo", words if self._unplayed else "That was all.")]
        while self._unplayed:
            if self._stop.wait(_SECONDS_A_LINE):
                raise Stopped
            event = self._unplayed.pop(0)
            self.show(event.kind, event.text, event.details)
        self.workspace.snapshot = self._end

    def _measure(self, snapshot: Snapshot) -> PageScore:
        return self._result
