"""Sources that have a name, so that `--dim NAME:min:VALUE` can use them."""

import re
from collections.abc import Sequence
from pathlib import Path

from sqlmodel import col, select

from supervisor.durations import seconds_in
from supervisor.errors import NotFound, SupervisorError, did_you_mean
from supervisor.goals.define.spec import NAME
from supervisor.goals.sources.catalogue import fields_of, read, source_from
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.goals import DataSource


def add(
    home: Home, name: str, kind: str, options: Sequence[str], progress: Progress
) -> tuple[DataSource, Seen | None]:
    """With a first reading, if it can be read without a goal."""
    if not re.fullmatch(NAME, name) or name in ("score", "metric"):
        raise SupervisorError(
            f"A data source cannot be named {name!r}.", "Use a word such as revenue."
        )
    if any(row.name == name for row in list_all(home)):
        raise SupervisorError(f"There is a data source {name} already.", "Remove it first.")
    if wrong := [option for option in options if "=" not in option]:
        raise SupervisorError(f"{wrong[0]!r} is not an option.", "Write it like path=sales.csv.")
    fields = dict(option.split("=", 1) for option in options)
    try:
        every = {"every": seconds_in(fields.pop("every"))} if "every" in fields else {}
    except ValueError as error:
        raise SupervisorError(f"`every` {error}.", "Correct it.") from None
    source = source_from(home.folder, fields | {"kind": kind}).anchored(Path.cwd())
    home.save(row := DataSource(name=name, options=fields_of(source) | every))
    is_readable = not source.needs_target and kind != "person"
    return row, read(source, Scene(home.settings, progress)) if is_readable else None


def list_all(home: Home) -> list[DataSource]:
    return home.all(select(DataSource).order_by(col(DataSource.name)))


def source_in(home: Home, row: DataSource) -> Source:
    return source_from(
        home.folder, {key: value for key, value in row.options.items() if key != "every"}
    )


def remove(home: Home, name: str) -> None:
    """Goals that use it keep their own copy."""
    with home.transaction() as session:
        if row := session.get(DataSource, name):
            session.delete(row)
            return
    names = [row.name for row in list_all(home)]
    remedy = did_you_mean(name, names) or "`coldframe datasource list` shows them."
    raise NotFound(f"There is no data source {name!r}.", remedy)
