"""The tables of goals."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, Double
from sqlmodel import Field, SQLModel

from supervisor.store.tables.core import new_id, now_field


class Status(StrEnum):
    """In the order in which a parent takes its children's."""

    STALLED = "stalled"
    AWAITING = "awaiting approval"
    OUT_OF_BUDGET = "out of budget"
    ACTIVE = "active"
    WAITING = "waiting"
    COMPLETE = "complete"


def _moment() -> Any:
    return Field(default=None, sa_type=Double)


@dataclass(frozen=True)
class GoalRunOptions:
    """How a goal is run. It is kept with the goal, for whoever takes the run up after a crash."""

    model: str | None = None
    download: bool = False
    max_loops: int | None = None
    tasks_before: int = 0  # that `max_loops` does not count
    once: bool = False
    afresh: bool = True  # begin by observing everything, due or not
    work: bool = True  # or only observe
    on_source: bool = True  # only the person starts that work, and `serve` may go on with it
    reopened: bool = False  # it was complete, so it is only observed until the person runs it


class Goal(SQLModel, table=True):
    id: str = Field(default_factory=new_id, primary_key=True)
    text: str
    parent: str | None = Field(default=None, index=True)
    target: str | None = None
    agent: str
    dimensions: list[dict[str, Any]] = Field(sa_type=JSON)  # none if it has children
    deadline: float | None = _moment()
    budget: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)

    accepted: bool = False
    cleared: list[str] = Field(default_factory=list, sa_type=JSON)  # topics of lifted flags
    confirmed: bool = False  # by the person, in place of a measurement
    paused: bool = False
    archived: bool = False

    status: str = Status.WAITING.value
    reason: str = ""
    due: float | None = _moment()  # when `serve` takes it up
    ladder_from: int = 0  # loops up to this one no longer count towards a stall
    decision: int = 0  # the newest decision on a candidate that it has taken into account

    staged: str | None = None  # the best snapshot so far
    staged_by: str | None = None  # the task that gave it
    candidate: str | None = None

    running: bool = False  # if nobody holds its lock, its process was killed
    doing: str = ""
    workflow: str | None = None
    wishes: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)  # see `options`
    created: float = now_field()

    @property
    def options(self) -> GoalRunOptions:
        """Of its run. Before any run, no work on a source is allowed."""
        known = {field.name for field in fields(GoalRunOptions)}
        stored: dict[str, Any] = {"on_source": False} | self.wishes
        return GoalRunOptions(**{key: stored[key] for key in stored.keys() & known})

    @property
    def state(self) -> str:
        """The word that pages and reports show for it."""
        return "archived" if self.archived else "paused" if self.paused else self.status

    @property
    def lock_name(self) -> str:
        """Whoever holds that lock owns the goal."""
        return f"goal-{self.id}"


class GoalRun(SQLModel, table=True):
    """One run of a goal. It outlasts waits and restarts, and budgets are counted on it."""

    __tablename__ = "pursuit"

    id: str = Field(default_factory=new_id, primary_key=True)
    goal: str = Field(foreign_key="goal.id", index=True)
    tokens: int = Field(default=0, sa_type=BigInteger)
    seconds: float = Field(default=0, sa_type=Double)
    ending: str | None = None  # the status that it ended in
    reason: str = ""
    ended: float | None = _moment()
    created: float = now_field()


class Loop(SQLModel, table=True):
    """A finished loop: a verified task, or an observation that was due."""

    goal: str = Field(primary_key=True, foreign_key="goal.id")
    number: int = Field(primary_key=True)
    pursuit: str = Field(foreign_key="pursuit.id")
    turn: dict[str, Any] = Field(sa_type=JSON)
    created: float = now_field()


class Observation(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    goal: str = Field(foreign_key="goal.id", index=True)
    dimension: str
    source: str = Field(index=True)  # a hash, shared by goals that read the same thing
    side: str  # applied; staged, which knows visible cases only; or claimed, by an agent
    version: str = ""  # of the source that was measured, or the stamp of the data that was read
    scheduled: bool = False
    value: Any = Field(default=None, sa_type=JSON)  # None is unknown
    layer: str
    confidence: float = Field(sa_type=Double)
    evidence: str = ""
    advice: str = ""
    created: float = now_field()


class Task(SQLModel, table=True):
    id: str = Field(default_factory=new_id, primary_key=True)
    goal: str = Field(foreign_key="goal.id", index=True)
    pursuit: str = Field(foreign_key="pursuit.id")
    loop: int
    rung: int
    dimension: str
    why: str
    title: str
    text: str
    advice: str  # from the measurement
    scope: str
    check: str
    author: str  # who wrote it, in words
    estimate: float = Field(sa_type=Double)
    agent: str = Field(index=True)
    contained: bool
    basis: dict[str, Any] | None = Field(
        default=None, sa_type=JSON
    )  # its TargetState, if on a source
    start: str | None = None  # the snapshot that it builds on
    before: Any = Field(default=None, sa_type=JSON)  # the dimension's value

    state: str = "planned"  # then working, pending (its check), verified and done
    ethics: str = ""
    report: str = ""
    delivered: str = ""  # work that is text
    checked: str = ""
    review: str = ""
    # Its result: pass, partial or fail; if no agent worked, refused, declined, handed or dropped.
    verdict: str = ""
    tokens: int = 0
    seconds: float = Field(default=0, sa_type=Double)
    ended: float | None = _moment()
    created: float = now_field()

    @property
    def is_open(self) -> bool:
        """No agent has finished it yet."""
        return self.state in ("planned", "working")

    @property
    def has_helped(self) -> bool:
        return self.verdict in ("pass", "partial")

    @property
    def overran(self) -> bool:
        return self.seconds > 2 * self.estimate


class InboxItem(SQLModel, table=True):
    """Something in the inbox. Waiting for a person is a row."""

    __tablename__ = "ask"

    id: int = Field(default=None, primary_key=True)
    goal: str = Field(foreign_key="goal.id", index=True)
    kind: str  # proposal, flag, task, value, confirm, text, deadline, stall or trouble
    subject: str = ""  # the task or dimension
    title: str
    text: str = ""
    state: str = Field(default="open", index=True)  # then yes, no or closed
    answer: str = ""
    announced: bool = False  # to the webhook
    created: float = now_field()


class GoalEvent(SQLModel, table=True):
    """A line of a goal's log. A goal that the ethics gate rejected leaves only this."""

    __tablename__ = "note"

    id: int = Field(default=None, primary_key=True)
    goal: str | None = Field(default=None, index=True)
    kind: str  # progress, warning, stall or ethics
    text: str
    created: float = now_field()


class DataSource(SQLModel, table=True):
    name: str = Field(primary_key=True)
    options: dict[str, Any] = Field(sa_type=JSON)  # with its kind, and perhaps its interval
