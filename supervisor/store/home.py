"""The folder, and the database, in which Coldframe keeps everything."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from sqlalchemy import update
from sqlalchemy.orm.attributes import set_committed_value
from sqlmodel import Session, SQLModel, col
from sqlmodel.sql.expression import SelectOfScalar

from quarantine.blobs import Blobs
from supervisor.errors import NotFound
from supervisor.settings import Settings
from supervisor.store.database import open_database
from supervisor.store.tables.core import CycleRow, Registration

Row = TypeVar("Row", bound=SQLModel)
T = TypeVar("T")

_ROOM = 2 * 2**20  # bytes


def has_room(folder: Path) -> bool:
    """Whether its disk has enough for a cycle to go on."""
    return shutil.disk_usage(folder).free >= _ROOM


class Home:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = settings.home
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder / "locks").mkdir(exist_ok=True)
        self.blobs = Blobs(self.folder / "blobs")
        self.database = open_database(settings, self.folder / "locks" / "migration")

    def close(self) -> None:
        self.database.dispose()

    def lock(self, name: str) -> FileLock:
        """Held across threads and processes, and freed by the system if its holder dies."""
        return FileLock(self.folder / "locks" / name, thread_local=False)

    def try_lock(self, name: str, patience: float = 0) -> FileLock | None:
        """The lock, now held, unless another holds it."""
        lock = self.lock(name)
        try:
            lock.acquire(timeout=patience)
        except Timeout:
            return None
        return lock

    def journals(self, target: str) -> Path:
        return self.folder / "journals" / target

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        with Session(self.database, expire_on_commit=False) as session, session.begin():
            yield session

    def save(self, *rows: SQLModel) -> None:
        """All of the rows or none, written in the order given."""
        with self.transaction() as session:
            for row in rows:
                session.add(row)
                session.flush()

    def get(self, table: type[Row], key: str | int) -> Row:
        with self.transaction() as session:
            is_too_large = isinstance(key, int) and abs(key) >= 2**31
            if not is_too_large and (row := session.get(table, key)):
                return row
        if table is Registration:  # only its records can still name it
            remedy = "Add its folder again, and its candidates can be applied and undone as before."
            raise NotFound(f"The target {key} has been removed.", remedy)
        name = str(table.__tablename__)
        noun = {"run": "cycle", "pursuit": "run"}.get(name, name)
        raise NotFound(
            f"There is no {noun} {key!r}.", "Check the address, or pick one from the list."
        )

    def all(self, query: SelectOfScalar[T]) -> list[T]:
        with self.transaction() as session:
            return list(session.exec(query))

    def first(self, query: SelectOfScalar[T]) -> T | None:
        return next(iter(self.all(query.limit(1))), None)

    def update(self, row: Any, **values: Any) -> None:
        """Only these columns, since another process may be writing the others."""
        with self.transaction() as session:
            session.exec(update(type(row)).where(type(row).id == row.id).values(**values))
        for name, value in values.items():
            set_committed_value(row, name, value)

    def update_cycle(self, cycle_id: str, **values: Any) -> None:
        with self.transaction() as session:
            session.exec(update(CycleRow).where(col(CycleRow.id) == cycle_id).values(**values))
