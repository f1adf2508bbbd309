"""The one value of a query on SQLite or PostgreSQL, which cannot write."""

import os
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

import psycopg
from psycopg.conninfo import conninfo_to_dict
from pydantic import Field, model_validator

from supervisor.errors import Unobservable
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source

_SECONDS = 30
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)


class Query(Source, frozen=True):
    kind = "sql"

    query: str = Field(min_length=1, description="A SELECT that gives one value")
    path: str | None = Field(default=None, description="A SQLite file")
    url_env: str | None = Field(default=None, description="Or the variable with a PostgreSQL URL")

    @model_validator(mode="after")
    def _names_one_database(self) -> Self:
        if bool(self.path) == bool(self.url_env):
            raise ValueError("needs `path` for SQLite, or `url_env` for PostgreSQL")
        return self

    def anchored(self, folder: Path) -> Self:
        path = self.path and os.path.normpath(folder / os.path.expanduser(self.path))
        return self.model_copy(update={"path": path})

    def describe(self) -> str:
        return f"`{self.query}` on {self.path or f'the database in ${self.url_env}'}, read-only"

    def read(self, scene: Scene) -> Seen:
        try:
            rows = self._on_sqlite(self.path) if self.path else self._on_postgres()
        except (sqlite3.Error, psycopg.Error) as error:
            remedy = "Check the database, and that the query is one SELECT."
            raise Unobservable(f"The query failed: {str(error).strip():.300}.", remedy) from None
        if len(rows) != 1 or len(rows[0]) != 1 or rows[0][0] is None:
            remedy = "It should give one row with one value that is not NULL."
            raise Unobservable("The query gave no single value.", remedy)
        value = float(rows[0][0]) if isinstance(rows[0][0], Decimal) else rows[0][0]
        is_plain = isinstance(value, bool | int | float)
        return Seen(value if is_plain else str(value)[:200], f"Ran {self.describe()}.")

    def _on_sqlite(self, path: str) -> Sequence[Any]:
        deadline, allowed = time.monotonic() + _SECONDS, (*_READING, sqlite3.SQLITE_RECURSIVE)
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?mode=ro", uri=True)) as database:
            # Opened read-only, it would still let ATTACH and VACUUM INTO write other files.
            database.set_authorizer(
                lambda action, *_: sqlite3.SQLITE_OK if action in allowed else sqlite3.SQLITE_DENY
            )
            database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            return database.execute(self.query).fetchmany(2)

    def _on_postgres(self) -> Sequence[Any]:
        url = os.environ.get(self.url_env or "", "")
        try:
            if not url.startswith(("postgres://", "postgresql://")):
                raise psycopg.ProgrammingError
            if "@" in str(conninfo_to_dict(url).get("host")):  # the rest of a password
                raise psycopg.ProgrammingError
            database = psycopg.connect(url, connect_timeout=10)
        except psycopg.ProgrammingError:  # its words would repeat the password
            remedy = "Set it, with %40 for an @ in the password."
            raise Unobservable(f"${self.url_env} holds no postgresql:// URL.", remedy) from None
        with closing(database):  # closing commits nothing
            database.read_only = True
            database.execute(f"SET LOCAL statement_timeout = {_SECONDS * 1000}")
            with database.cursor("goal") as cursor:  # a named one takes a single SELECT only
                return cursor.execute(self.query.encode()).fetchmany(2)
