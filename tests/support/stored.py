"""All that a home has stored, read and aged without the code that wrote it."""

import gzip
import os
import time

import sqlalchemy as sa

from supervisor.runs.cleanup import DAY


def rows_in(home):
    """By table, in every schema, so with those of DBOS."""
    with home.database.connect() as connection:
        inspector = sa.inspect(connection)
        names = [
            f'{schema}."{table}"'
            for schema in set(inspector.get_schema_names()) - {"information_schema"}
            for table in inspector.get_table_names(schema)
        ]
        return {name: connection.exec_driver_sql(f"SELECT * FROM {name}").all() for name in names}


def files_in(home):
    """By path, with archives unpacked; without the locks and the database itself."""
    found = {}
    for path in home.folder.rglob("*"):
        name = str(path.relative_to(home.folder))
        if path.is_file() and not name.startswith(("locks/", "coldframe.sqlite")):
            data = path.read_bytes()
            found[name] = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    return found


def age(*folders, days=30):
    for path in (path for folder in folders for path in folder.rglob("*")):
        os.utime(path, (time.time() - days * DAY,) * 2)
