"""The queue of cycles, and the nights that work through it."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Double
from sqlmodel import Field, SQLModel

from supervisor.store.tables.core import new_id, now_field


class Night(SQLModel, table=True):
    """One run of the queue, with the budget that its cycles share."""

    id: str = Field(default_factory=new_id, primary_key=True)
    max_seconds: float | None = Field(default=None, sa_type=Double)
    max_tokens: int | None = Field(default=None, sa_type=BigInteger)
    status: str = "running"  # running, paused or finished
    stop_requested: bool = False
    outcome: str = ""  # why it paused, or left cycles waiting
    remedy: str = ""
    created: float = now_field()
    seen: float = now_field()  # when it was last at work


class QueueEntry(SQLModel, table=True):
    """A cycle that a person has asked for."""

    __tablename__ = "entry"
    __table_args__ = ({"sqlite_autoincrement": True},)  # a removed one's id is never used again

    id: int = Field(default=None, primary_key=True)  # it gives the queue its order
    target: str
    options: dict[str, Any] = Field(sa_type=JSON)
    require: str | None = None  # verdicts, as `--require` names them
    record: str | None = None  # the file for the model's replies
    cycle: str = Field(default_factory=new_id)  # known ahead, so that no crash can start two

    night: str | None = Field(default=None, foreign_key="night.id", index=True)  # once begun
    seconds: float = Field(default=0, sa_type=Double)  # of its turn, waits and the verdict included
    dollars: float | None = Field(default=None, sa_type=Double)  # at the prices when it ended
    ended: float | None = Field(default=None, sa_type=Double)
    outcome: str = ""  # the fault that it is waiting out, or that ended it
    remedy: str = ""
    created: float = now_field()
