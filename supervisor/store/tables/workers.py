"""The only tables that a worker needs. They hold nothing from a hidden case."""

from typing import Any

from sqlalchemy import JSON, Double, LargeBinary, cast, delete, extract
from sqlalchemy.exc import ProgrammingError
from sqlmodel import Field, SQLModel, col, func, select

from supervisor.errors import SupervisorError
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow, new_id

NOW = cast(extract("epoch", func.now()), Double)
"""The database's clock, since those of the machines may differ."""


class Worker(SQLModel, table=True):
    id: str = Field(primary_key=True)  # its DBOS executor id
    model: str
    expires: float = Field(sa_type=Double)  # unless its next heartbeat comes first


class QueuedAttempt(SQLModel, table=True):
    """One try at an attempt. A result counts only as long as its row is there."""

    __tablename__ = "errand"

    id: str = Field(default_factory=lambda: f"attempt-{new_id()}", primary_key=True)
    run: str = Field(index=True)
    kit: str  # the blob of its WorkerTarget
    assignment: dict[str, Any] = Field(sa_type=JSON)
    worker: str | None = None
    result: str | None = None  # JSON
    fault: str | None = None  # of the worker's engine or model


class DatabaseBlob(SQLModel, table=True):
    """A blob on its way to the workers, kept while its cycle is at work."""

    __tablename__ = "parcel"

    run: str = Field(primary_key=True)
    digest: str = Field(primary_key=True)
    data: bytes = Field(sa_type=LargeBinary)


def needs_postgres(home: Home) -> None:
    if home.database.name != "postgresql":
        raise SupervisorError(
            "Workers and their supervisor meet in a PostgreSQL database, and none is set.",
            "Set COLDFRAME_DATABASE_URL to the same postgresql:// URL on every machine.",
        )


def needs_supervisor(home: Home) -> None:
    """A worker's home has the database's address, and none of the files that it names."""
    if home.database.name == "postgresql" and not home.blobs.folder.exists():
        try:
            is_foreign = bool(home.first(select(CycleRow.id)))
        except ProgrammingError:  # a worker's role may not read that table
            is_foreign = True
        if is_foreign:
            raise SupervisorError(
                f"{home.folder} is not the home that this database belongs to.",
                "Run this on the supervisor, or check COLDFRAME_HOME.",
            )


def live_workers(home: Home) -> list[Worker]:
    if home.database.name != "postgresql":
        return []
    return home.all(select(Worker).where(col(Worker.expires) > NOW).order_by(col(Worker.id)))


def withdraw_all(home: Home, cycle_id: str) -> None:
    with home.transaction() as session:
        session.exec(delete(QueuedAttempt).where(col(QueuedAttempt.run) == cycle_id))
        session.exec(delete(DatabaseBlob).where(col(DatabaseBlob.run) == cycle_id))
