"""Sources that have a name, so that `--dim NAME:min:VALUE` can use them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlmodel import col, select

from supervisor.durations import seconds_in, span
from supervisor.errors import FieldError, NotFound, SupervisorError, did_you_mean
from supervisor.goals.define.dimension import Dimension, dimensions_of
from supervisor.goals.define.spec import NAME
from supervisor.goals.sources.catalogue import fields_of, read, source_from
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.goals import DataSource, Goal


def add(
    home: Home, name: str, kind: str, options: Sequence[str], progress: Progress
) -> tuple[DataSource, Seen | None]:
    """With a first reading, if it can be read without a goal."""
    check_new_name(home, name)
    row = draft(home, name, _fields_in(options) | {"kind": kind}, Path.cwd())
    save(home, row)
    return row, reading(home, row, progress)


def edit(
    home: Home, name: str, options: Sequence[str], progress: Progress
) -> tuple[DataSource, Seen | None]:
    """Change these options. One with no value is dropped, and another `kind` drops them all."""
    old, changes = as_text(find(home, name).options), _fields_in(options)
    fields = (old if changes.get("kind", old["kind"]) == old["kind"] else {}) | changes
    row = draft(home, name, {key: value for key, value in fields.items() if value}, Path.cwd())
    save(home, row)
    return row, reading(home, row, progress)


def check_new_name(home: Home, name: str) -> None:
    if not re.fullmatch(NAME, name) or name in ("score", "metric"):
        raise SupervisorError(
            f"A data source cannot be named {name!r}.", "Use a word such as revenue."
        )
    if any(row.name == name for row in list_all(home)):
        remedy = "Edit that one, or choose another name."
        raise SupervisorError(f"There is a data source {name} already.", remedy)


def draft(home: Home, name: str, fields: Mapping[str, str], folder: Path) -> DataSource:
    """Checked, but neither saved nor read. Relative paths start from `folder`."""
    options = dict(fields)
    try:
        every = {"every": seconds_in(options.pop("every"))} if "every" in options else {}
    except ValueError as error:
        raise FieldError("every", f"`every` {error}.", "Correct it.") from None
    source = source_from(home.folder, options).anchored(folder)
    return DataSource(name=name, options=fields_of(source) | every)


def save(home: Home, row: DataSource) -> None:
    with home.transaction() as session:
        session.merge(row)


def is_readable(source: Source) -> bool:
    """Without a goal."""
    return not source.needs_target and source.kind != "person"


def reading(home: Home, row: DataSource, progress: Progress) -> Seen | None:
    source = source_in(home, row)
    return read(source, Scene(home.settings, progress)) if is_readable(source) else None


def as_text(options: Mapping[str, Any]) -> dict[str, Any]:
    """As a person would type them."""
    typed = {
        key: ", ".join(map(str, one)) if isinstance(one, list) else one
        for key, one in options.items()
    }
    if every := options.get("every"):
        short = span(max(every, 1))
        typed["every"] = short if seconds_in(short) == every else f"{every:.12g}s"
    return typed


def find(home: Home, name: str) -> DataSource:
    rows = {row.name: row for row in list_all(home)}
    if name not in rows:
        remedy = did_you_mean(name, rows) or "`coldframe datasource list` shows them."
        raise NotFound(f"There is no data source {name!r}.", remedy)
    return rows[name]


def users_of(home: Home, name: str) -> list[tuple[Goal, list[str]]]:
    """The goals in use that read it, each with the names of those dimensions."""
    goals = home.all(select(Goal).where(~col(Goal.archived)).order_by(col(Goal.created)))
    found = ((goal, [d.name for d in dimensions_of(goal) if d.link == name]) for goal in goals)
    return [(goal, names) for goal, names in found if names]


def changed_under(home: Home, dimensions: Iterable[Dimension]) -> dict[str, str]:
    """By dimension, the name of its data source, if that is no longer what was copied from it."""
    today = {row.name: _without_interval(row) for row in list_all(home)}
    return {d.name: d.link for d in dimensions if today.get(d.link, d.source) != d.source}


def list_all(home: Home) -> list[DataSource]:
    return home.all(select(DataSource).order_by(col(DataSource.name)))


def source_in(home: Home, row: DataSource) -> Source:
    return source_from(home.folder, _without_interval(row))


def remove(home: Home, name: str) -> None:
    """Goals that use it keep their own copy."""
    row = find(home, name)
    with home.transaction() as session:
        session.delete(row)


def _without_interval(row: DataSource) -> dict[str, Any]:
    return {key: value for key, value in row.options.items() if key != "every"}


def _fields_in(options: Sequence[str]) -> dict[str, str]:
    if wrong := [option for option in options if "=" not in option]:
        raise SupervisorError(f"{wrong[0]!r} is not an option.", "Write it like path=sales.csv.")
    return dict(option.split("=", 1) for option in options)
