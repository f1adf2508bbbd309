"""Which rows of a table are its data, and which of them is the newest."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from difflib import get_close_matches
from itertools import accumulate, pairwise
from statistics import median

from corpus.casefiles.grid import Faulty, is_total
from corpus.errors import BadLine
from supervisor.goals.sources.periods import MONTHS, Period, is_period, readings_of

_PLACEHOLDERS = ("-", "--", "\u2013", "\u2014", "?", "n/a", "na", "tbd", "tbc")
_FOOTNOTE = re.compile(r"(?i)[*†‡#¹²³]|(notes?|sources?)\b|(\S+ ){3}")
_SAMPLED = 200  # rows that decide whether a column holds dates
_MEND_OR_CHOOSE = "or give the source row=last or row=first."


@dataclass(frozen=True)
class Entry:
    """A row, seen from the column that is read."""

    line: int
    text: str
    number: float | None
    others: Sequence[str]  # its other cells
    label: str
    periods: tuple[Period | None, ...] = ()  # one for each way to read the dates

    def __str__(self) -> str:
        return f"line {self.line}" + (f" ({self.label:.40})" if self.label else "")

    @property
    def period(self) -> Period | None:
        return self.periods[0] if self.periods else None


@dataclass(frozen=True)
class Series:
    data: list[Entry]
    summaries: list[Entry]
    doubts: list[BadLine]  # about rows that count as data, and may not be

    @classmethod
    def of(cls, entries: Sequence[Entry], titles: Sequence[str]) -> "Series":
        """`titles` are those of the other columns."""
        is_numeric = any(one.number is not None for one in entries)
        filled = [one for one in entries if not _is_blank(one, is_numeric)]
        named = [one for one in filled if _is_named_a_total(one)]
        rest = _with_dates(_without(filled, named) or filled, titles)
        rest = [one for one in rest if not _is_to_come(one) and not _is_footnote(one, is_numeric)]
        unnamed, doubts = (_undated if any(one.period for one in rest) else _adding_up)(rest)
        data = _without(rest, unnamed)
        return cls(
            data, sorted(_without([*named, *unnamed], data), key=lambda one: one.line), doubts
        )

    def newest(self) -> Entry:
        """The one with the latest date, or else the last. Raises BadLine if that is not clear."""
        dated = [one for one in self.data if one.period]
        if not dated:
            return self.data[-1]
        ways = [[one.periods[n] for one in dated] for n in range(len(dated[0].periods))]
        found = {dated[_latest(way)].line for way in _likeliest(ways)}
        if len(found) > 1:
            lines = " or ".join(map(str, sorted(found)))
            problem = f"its dates can be read in two ways, so line {lines} is the newest"
            raise BadLine(min(found), problem, f"Write them like 2026-01-31, {_MEND_OR_CHOOSE}")
        return next(one for one in dated if one.line in found)


def _without(entries: Sequence[Entry], gone: Sequence[Entry]) -> list[Entry]:
    lines = {one.line for one in gone}
    return [one for one in entries if one.line not in lines]


def _is_blank(entry: Entry, is_numeric: bool) -> bool:
    return not entry.text or (is_numeric and entry.text.lower() in _PLACEHOLDERS)


def _is_named_a_total(entry: Entry) -> bool:
    """By its label, or by the cell after a year."""
    return is_total([entry.label]) or (entry.label.isdigit() and is_total([_cell(entry, 1)]))


def _is_footnote(entry: Entry, is_numeric: bool) -> bool:
    is_words = is_numeric and entry.number is None and not entry.period
    return is_words and bool(_FOOTNOTE.match(entry.label or entry.text))


def _is_to_come(entry: Entry) -> bool:
    """A formula that is copied down gives 0, or an error, for the coming months."""
    is_empty = entry.number == 0 or isinstance(entry.text, Faulty) or entry.text.startswith("#")
    return is_empty and bool(entry.period and entry.period.start > datetime.now())


def _with_dates(entries: Sequence[Entry], titles: Sequence[str]) -> list[Entry]:
    """By the first column that dates most rows; or by two, such as Year and Month."""
    texts = [[_as_day(_cell(one, n), title) for one in entries] for n, title in enumerate(titles)]
    columns = [n for n, title in enumerate(titles) if _holds_dates(texts[n], title, is_first=not n)]
    if not columns:
        return list(entries)
    labels = texts[columns[0]]
    if parts := _year_and_part(texts, titles, columns):
        labels = [f"{part} {year}".strip() for year, part in zip(*parts, strict=True)]
    readings = zip(*readings_of(labels), strict=True)
    return [
        replace(one, label=label.strip() or one.label, periods=periods if all(periods) else ())
        for one, label, periods in zip(entries, labels, readings, strict=True)
    ]


def _cell(entry: Entry, place: int) -> str:
    return entry.others[place].strip() if place < len(entry.others) else ""


def _as_day(text: str, title: str) -> str:
    """A spreadsheet exports an unformatted date as its count of days."""
    if re.fullmatch(r"[3-6]\d{4}", text) and re.search(r"(?i)\b(date|day|datum|month)\b", title):
        return str(date(1899, 12, 30) + timedelta(int(text)))
    return text


def _holds_dates(texts: Sequence[str], title: str, *, is_first: bool) -> bool:
    sample = texts[:_SAMPLED]
    may_be_years = is_first or bool(re.search(r"(?i)year|jahr|fy", title))  # 2010 orders are not
    dates = sum(is_period(text) and (may_be_years or not text.isdigit()) for text in sample)
    return 2 * dates >= len(sample) and dates > 0


def _year_and_part(
    texts: Sequence[Sequence[str]], titles: Sequence[str], columns: Sequence[int]
) -> tuple[Sequence[str], Sequence[str]] | None:
    years = [n for n in columns if any(map(str.isdigit, texts[n][:_SAMPLED]))]
    months = [
        n for n, title in enumerate(titles) if re.fullmatch(r"(?i)\s*(month|monat)\s*", title)
    ]
    for year, part in ((year, part) for year in years for part in (*columns, *months)):
        if year != part and is_period(f"{texts[part][0]} {texts[year][0]}"):
            return list(accumulate(texts[year], _own_or_above)), texts[part]
    return None


def _own_or_above(above: str, own: str) -> str:
    return own or above


def _undated(entries: Sequence[Entry]) -> tuple[list[Entry], list[BadLine]]:
    """In a dated table a row without a date is a summary, and so is a quarter among months."""
    lengths = Counter(one.period.days for one in entries if one.period)
    longest = max(30, min(lengths, key=lambda days: (-lengths[days], days)))
    dated = [one for one in entries if one.period and one.period.days <= longest]
    with_years = [one for one in dated if one.period and one.period.has_year]
    summaries, doubts = [], []
    for one in _without(entries, with_years or dated):
        is_longer = one.period and one.period.days > longest
        if is_longer or not _is_like_a_date(one.label) or (not one.period and _sums_up(one, dated)):
            summaries.append(one)
        else:
            problem = f'"{one.label:.40}" is not a date like the others'
            doubts.append(BadLine(one.line, problem, f"Correct it, {_MEND_OR_CHOOSE}"))
    return summaries, doubts


def _is_like_a_date(label: str) -> bool:
    words = re.findall(r"[^\W\d]+", label.lower())
    is_misspelt = any(get_close_matches(word, MONTHS, 1, 0.8) for word in words)
    return is_misspelt or (bool(label) and not words)


def _adding_up(entries: Sequence[Entry]) -> tuple[list[Entry], list[BadLine]]:
    """With no dates, only its label and its value can tell that the last row is a summary."""
    if len(entries) < 3 or entries[-1].number is None:
        return [], []
    *above, last = entries
    shapes = {_shape(one.label) for one in above}
    is_odd = _shape(last.label) != _shape(above[-1].label)
    adds_up = _sums_up(last, above) and len({one.number for one in entries}) > 1
    if adds_up and is_odd and (len(shapes) == 1 or (not last.label and "" not in shapes)):
        return [last], []
    is_sum = len(above) > 2 and _equals(last, sum(one.number or 0 for one in above))
    if (adds_up and is_odd) or (is_sum and adds_up and shapes == {""}):
        problem = "its value is the sum or the mean of those above, so it may be a summary"
    elif not last.label and "" not in shapes:
        problem = "it has no label, so it may be a summary"
    else:
        return [], []
    remedy = f"Label it Total, or give the table a column of dates, {_MEND_OR_CHOOSE}"
    return [], [BadLine(last.line, problem, remedy)]


def _shape(label: str) -> str:
    return re.sub(r"\d+", "9", label.lower())


def _sums_up(entry: Entry, others: Sequence[Entry]) -> bool:
    numbers = [one.number for one in others if one.number is not None]
    total = sum(numbers)
    return len(numbers) > 1 and (_equals(entry, total) or _equals(entry, total / len(numbers)))


def _equals(entry: Entry, number: float) -> bool:
    """As far as its cell shows, which may be rounded."""
    if entry.number is None:
        return False
    decimals = len(f"{entry.number:.6f}".rstrip("0").partition(".")[2])
    return math.isclose(entry.number, number, abs_tol=0.5001 * 10**-decimals)


def _likeliest(ways: Sequence[Sequence[Period | None]]) -> list[list[Period]]:
    """Rows are usually in order, so a reading that keeps them in order is preferred."""
    whole = [[period for period in way if period] for way in ways]
    return [way for way in whole if way in (sorted(way), sorted(way, reverse=True))] or whole


def _latest(periods: Sequence[Period]) -> int:
    """Months without a year go round, so there the direction of the rows decides."""
    steps = [(new.start - old.start).days for old, new in pairwise(periods) if new != old]
    if not all(one.has_year for one in periods):
        return 0 if steps and median(step % 366 for step in steps) > 183 else len(periods) - 1
    latest = max(periods)
    places = [n for n, one in enumerate(periods) if one == latest]
    return places[0] if steps and median(steps) < 0 else places[-1]
