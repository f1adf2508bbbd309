"""A cases file of any format as rows, each with its line and its values by column."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import PurePath
from typing import Any

from corpus.errors import BadLine, CorpusError, closest
from corpus.files.cells import Cell, Column
from corpus.files.grid import Faulty, Grid, grids_in, is_total
from corpus.target import ScoreConfig
from corpus.text import decode, fold
from corpus.values import DEEPEST, is_too_deep

MAX_CASES = 100_000
MAX_CASE_BYTES = 100 * 1024 * 1024
EXAMPLE = 'Write one JSON object a line, such as {"input": "A b", "expected": "a-b"}.'

Row = tuple[int, dict[str, Any]]

Lacks = Callable[[Collection[str]], Sequence[str]]
"""Which needed columns a header lacks, given its folded names."""


def is_table(data: bytes, name: str) -> bool:
    is_workbook = data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
    return is_workbook or PurePath(name).suffix.lower() in (".csv", ".tsv", ".tab", ".xlsx")


def table_rows(data: bytes, name: str, config: ScoreConfig, lacks: Lacks) -> list[Row]:
    """The values are Cells. Raises CorpusError."""
    grid, (start, header) = _find_header(grids_in(data, name), name, config.sheet, lacks)
    names = [title.strip() for title in header]
    commas = grid.delimiter not in (",", "")
    columns = {
        n: Column(title, config.decimal, config.date_format, commas)
        for n, title in enumerate(names)
        if title
    }
    folded = [fold(column.name) for column in columns.values()]
    for twice in {title for title in folded if folded.count(title) > 1}:
        if lacks(set(folded) - {twice}):
            raise BadLine(start, f"two columns are named {twice}", "Rename one of them.")
    rows: list[Row] = []
    for line, texts in grid.rows():
        if line <= start or texts == header:  # joining two files repeats the header
            continue
        if len(rows) == MAX_CASES:
            raise _too_many(name)
        if grid.delimiter:
            _check_width(line, texts, columns, len(header), lacks)
        texts += [""] * (len(header) - len(texts))
        for n, column in columns.items():
            column.texts.append(texts[n])
        rows.append((line, {c.name: Cell(texts[n], line, c) for n, c in columns.items()}))
    last = [cell.text for cell in rows[-1][1].values()] if rows else []
    if is_total(last) and not all(last) and all(cell.text for cell in rows[0][1].values()):
        raise BadLine(
            rows[-1][0],
            "it looks like a row of totals",
            "Remove it, or move it up if it is a case.",
        )
    for column in columns.values():
        column.neighbours = columns.values()
    return rows


def usable(cell: Any) -> Any:
    if isinstance(cell, Cell) and isinstance(cell.text, Faulty):
        remedy = "Open the workbook in a spreadsheet, correct that cell and save it."
        raise BadLine(cell.line, f"{cell.column.name} holds {cell.text}", remedy)
    return cell


def json_rows(data: bytes, name: str) -> Iterator[Row]:
    """One object a line, or one list of objects, perhaps under "cases". Raises CorpusError."""
    text = decode(data, name)
    if start := re.match(r'\s*(?:\{(?:[^\[\]]*,)?\s*"cases"\s*:\s*)?\[\s*[{\]]', text):
        return _listed(text, start.end() - 1, name)
    # Joining two files leaves the second one's byte order mark at the start of a line.
    lines = [line.strip().lstrip("\ufeff") for line in text.split("\n")]
    if sum(map(bool, lines)) > MAX_CASES:
        raise _too_many(name)
    return ((number, _whole_line(line, number)) for number, line in enumerate(lines, 1) if line)


def _find_header(
    grids: list[Grid], name: str, sheet: str | None, lacks: Lacks
) -> tuple[Grid, tuple[int, list[str]]]:
    titles = [grid.sheet for grid in grids if grid.sheet]
    if sheet and titles and not (grids := [g for g in grids if fold(str(g.sheet)) == fold(sheet)]):
        raise CorpusError(f"{name} has no sheet {sheet!r}.", f"It has: {', '.join(titles)}.")
    found = {}
    for grid in grids:
        if row := next((r for r in grid.head() if not lacks(set(map(fold, r[1])))), None):
            found[grid] = row
    if titles and len(found) > 1:
        sheets = [str(grid.sheet) for grid in found]
        raise CorpusError(
            f"{name} has cases on the sheets {', '.join(sheets)}.",
            f'Choose one under [score]: sheet = "{sheets[0]}".',
        )
    if found:
        return next(iter(found.items()))
    line, header = next((row for g in grids if (row := g.likely_header())[1]), (1, []))
    if not header:
        raise CorpusError(f"{name} has no cases.", "It needs a header, and a case on each row.")
    names = [title.strip() for title in header if title.strip()]
    missing = lacks(set(map(fold, names)))[0]
    meant = closest(missing, names)
    raise BadLine(
        line,
        f'there is no column "{missing}", only {", ".join(names)[:200]}',
        (f'Is it "{meant}"? ' if meant else "")
        + 'Name the columns under [score], such as args = ["Title"] and expected = "Slug".',
    )


def _check_width(
    line: int, texts: list[str], columns: dict[int, Column], width: int, lacks: Lacks
) -> None:
    if any(text.strip() for text in texts[width:]):
        remedy = "Put quotes around a cell that holds the separator."
    elif len(texts) < width and lacks({fold(c.name) for n, c in columns.items() if n < len(texts)}):
        remedy = "Complete the row, or remove it if it is no case."
    else:
        return
    raise BadLine(
        line,
        f"it has {len(texts)} cell{'s' * (len(texts) > 1)}, and the header has {width}",
        remedy,
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise KeyError(max(keys, key=keys.count))
    return record


_NEXT = re.compile(r"[^\s,]")
_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _object(text: str, start: int, line: int) -> tuple[dict[str, Any], int]:
    try:
        record, end = _DECODER.raw_decode(text, start)
        if end - start > DEEPEST and is_too_deep(record):
            raise RecursionError
    except json.JSONDecodeError as error:
        line += text.count("\n", start, error.pos)
        raise BadLine(line, f"not JSON ({error.msg}, column {error.colno})", EXAMPLE) from None
    except KeyError as error:
        raise BadLine(line, f"the key {error} stands twice", "Remove one.") from None
    except (RecursionError, ValueError):
        raise BadLine(line, "a value is too long or nested too deeply", EXAMPLE) from None
    if not isinstance(record, dict):
        raise BadLine(line, "not a JSON object", EXAMPLE)
    return record, end


def _whole_line(text: str, line: int) -> dict[str, Any]:
    record, end = _object(text, 0, line)
    if end < len(text):
        raise BadLine(line, f"not JSON (Extra data, column {end + 1})", EXAMPLE)
    return record


def _listed(text: str, position: int, name: str) -> Iterator[Row]:
    line = text.count("\n", 0, position) + 1
    for _ in range(MAX_CASES + 1):
        if text.startswith("]", position):
            if re.search(r"[\[{]", text[position:]):
                raise BadLine(line, "more follows the list of cases", "Keep them in one list.")
            return
        record, end = _object(text, position, line)
        yield line, record
        end = after.start() if (after := _NEXT.search(text, end)) else len(text)
        line, position = line + text.count("\n", position, end), end
    raise _too_many(name)


def _too_many(name: str) -> CorpusError:
    return CorpusError(f"{name} has more than {MAX_CASES:,} cases.", f"Keep at most {MAX_CASES:,}.")
