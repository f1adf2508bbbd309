"""The tables of targets, cycles and candidates."""

import secrets
import time
from typing import Any

from sqlalchemy import JSON, BigInteger, Double, Index, text
from sqlmodel import Field, SQLModel

from corpus.stats.measurement import Gauge


def new_id() -> str:
    return secrets.token_hex(5)


def now_field() -> Any:
    return Field(default_factory=time.time, sa_type=Double)


def _listed(table: str, state: str) -> tuple[Index, ...]:
    """For lists of the newest rows: on any target or on one, in a state or out of it."""
    return (
        Index(f"ix_{table}_newest", "created", state),
        Index(f"ix_{table}_in_state", state, "created"),
        Index(f"ix_{table}_on_target", "target", "created", state),
        Index(f"ix_{table}_on_target_in_state", "target", state, "created"),
    )


class Registration(SQLModel, table=True):
    """Where a target's source is."""

    name: str = Field(primary_key=True)
    folder: str
    example: bool = False  # a copy of an example or of a built-in target
    shipped: str | None = None  # the fingerprint of what was copied
    # What the project declared when the person last added or rebuilt it.
    packages: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    survey: str | None = None  # the blob of the newest one
    config: str | None = None  # in place of the folder's coldframe.toml, if a goal made the target


class Reveal(SQLModel, table=True):
    """Hidden cases that a person made visible."""

    id: int = Field(default=None, primary_key=True)
    target: str = Field(index=True)
    cases: dict[str, str] = Field(sa_type=JSON)  # each one's id by its key, or test files by path
    created: float = now_field()


class CycleRow(SQLModel, table=True):
    """One cycle. `base`, `config`, `cases` and `revealed` are the blobs that it started with."""

    __tablename__ = "run"
    __table_args__ = _listed("run", "status")

    id: str = Field(default_factory=new_id, primary_key=True)
    target: str
    base: str
    config: str
    cases: str
    revealed: str | None = None
    model: dict[str, Any] = Field(sa_type=JSON)
    seed: int = Field(sa_type=BigInteger)
    max_attempts: int | None = None
    max_seconds: float | None = None
    max_tokens: int | None = Field(default=None, sa_type=BigInteger)
    agent: str | None = None  # the snapshot of ZenCode that it works with
    goal: str | None = None  # if it is a goal's task, which ships nothing and shares its id
    task: str | None = None  # in the person's words, in place of the target's
    briefing: str | None = None  # more, which the coder reads and the examiner must not
    start: str | None = None  # the snapshot that attempts begin with, if not the base
    revises: str | None = None  # the candidate that this came from
    via: str = "direct"  # direct, operator or page
    operating: dict[str, Any] | None = Field(default=None, sa_type=JSON)

    status: str = "running"  # running, paused, failed or finished
    workflow: str | None = None
    stop_requested: bool = False
    operator: str | None = None  # which of the two it has
    held: bool = False  # the person has pressed Pause
    page: str | None = None  # where a person finds ZenCode's page
    doing: str = ""
    done: int = 0
    total: int = 0
    base_passed: int | None = None  # on the visible side
    visible_cases: int | None = None
    gauge: dict[str, Any] | None = Field(default=None, sa_type=JSON)  # of a metric
    base_value: float | None = Field(default=None, sa_type=Double)
    outcome: str = ""  # why it paused, failed or left no candidate
    remedy: str = ""
    fault: str | None = None  # the kind that halted it, if that may pass: outage or engine
    created: float = now_field()

    @property
    def replay(self) -> bool:
        return bool(self.model["origin"] == "replay")

    @property
    def is_pausing(self) -> bool:
        """Its owner is to halt it. An operator is held in its place instead."""
        return self.held and self.status == "running" and self.via != "operator" and not self.goal

    def score(self, attempt: "Attempt | None") -> float:
        """What the search raises. None stands for the base."""
        passed, value = self._result(attempt)
        return self.gauge["sign"] * value if self.gauge else passed

    def is_solved_by(self, attempt: "Attempt | None") -> bool:
        passed, value = self._result(attempt)
        return value == self.gauge["best"] if self.gauge else passed == self.visible_cases

    def words(self, attempt: "Attempt | None") -> str:
        passed, value = self._result(attempt)
        if self.task and not self.gauge and self.is_solved_by(attempt):
            return "every visible case"  # a task's requests count among them
        return (
            Gauge(**self.gauge).show(value) if self.gauge else f"{passed} of {self.visible_cases}"
        )

    def _result(self, attempt: "Attempt | None") -> tuple[int, float]:
        if attempt:
            return attempt.passed, attempt.value or 0
        return self.base_passed or 0, self.base_value or 0


