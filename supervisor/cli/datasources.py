"""Add, edit, list and remove data sources from the terminal."""

from collections.abc import Sequence
from typing import Any

from supervisor.cli.terminal import Terminal
from supervisor.durations import span
from supervisor.goals.define import datasources
from supervisor.goals.define.edit import follow_datasource
from supervisor.goals.sources.source import Seen
from supervisor.store.home import Home
from supervisor.store.tables.goals import DataSource


def add(home: Home, terminal: Terminal, name: str, kind: str, options: Sequence[str]) -> None:
    row, seen = datasources.add(home, name, kind, options, terminal)
    _report(
        home,
        terminal,
        "Added",
        row,
        seen,
        f'Next: coldframe goal add "TEXT" --dim {name}:min:VALUE',
    )


def edit(home: Home, terminal: Terminal, name: str, options: Sequence[str]) -> None:
    row, seen = datasources.edit(home, name, options, terminal)
    follow_datasource(home, name, terminal)
    users = (f"The goal {goal.id} now reads it." for goal, _ in datasources.users_of(home, name))
    _report(home, terminal, "Changed", row, seen, *users)


def show_all(home: Home, terminal: Terminal) -> None:
    rows = datasources.list_all(home)
    lines = [_in_words(row) for row in rows] or ["There are no data sources."]
    terminal.result({"datasources": [_as_data(row) for row in rows]}, *lines)


def remove(home: Home, terminal: Terminal, name: str) -> None:
    datasources.remove(home, name)
    terminal.result({"removed": name}, f"Removed {name}.")


def _report(
    home: Home, terminal: Terminal, verb: str, row: DataSource, seen: Seen | None, *more: str
) -> None:
    lines = [f"{verb} {row.name}: {datasources.source_in(home, row).describe()}"]
    if seen and seen.value is None:
        terminal.warn(f"It has no value now. {seen.evidence}")
    elif seen:
        shown = f"{seen.value:.12g}" if isinstance(seen.value, float) else seen.value
        lines.append(f"It is {shown} now. {seen.evidence}".strip())
    terminal.result({"datasource": _as_data(row), "value": seen and seen.value}, *lines, *more)


def _as_data(row: DataSource) -> dict[str, Any]:
    return {"name": row.name, **row.options}


def _in_words(row: DataSource) -> str:
    options = (f"{k}={span(v) if k == 'every' else v}" for k, v in row.options.items())
    return " ".join([row.name, *options])
