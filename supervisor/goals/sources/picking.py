"""Pick one value out of a JSON document or a table."""

import json
import re
from contextlib import suppress
from typing import Literal

from corpus.casefiles.amounts import bare_amount
from corpus.casefiles.cells import Cell, Column
from corpus.casefiles.grid import Faulty, Grid, Row, grids_in
from corpus.errors import BadLine, CorpusError, naming_lines_of
from corpus.text import decode, fold
from supervisor.errors import Unobservable, did_you_mean
from supervisor.goals.rules.gap import Value
from supervisor.goals.sources.series import Entry, Series

Pick = Literal["newest", "last", "first", "sum", "mean", "count"]
_NAMED = 3  # rows that were passed over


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
            rows = {n: cells for n, cells in grid.rows() if n > header[0] and cells != header[1]}
            whole = _column(grid, rows, place, column, decimal)
            entries = [_entry(line, cells, place, whole) for line, cells in rows.items()]
            series = Series.of(entries, [*header[1][:place], *header[1][place + 1 :]])
            passed = _passed_over(series.summaries)
            if series.doubts and row not in ("last", "first"):
                raise series.doubts[0]
            if row == "count":
                return len(series.data), f"its {len(series.data)} rows with a value{passed}"
            if not series.data:
                what = f"value under {column}" if rows else "row below the header"
                raise BadLine(header[0], f"there is no {what}", "Add one.")
            chosen = _chosen(series, row)
            for one in chosen:
                _must_fit((one.line, rows[one.line]), header, grid)
            cells = [Cell(one.text, one.line, whole) for one in chosen]
            if row not in ("sum", "mean"):
                why = ", which has the latest date" * bool(row == "newest" and chosen[0].period)
                return _value(cells[0], must_count=False), f"{chosen[0]}{why}{passed}"
            total = sum(float(_value(cell, must_count=True)) for cell in cells)
            value = total / len(cells) if row == "mean" else total
            gaps = [one for one in entries if one.number is None and one.line < chosen[-1].line]
            return value, f"the {row} of {len(cells)} rows{_passed_over(gaps + series.summaries)}"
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


def _column(
    grid: Grid, rows: dict[int, list[str]], place: int, name: str, decimal: str | None
) -> Column:
    texts = [_text(cells, place) for cells in rows.values()]
    column = Column(name, decimal, may_have_decimal_commas=grid.has_free_commas, texts=texts)
    if not (decimal or column.marks) and grid.delimiter == ",":
        column.decimal = "."
    return column


def _text(cells: list[str], place: int) -> str:
    text = cells[place] if place < len(cells) else ""
    return bare_amount(text) or text.strip() if type(text) is str else text


def _entry(line: int, cells: list[str], place: int, column: Column) -> Entry:
    text, number, others = _text(cells, place), None, [*cells[:place], *cells[place + 1 :]]
    with suppress(ValueError, ArithmeticError, BadLine):  # it is named if its row is chosen
        number = Cell(text, line, column).read("float")
    labels = cells[:place] if place else others[:1]  # further to the right are remarks
    return Entry(line, text, number, others, next((c.strip() for c in labels if c.strip()), ""))


def _chosen(series: Series, row: Pick) -> list[Entry]:
    if row == "newest":
        return [series.newest()]
    return {"last": series.data[-1:], "first": series.data[:1]}.get(row, series.data)


def _passed_over(summaries: list[Entry]) -> str:
    more = f" and {len(summaries) - _NAMED} more" if summaries[_NAMED:] else ""
    named = ", ".join(map(str, summaries[-_NAMED:]))
    return named and f". Passed over as no data: {named}{more}"


def _value(cell: Cell, *, must_count: bool) -> Value:
    if isinstance(cell.text, Faulty):
        raise BadLine(cell.line, f"the cell under {cell.column.name} is {cell.text}", "Correct it.")
    try:
        return float(cell.read("float"))
    except (ValueError, ArithmeticError):
        if must_count:
            raise cell.fault("is no number", "Correct it.") from None
        return str(cell.text)
