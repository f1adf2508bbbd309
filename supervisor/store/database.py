"""Open the database and bring its tables up to date."""

import errno
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.exc import ArgumentError, DBAPIError

from supervisor.errors import SupervisorError, is_disk_full
from supervisor.settings import Settings

MIGRATIONS = Path(__file__).parent / "migrations"
_PEEK_SECONDS = 2


def open_database(settings: Settings, lock: Path) -> sa.Engine:
    engine = _engine(settings)
    sa.event.listen(engine, "handle_error", _full_disk_as_os_error)
    if engine.name == "sqlite":
        sa.event.listen(engine, "connect", _tune_sqlite)
    try:
        with FileLock(lock), engine.begin() as connection:
            _migrate(connection)
    except (SupervisorError, OSError):
        engine.dispose()
        raise
    except DBAPIError as error:
        engine.dispose()
        shown = engine.url.difference_update_query(["password", "sslpassword"])
        raise SupervisorError(
            f"Cannot open the database {shown.render_as_string()}: {error.orig}".strip(),
            "Check that it is running and undamaged; COLDFRAME_DATABASE_URL names another.",
        ) from error
    return engine


def peek(settings: Settings, query: str, values: Mapping[str, str]) -> Sequence[Any]:
    """Rows of the database as it is: none is created or migrated, and a fault gives no rows."""
    engine = _engine(settings, connect_timeout=str(_PEEK_SECONDS))
    if engine.name == "sqlite" and not Path(engine.url.database or "").is_file():
        return []
    try:
        with engine.connect() as connection:
            return connection.execute(sa.text(query), values).all()
    except DBAPIError:
        return []
    finally:
        engine.dispose()


def _engine(settings: Settings, **postgres_options: str) -> sa.Engine:
    given = settings.database_url
    url = given.get_secret_value() if given else f"sqlite:///{settings.home / 'coldframe.sqlite'}"
    try:
        parsed = sa.make_url(url)
        if "@" in (parsed.host or ""):  # the rest of a password, which errors would show
            raise ValueError
        if parsed.drivername in ("postgres", "postgresql"):
            parsed = parsed.set(drivername="postgresql+psycopg").update_query_dict(postgres_options)
        return sa.create_engine(parsed, pool_pre_ping=parsed.drivername != "sqlite")
    except (ArgumentError, ImportError, ValueError):
        raise SupervisorError(
            "COLDFRAME_DATABASE_URL is not the URL of a SQLite or PostgreSQL database.",
            "Write it as postgresql://user@host/name (an @ in a password as %40), or unset it.",
        ) from None


def _full_disk_as_os_error(context: sa.engine.ExceptionContext) -> OSError | None:
    if not (context.sqlalchemy_exception and is_disk_full(context.sqlalchemy_exception)):
        return None
    name = context.engine.url.database if context.engine else None
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), name)


def _tune_sqlite(connection: Any, _: object) -> None:
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _migrate(connection: sa.Connection) -> None:
    known = sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
    current = None
    if sa.inspect(connection).has_table("alembic_version"):
        current = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if current == known[-1]:
        return
    if current and current not in known:
        raise SupervisorError(
            f"This home was written by a newer Coldframe (format {current}).",
            "Upgrade Coldframe, or set COLDFRAME_HOME to another folder.",
        )
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "sqlite":  # its driver opens no transaction for DDL
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
