"""Pick one value out of a JSON document or a table."""

import json
import re
from typing import Literal

from corpus.casefiles.cells import Cell, Column
from corpus.casefiles.grid import Faulty, Grid, Row, grids_in, is_total
from corpus.errors import BadLine, CorpusError, naming_lines_of
from corpus.text import decode, fold
from supervisor.errors import Unobservable, did_you_mean
from supervisor.goals.rules.gap import Value

Pick = Literal["last", "first", "sum", "mean", "count"]
_SIGNS = re.compile(r"(?<![\w.,])[$€£¥] ?|\s?[$€£¥%]$")


def from_json(data: bytes, name: str, key: str) -> Value:
    """`key` is a path such as totals.paid or weeks.-1.count; a list there gives its length."""
    try:
        value = json.loads(decode(data, name))
    except (ValueError, CorpusError, RecursionError) as error:
        raise Unobservable(f"{name} is not JSON: {error}.", "Correct it.") from None
    for part in re.findall(r"[^.\[\]]+", key.removeprefix("$")):
        try:
            value = value[int(part)] if isinstance(value, list) else {**value}[part]
        except (LookupError, ValueError, TypeError):
            keys = ", ".join(list(value)[:20]) if isinstance(value, dict) else ""
            remedy = f"At that place it has: {keys}." if keys else "Correct `key`."
            raise Unobservable(f"{name} has no {part!r} on the way to {key}.", remedy) from None
    if isinstance(value, list):
        return len(value)
    if not isinstance(value, bool | int | float | str):
        raise Unobservable(f"{name} has no single value at {key!r}.", "Correct `key`.")
    return value


def from_table(
    data: bytes, name: str, column: str, row: Pick, decimal: str | None
) -> tuple[Value, str]:
    """The value, and where it stood."""
    try:
        with naming_lines_of(name):
            grid, header, place = _header(grids_in(data, name), name, column)
            rows = [one for one in grid.rows() if one[0] > header[0]]
            rows = [one for one in rows if not is_total(one[1])] or rows
            if row == "count":
                return len(rows), f"its {len(rows)} rows"
            if not rows:
                raise BadLine(header[0], "there is no row below the header", "Add one.")
            texts = [_text(cells, place) for _, cells in rows]
            whole = Column(column, decimal, texts=texts)
            if not (decimal or whole.marks) and grid.delimiter == ",":
                whole.decimal = "."
            chosen = {"last": [-1], "first": [0]}.get(row, range(len(rows)))
            cells = [Cell(texts[index], rows[index][0], whole) for index in chosen]
            for index in chosen:
                _must_fit(rows[index], header, grid)
            if row in ("last", "first"):
                return _value(cells[0], must_count=False), f"line {cells[0].line}"
            total = sum(float(_value(cell, must_count=True)) for cell in cells)
            return total / (len(cells) if row == "mean" else 1), f"the {row} of {len(cells)} rows"
    except CorpusError as error:
        is_of_marks = "decimal =" in error.remedy
        remedy = "Give the source decimal=. or decimal=,." if is_of_marks else error.remedy
        raise Unobservable(str(error), remedy) from None


def _header(grids: list[Grid], name: str, column: str) -> tuple[Grid, Row, int]:
    for grid in grids:
        # A title above the header may be the column's name too; the header is the fuller row.
        for header in sorted(grid.head(), key=lambda one: -sum(map(bool, one[1]))):
            places = [n for n, cell in enumerate(header[1]) if fold(cell) == fold(column)]
            if places[1:]:
                raise BadLine(header[0], f"two columns are named {column}", "Rename one.")
            if places:
                return grid, header, places[0]
    names = list(filter(None, grids[0].likely_header()[1])) if grids else []
    remedy = did_you_mean(column, names) or f"It has: {', '.join(names)[:200] or 'none'}."
    raise Unobservable(f"{name} has no column {column!r}.", remedy)


def _must_fit(row: Row, header: Row, grid: Grid) -> None:
    """Unquoted, 1,200 is two cells, and would be read as 1."""
    if grid.delimiter and any(cell.strip() for cell in row[1][len(header[1]) :]):
        raise BadLine(row[0], "it has more cells than the header", "Put that cell in quotes.")


def _text(cells: list[str], place: int) -> str:
    text = cells[place] if place < len(cells) else ""
    return _SIGNS.sub("", text.strip()) if type(text) is str else text


def _value(cell: Cell, *, must_count: bool) -> Value:
    if isinstance(cell.text, Faulty) or not cell.text:
        what = cell.text or "empty"
        raise BadLine(cell.line, f"the cell under {cell.column.name} is {what}", "Fill it in.")
    try:
        return float(cell.read("float"))
    except (ValueError, ArithmeticError):
        if must_count:
            raise cell.fault("is no number", "Correct it.") from None
        return str(cell.text)
