"""Read a cell's text as a number, a date or whatever the function deals in.

A cell has no type of its own, so it waits as a `Cell` until that is known. Where the text could
mean two things, the rest of its column decides, or else the person must.
"""

import ast
import json
import re
import warnings
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property
from typing import Any

from corpus.casefiles.amounts import bare_amount
from corpus.casefiles.grid import Converted, Faulty, Native
from corpus.casefiles.values import is_too_deep
from corpus.errors import BadLine

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_PLAIN = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?([eE][-+]?\d+)?", re.ASCII)
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?([1-9]\d{{0,2}}([{other} ']\d{{3}})+|\d*)([{mark}]\d+)?([eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_MOST_DIGITS = 4300  # Python prints no longer integer
_SLASHED = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d\d)\b")
_NAMED_MONTH = re.compile(r"(\d{1,2}[- ][A-Za-z]{3,9}[- ])(\d\d)\b")
_NO_NUMBER = ("-", "n/a", "nan", "#n/a", "#div/0!", "#value!", "#ref!")
_DAYS = ("%Y/%m/%d", "%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d %Y", "%b %d %Y")
_CLOCKS = ("%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p")


@dataclass
class Column:
    name: str
    decimal: str | None = None  # as coldframe.toml says
    date_format: str | None = None
    may_have_decimal_commas: bool = False  # its file is not separated by commas
    texts: list[str] = field(default_factory=list)
    neighbours: "Collection[Column]" = field(default=(), repr=False)

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that its numbers show beyond doubt."""
        fitting = (_marks_fitting(text) for text in self.texts if not isinstance(text, Native))
        return {marks[0] for marks in fitting if len(marks) == 1}

    @cached_property
    def day_first(self) -> set[bool]:
        found = filter(None, map(_SLASHED.match, self.texts))
        return {int(one[1]) > 12 for one in found if max(int(one[1]), int(one[3])) > 12}

    @cached_property
    def may_have_year_first(self) -> bool:
        """As in 24-01-31. With points, the day is first."""
        found = filter(None, map(_SLASHED.match, self.texts))
        return all(
            len(d[1]) == 2 and d[2] != "." and int(d[3]) <= 12 and int(d[4]) <= 31 for d in found
        )

    @cached_property
    def odd_cells(self) -> dict[str, str]:
        """Those, such as "$5" among numbers, that alone make it text, with the others' kind."""
        texts = [text for text in self.texts if text.strip()]
        if self.apparent_kind != "text" or self.has_leading_zeros:
            return {}
        for kind, sign in self._signs.items():
            odd = [text for text in texts if not sign(text)]
            others = len(texts) - len(odd)
            if len(odd) < others or (
                others and kind == "number" and _pass_for_numbers(odd, others)
            ):
                return dict.fromkeys(odd, kind)
        return {}

    @cached_property
    def has_leading_zeros(self) -> bool:
        return any(re.fullmatch(r"0\d+", text.strip()) for text in self.texts)

    @cached_property
    def apparent_kind(self) -> str:
        """For a column that nothing else tells about: text, unless every cell is plainly more."""
        texts = [text for text in self.texts if text.strip()]
        fitting = (kind for kind, sign in self._signs.items() if texts and all(map(sign, texts)))
        return next(fitting, "text")

    @property
    def _signs(self) -> dict[str, Callable[[str], Any]]:
        return {
            "number": self._is_plain_number,
            "boolean": lambda text: text.strip().lower() in ("true", "false"),
            "date": lambda text: isinstance(text, Native) and re.fullmatch(r"\d+-\d+-\d+", text),
            "datetime": lambda text: isinstance(text, Native) and re.match(r"\d+-\d+-", text),
            "time": lambda text: isinstance(text, Native) and re.match(r"\d\d:", text),
            "json": _is_json,
        }

    def _is_plain_number(self, text: str) -> bool:
        return bool(_PLAIN.fullmatch(text.strip())) and (
            self.may_have_decimal_commas or "," not in text
        )


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    line: int
    column: Column

    def __str__(self) -> str:
        return str(self.text)

    def fault(self, problem: str, remedy: str) -> BadLine:
        return BadLine(self.line, f'"{self.text[:60]}" under {self.column.name} {problem}', remedy)

    @property
    def on_units(self) -> str:
        """A remedy, if it stands right below the header."""
        is_first = bool(self.column.texts) and self.column.texts[0] is self.text
        return "If this row holds the units, remove it. " * (
            is_first and not bare_amount(self.text)
        )

    def read(self, kind: str) -> Any:
        """Raises ValueError if it is not of that kind, and BadLine if it is ambiguous."""
        text = self.text.strip()
        match kind:
            case "text" if isinstance(self.text, Converted):
                raise self.fault(
                    "was turned into a date by the spreadsheet, so the text is lost",
                    "Format the column as Text and type the cell again.",
                )
            case "text":
                return str(self.text)
            case "boolean" if text.lower() in _BOOLEANS:
                return _BOOLEANS[text.lower()]
            case "decimal":
                return self._number()
            case "float":
                return float(self._number())
            case "number":
                number = self._number()
                return int(number) if number.as_tuple().exponent == 0 else float(number)
            case "datetime":
                return self._moment()
            case "date" if (moment := self._moment()).time() == time():
                return moment.date()
            case "time":
                with suppress(ValueError):
                    return time.fromisoformat(text)
                return _parsed(text, _CLOCKS).time()
            case "json" | "list" | "dict":
                value = _literal(text)
                if is_too_deep(value):
                    raise self.fault("is nested too deeply", "Flatten it.")
                if kind == "json" or type(value).__name__ == kind:
                    return value
        raise ValueError(kind)

    def _number(self) -> Decimal:
        if isinstance(self.text, Native) and _PLAIN.fullmatch(self.text):
            return Decimal(self.text)
        column, marks = self.column, _marks_fitting(self.text)
        if len(marks) == 2 and re.search("[.,]", self.text):  # 1,234 or 1.234
            around = {mark for other in column.neighbours for mark in other.marks}
            shown = {column.decimal} if column.decimal else column.marks or around
            if shown:
                marks = list(shown)
            elif "." in self.text and not column.may_have_decimal_commas:
                marks = ["."]
            if len(marks) > 1:
                remedy = 'Under [score], add decimal = "." or decimal = ",".'
                raise self.fault("could have decimals or thousands", remedy)
        if not marks:
            raise ValueError("number")
        digits = re.sub(rf"[^-+\deE{marks[0]}]", "", _tidy(self.text))
        if len(digits) + 999 * ("e" in digits.lower()) > _MOST_DIGITS:
            raise self.fault("has too many digits", 'Make its column "text" in `types`.')
        return Decimal(digits.replace(",", "."))

    def _moment(self) -> datetime:
        text = self.text.strip()
        if self.column.date_format and not isinstance(self.text, Native):
            with suppress(ValueError):
                return datetime.strptime(text, self.column.date_format)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        if found := _SLASHED.match(text):
            text = f"{self._day(found)}{text[found.end() :]}"
        elif found := _NAMED_MONTH.match(text):
            text = f"{found[1]}{self._year(found[2])}{text[found.end() :]}"
        formats = [*_DAYS, *(f"{day} {clock}" for day in _DAYS for clock in _CLOCKS)]
        return _parsed(text.replace(",", ""), formats)

    def _day(self, found: re.Match[str]) -> date:
        first, second, is_short = int(found[1]), int(found[3]), len(found[4]) == 2
        orders = {True} if found[2] == "." or first == second else self.column.day_first
        form = found[2].join(["%d", "%m", "%y" if is_short else "%Y"])
        remedy = f'Write it as 2024-01-31, or add date_format = "{form}" under [score].'
        if is_short and self.column.may_have_year_first:
            raise self.fault("could have the year first or last", remedy)
        if len(orders) != 1:
            raise self.fault("could have the day or the month first", remedy)
        year = self._year(found[4])
        return date(year, second, first) if True in orders else date(year, first, second)

    def _year(self, digits: str) -> int:
        """Of two digits, only where spreadsheets and `strptime` agree on the century."""
        if len(digits) == 2 and 30 <= int(digits) < 69:
            remedy = (
                "Write the year with four digits, or add a `date_format` with %y under [score]."
            )
            raise self.fault(f"could be in 19{digits} or in 20{digits}", remedy)
        return int(digits) + (0 if len(digits) > 2 else 2000 if int(digits) < 30 else 1900)


def usable(cell: Any) -> Any:
    if isinstance(cell, Cell) and isinstance(cell.text, Faulty):
        remedy = "Open the workbook in a spreadsheet, correct that cell and save it."
        raise BadLine(cell.line, f"{cell.column.name} holds {cell.text}", remedy)
    return cell


def _pass_for_numbers(texts: list[str], most: int) -> bool:
    """Any number of them in another notation, or at most `most` amounts and marks for a gap."""
    amounts = (bare_amount(text) or "" for text in texts if text.strip().lower() not in _NO_NUMBER)
    return all(map(_marks_fitting, texts)) or (
        len(texts) <= most and all(map(_marks_fitting, amounts))
    )


def _tidy(text: str) -> str:
    return re.sub("[\u00a0\u202f]", " ", text).replace("\u2212", "-").replace("\u2019", "'").strip()


def _marks_fitting(text: str) -> list[str]:
    text = _tidy(text)
    if not re.match(r"[-+.,]*\d", text):
        return []
    return [mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(text)]


def _parsed(text: str, formats: Collection[str]) -> datetime:
    for one in formats:
        with suppress(ValueError):
            return datetime.strptime(text, one)
    raise ValueError("date")


def _literal(text: str) -> Any:
    """JSON, or what Python prints: ('a', 1) or Point(x=1, y=2)."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    try:
        with warnings.catch_warnings(action="ignore"):
            node = ast.parse(text, mode="eval").body
        if isinstance(node, ast.Call) and node.keywords and not node.args:
            value: Any = {one.arg: ast.literal_eval(one.value) for one in node.keywords}
        else:
            value = ast.literal_eval(node)
        return json.loads(json.dumps(sorted(value) if isinstance(value, set) else value))
    except (SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError("json") from error


def _is_json(text: str) -> bool:
    try:
        return text.lstrip()[0] in "[{" and _literal(text.strip()) is not None
    except ValueError:
        return False
