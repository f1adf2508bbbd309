"""CSV, TSV and xlsx files as rows of text."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice, repeat
from pathlib import PurePath
from typing import Any

from corpus.errors import BadLine, CorpusError
from corpus.text import decode

HEAD = 50  # the header is among this many filled rows
_XLSX, _OLD_OR_LOCKED = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how workbooks begin
_DELIMITERS = ",;\t|"
_LARGEST_EXPANDED = 300 * 1024 * 1024
_LONGEST_CELL = 1 << 20
_TOTALS = {
    *("total", "totals", "subtotal", "sum", "overall", "cumulative", "ytd", "qtd", "mtd"),
    *("average", "avg", "mean", "median", "summe", "gesamt", "mittelwert", "durchschnitt"),
}


class Native(str):
    """A value that a workbook holds with a type, written out in ISO or Python notation."""


class Converted(Native):
    """A date that the spreadsheet shows in its own way. What was typed there is lost."""


class Faulty(str):
    """Why a workbook's cell has no value."""


Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Grid:
    rows: Callable[[], Iterator[Row]]  # those that hold anything, each with its line
    sheet: str | None = None
    delimiter: str = ""

    @property
    def has_free_commas(self) -> bool:
        """Its cells are separated by something else, as where the comma is the decimal mark."""
        return self.delimiter not in (",", "")

    def head(self) -> list[Row]:
        rows: list[Row] = []
        with suppress(BadLine):  # reading on will meet it again, if this is the right grid
            rows.extend(islice(self.rows(), HEAD))
        return rows

    def likely_header(self) -> Row:
        """The first of the fullest rows, since a title is narrower."""
        return max(self.head(), key=lambda row: sum(map(bool, row[1])), default=(1, []))


def is_table(data: bytes, name: str) -> bool:
    is_workbook = data.startswith((_XLSX, _OLD_OR_LOCKED))
    return is_workbook or PurePath(name).suffix.lower() in (".csv", ".tsv", ".tab", ".xlsx")


def is_total(cells: list[str]) -> bool:
    """Whether a row is labelled as a sum or an average, such as "Q3 total" or "YTD"."""
    words = re.findall(r"[^\W\d_]{2,}", next((c for c in cells if c.strip()), "")[:100].lower())
    return len(words) <= 3 and (not _TOTALS.isdisjoint(words) or words == ["year", "to", "date"])


def grids_in(data: bytes, name: str) -> list[Grid]:
    """The ways to read the file, likeliest first: by each delimiter, or each visible sheet."""
    if data.startswith(_XLSX):
        return _sheets(data, name)
    if data.startswith(_OLD_OR_LOCKED):
        problem = f"{name} is an old .xls workbook, or has a password."
        raise CorpusError(problem, "Save it as .xlsx without a password, or as CSV.")
    text = decode(data, name)
    grids = [Grid(partial(_delimited, text, one), delimiter=one) for one in _DELIMITERS]
    return sorted(grids, key=_evenness, reverse=True)


def _delimited(text: str, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(_LONGEST_CELL)
    is_spaced = _is_spaced(text, delimiter)
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=is_spaced
    )
    line = 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                yield line, [_unwrapped(cell) for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Put a cell that holds a quote in quotes, and double its own: "say ""hi""".'
        raise BadLine(line, f"its quotes do not pair up ({error})", remedy) from None


def _is_spaced(text: str, delimiter: str) -> bool:
    """A header like "input, expected" is typed by hand, and then no value starts with the space."""
    lines = [line for line in text[:20_000].split("\n")[:HEAD] if delimiter in line]
    if lines and re.search(rf"[{delimiter}]\S", lines[0]):
        return False
    return all(f"{delimiter} " in line for line in lines)


def _unwrapped(cell: str) -> str:
    """Exports write ="007" to keep a spreadsheet from dropping the zeros."""
    return re.sub(r'\A="([^"]*)"\Z', r"\1", cell) if cell.startswith("=") else cell


def _evenness(grid: Grid) -> int:
    widths = Counter(len(cells) for _, cells in grid.head() if len(cells) > 1)
    return max(widths.values(), default=0)


def _sheets(data: bytes, name: str) -> list[Grid]:
    import openpyxl  # slow to import

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed, warnings.catch_warnings(action="ignore"):
            if sum(entry.file_size for entry in packed.infolist()) > _LARGEST_EXPANDED:
                raise CorpusError(f"{name} is too large.", "Keep only the sheet with the cases.")
            values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            parts = (packed.read(path) for path in packed.namelist() if "worksheets/" in path)
            has_formulas = any(re.search(rb"<(\w+:)?f[ >]", part) for part in parts)
            typed = has_formulas and openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    except CorpusError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parts raise
        problem = f"{name} is not a readable .xlsx workbook ({type(error).__name__})."
        raise CorpusError(problem, "Open it in a spreadsheet and save it as .xlsx.") from error
    return [
        Grid(partial(_sheet, sheet, typed[sheet.title] if typed else None), sheet.title)
        for sheet in values.worksheets
        if sheet.sheet_state == "visible"
    ]


def _sheet(values: Any, formulas: Any) -> Iterator[Row]:
    line = 0
    try:
        for sheet in filter(None, (values, formulas)):
            sheet.reset_dimensions()  # some programs write them wrong
        sources = formulas.iter_rows() if formulas else repeat(())
        for line, (row, source) in enumerate(zip(values.iter_rows(), sources, strict=False), 1):
            cells = [_text(cell) for cell in row]
            for index, cell in enumerate(source):
                if (
                    cell.data_type == "f"
                    and row[index].value is None
                    and row[index].data_type == "n"
                ):
                    cells[index] = Faulty("a formula that was never calculated")
            if any(cell.strip() for cell in cells):
                yield line, cells
    except Exception as error:
        remedy = "Open it in a spreadsheet and save it again."
        raise BadLine(line + 1, f"the sheet is damaged ({type(error).__name__})", remedy) from error


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        is_error = cell.data_type == "e"
        return Faulty(f"the error {value}") if is_error else (value or "").replace("\r\n", "\n")
    shown = str(cell.number_format).replace("\\", "").lower().removesuffix(";@")
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time | timedelta):
        is_iso = shown == "yyyy-mm-dd" and type(value) is date
        return (Native if is_iso else Converted)(value)
    if isinstance(value, bool):
        return Native(str(value).upper())
    if re.fullmatch("00+", shown) and value == int(value):
        return str(int(value)).zfill(len(shown))  # 7, shown as 007
    return Native(value if isinstance(value, int) else f"{value:.15g}")
