"""Which rows need which blobs."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from supervisor.store.home import Home

Kind = Literal["blob", "snapshot", "archive"]

DIGEST = re.compile(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])")
_STATE: dict[str, Kind] = {
    "base": "snapshot",
    "config": "blob",
    "cases": "blob",
    "revealed": "blob",
}
# By table: the words for a row, and each column, or column.key, that names stored content.
_NEEDS: dict[str, tuple[str, dict[str, Kind]]] = {
    "registration": ("the survey of target {name}", {"survey": "blob"}),
    "run": (
        "cycle {id}",
        {**_STATE, "agent": "snapshot", "start": "snapshot", "operating.parser": "snapshot"},
    ),
    "attempt": ("attempt {number} of cycle {run}", {"parent": "snapshot", "snapshot": "snapshot"}),
    "candidate": ("candidate {id} ({state})", {"sha256": "archive"}),
    "scoring": (
        "the verdict on candidate {candidate}",
        {**_STATE, "evidence.snapshot": "snapshot"},
    ),
    "event": ("a frame of cycle {run}", {"details.image": "blob"}),
    "goal": ("the staged work of goal {id}", {"staged": "snapshot"}),
    "task": (
        "task {id} of goal {goal}",
        {"start": "snapshot", **{f"basis.{key}": kind for key, kind in _STATE.items()}},
    ),
}


@dataclass(frozen=True)
class Need:
    digest: str
    kind: Kind
    by: str  # in words


@dataclass(frozen=True)
class References:
    needs: list[Need]  # these must be stored
    mentioned: set[str]  # every SHA-256 anywhere in any table, which need not be a blob's


def references(home: Home) -> References:
    """As of one moment, since a name can move from one table to another."""
    found = References([], set())
    with home.database.connect() as connection:
        if connection.dialect.name == "sqlite":  # its driver opens no transaction for reading
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        (schema := sa.MetaData()).reflect(connection)
        for table in schema.tables.values():
            columns = [one for one in table.columns if not isinstance(one.type, sa.LargeBinary)]
            rows = connection.execute(sa.select(*columns).execution_options(yield_per=1000))
            for row in map(dict, rows.mappings()):
                found.mentioned.update(DIGEST.findall(json.dumps(row, default=str)))
                found.needs.extend(_needs_of(table.name, row))
    return found


def _needs_of(table: str, row: dict[str, Any]) -> Iterator[Need]:
    words, places = _NEEDS.get(table, ("", {}))
    for place, kind in places.items():
        column, _, key = place.partition(".")
        digest = (row[column] or {}).get(key) if key else row[column]
        if digest:
            yield Need(digest, kind, words.format_map(row))


def files_of(home: Home, snapshot: str) -> dict[str, str]:
    """Each file's blob, by its path. Raises QuarantineError."""
    return {path: blob for path, (blob, _) in json.loads(home.blobs.get(snapshot)).items()}
