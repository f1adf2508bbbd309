"""The tables. They are the truth; changing one takes a new file in `migrations/versions`."""

import secrets
import time
from typing import Any

from sqlalchemy import JSON, BigInteger, Double
from sqlmodel import Field, SQLModel


def new_id() -> str:
    return secrets.token_hex(5)


def _now() -> Any:
    return Field(default_factory=time.time, sa_type=Double)


class Registration(SQLModel, table=True):
    """Where a target's source is."""

    name: str = Field(primary_key=True)
    folder: str
    example: bool = False  # a copy of an example or of a built-in target
    shipped: str | None = None  # the fingerprint of what was copied


class Run(SQLModel, table=True):
    """One cycle. `base`, `config` and `cases` are the blobs that it started with."""

    id: str = Field(default_factory=new_id, primary_key=True)
    target: str = Field(index=True)
    base: str
    config: str
    cases: str
    model: dict[str, Any] = Field(sa_type=JSON)
    seed: int = Field(sa_type=BigInteger)
    max_attempts: int | None = None
    max_seconds: float | None = None
    agent: str | None = None  # the snapshot of ZenCode that it works with
    via: str = "direct"  # direct, operator or page
    operating: dict[str, Any] | None = Field(default=None, sa_type=JSON)

    status: str = Field(default="running", index=True)  # running, paused, failed or finished
    workflow: str | None = None
    stop_requested: bool = False
    operator: str | None = None  # which of the two it has
    held: bool = False  # its operator is paused
    page: str | None = None  # where a person finds ZenCode's page
    doing: str = ""
    done: int = 0
    total: int = 0
    base_passed: int | None = None  # on the visible side
    visible_cases: int | None = None
    outcome: str = ""  # why it paused, failed or left no candidate
    remedy: str = ""
    created: float = _now()

    @property
    def replay(self) -> bool:
        return bool(self.model["origin"] == "replay")


class Attempt(SQLModel, table=True):
    """A finished attempt. It knows of visible cases only."""

    run: str = Field(primary_key=True, foreign_key="run.id")
    number: int = Field(primary_key=True)
    parent: str
    snapshot: str
    style: str
    passed: int
    flaw: str | None  # why it cannot be the best, whatever it passes
    shipped: bool = False  # on ZenCode's page
    tokens: int
    seconds: float


class Candidate(SQLModel, table=True):
    id: str = Field(default_factory=new_id, primary_key=True)
    target: str = Field(index=True)
    sha256: str
    run: str | None = Field(default=None, foreign_key="run.id", unique=True)
    attempt: int | None = None
    origin: str
    replay: bool = False
    verdict: str = ""  # as of the newest scoring, like the headline
    headline: str = ""
    state: str = Field(default="waiting", index=True)  # waiting, applied, undone or rejected
    created: float = _now()


class Scoring(SQLModel, table=True):
    """A verdict, and all that it is bound to."""

    id: int = Field(default=None, primary_key=True)
    candidate: str = Field(foreign_key="candidate.id", index=True)
    base: str
    config: str
    cases: str
    image: str
    image_setting: str | None
    hidden_set: str | None = Field(index=True)  # None if the candidate never ran on it
    evidence: dict[str, Any] = Field(sa_type=JSON)
    created: float = _now()


class Decision(SQLModel, table=True):
    """What a person did. Writing this row is what makes an Apply or Undo count."""

    id: int = Field(default=None, primary_key=True)
    candidate: str = Field(foreign_key="candidate.id", index=True)
    scoring: int = Field(foreign_key="scoring.id")
    action: str  # apply, undo or reject
    reason: str = ""
    journal: str | None = Field(default=None, unique=True)
    created: float = _now()


class Event(SQLModel, table=True):
    """A line of a run's progress, or, with `attempt`, of that attempt's transcript."""

    id: int = Field(default=None, primary_key=True)
    run: str = Field(foreign_key="run.id", index=True)
    attempt: int | None = None
    kind: str
    text: str
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    created: float = _now()