class Attempt(SQLModel, table=True):
    """A finished attempt. It knows of visible cases only."""

    run: str = Field(primary_key=True, foreign_key="run.id")
    number: int = Field(primary_key=True)
    parent: str
    snapshot: str
    style: str
    passed: int
    value: float | None = Field(default=None, sa_type=Double)  # of a metric
    flaw: str | None  # why it cannot be the best, whatever it passes
    passing: str | None = None  # a bit for each visible case, in hexadecimal
    shipped: bool = False  # on ZenCode's page
    worker: str | None = None  # who made it, if not the supervisor
    tokens: int
    seconds: float


class Candidate(SQLModel, table=True):
    __table_args__ = (
        *_listed("candidate", "state"),
        Index("ix_candidate_announced", "announced", "state"),
    )

    id: str = Field(default_factory=new_id, primary_key=True)
    target: str
    sha256: str
    run: str | None = Field(default=None, foreign_key="run.id", unique=True)
    attempt: int | None = None
    origin: str
    examination: str | None = None
    replay: bool = False
    uncontained: bool = False  # an agent on the host had a hand in it
    announced: bool = False  # to the webhook
    verdict: str = ""  # as of the newest scoring, like the headline
    headline: str = ""
    state: str = "waiting"  # or applied, undone, rejected, carried
    created: float = now_field()


class Examination(SQLModel, table=True):
    """The hidden tests for a task in words. A cycle's has the cycle's id."""

    id: str = Field(default_factory=new_id, primary_key=True)
    target: str
    task: str
    model: str
    path: str
    source: str  # of that file
    tests: list[str] = Field(sa_type=JSON)  # the ids of those that are neither flaky nor broken
    trouble: str = ""  # why none of them fails on the base
    dismissed: dict[str, str] = Field(default_factory=dict, sa_type=JSON)  # the reasons, by id
    revealed: list[str] = Field(default_factory=list, sa_type=JSON)
    transcript: list[dict[str, Any]] = Field(sa_type=JSON)
    tokens: int
    created: float = now_field()


class Scoring(SQLModel, table=True):
    """A verdict, and all that it is bound to."""

    id: int = Field(default=None, primary_key=True)
    candidate: str = Field(foreign_key="candidate.id", index=True)
    base: str
    config: str
    cases: str
    revealed: str | None = None
    image: str
    image_setting: str | None
    hidden_set: str | None = Field(index=True)  # None if the candidate never ran on it
    evidence: dict[str, Any] = Field(sa_type=JSON)
    created: float = now_field()


class Decision(SQLModel, table=True):
    """What a person did. Writing this row is what makes an Apply or Undo count."""

    id: int = Field(default=None, primary_key=True)
    candidate: str = Field(foreign_key="candidate.id", index=True)
    scoring: int = Field(foreign_key="scoring.id")
    # apply, undo, reject, carry over, note, forget, dismiss, branch or conflict;
    # or [no] commit or [no] revert
    action: str
    reason: str = ""  # for a commit, its name; for a carry over, the new candidate
    journal: str | None = Field(default=None, unique=True)
    created: float = now_field()


class Event(SQLModel, table=True):
    """A line of a cycle's progress, or, with `attempt`, of that attempt's transcript."""

    __table_args__ = (
        Index("ix_event_attempt", "run", "attempt"),
        # It is partial on PostgreSQL too, but to say so here would import that dialect.
        Index("ix_event_unread", "id", sqlite_where=text("kind = 'unread'")),
    )

    id: int = Field(default=None, primary_key=True)
    run: str = Field(foreign_key="run.id", index=True)
    attempt: int | None = None
    kind: str
    text: str
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    created: float = now_field()
