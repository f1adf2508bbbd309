"""The days, months, quarters and years that label a table's rows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "jän feb mär apr mai jun jul aug sept okt nov dez",
    "jan feb mrz apr mai jun jul aug sep okt nov dez",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
MONTHS = {name: n for names in _MONTH_NAMES for n, name in enumerate(names.split(), 1)}
_PARTS = {
    "Y": r"(?P<year>(?:19|20)\d\d)",
    "y": r"'?(?P<year>(?:19|20)?\d\d)",
    "m": r"(?P<month>\d\d?)",
    "B": rf"(?P<month>{'|'.join(MONTHS)})\.?",
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?",
    "q": r"q(?P<quarter>[1-4])",
    "w": r"(?:w|cw|kw|week ?)(?P<week>\d\d?)",
    "T": r"(?:,? (?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[ap]m)?)?",
    "F": "(?:fy ?)?",
    "-": "[-/., ]{1,2}",
}


def _patterns(*shapes: str) -> list[re.Pattern[str]]:
    return [re.compile("".join(_PARTS[part] for part in shape)) for shape in shapes]


_PLAIN = _patterns("Y-m-dT", "d-B-yT", "B-d-YT", "Y-m", "m-Y", "B-Y", "Y-B", "Y-w", "w-Y")
_PLAIN += _patterns("q-Fy", "FY-q", "FYq", "FY", "B", "q", "d-B")
# 01/02/26 has three readings, and "Aug 26" has two.
_READINGS = [
    [*_PLAIN, *_patterns(numbers, words)]
    for numbers in ("d-m-yT", "m-d-yT", "y-m-dT")
    for words in ("B-y", "B-d")
]
_NO_YEAR = 4  # a leap year


class Period(NamedTuple):
    start: datetime
    days: int  # roughly

    @property
    def has_year(self) -> bool:
        return self.start.year != _NO_YEAR


def readings_of(texts: Sequence[str]) -> list[list[Period | None]]:
    """The different ways to read a column, of those that fit the most cells."""
    known = [{text: _period(text, one) for text in set(texts)} for one in _READINGS]
    readings = [[periods[text] for text in texts] for periods in known]
    most = max(sum(map(bool, one)) for one in readings)
    fitting = (tuple(one) for one in readings if sum(map(bool, one)) == most)
    return [list(one) for one in dict.fromkeys(fitting)]


def is_period(text: str) -> bool:
    return any(_period(text, one) for one in _READINGS)


def _period(text: str, patterns: Sequence[re.Pattern[str]]) -> Period | None:
    text = text.strip()
    if re.match(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            return Period(
                (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None), 1
            )
    text = re.sub(r"\s*(\(.*\)|[*†‡]+)$", "", text[:100].lower())  # Oct 2026 (so far)
    return next(_fitting(text, patterns), None)


def _fitting(text: str, patterns: Sequence[re.Pattern[str]]) -> Iterator[Period]:
    for pattern in patterns:
        if found := pattern.fullmatch(text):
            with suppress(ValueError):
                yield _from_parts({key: part for key, part in found.groupdict().items() if part})


def _from_parts(parts: dict[str, str]) -> Period:
    numbers = {key: MONTHS.get(part) or int(part) for key, part in parts.items() if key != "half"}
    year = numbers.get("year", _NO_YEAR)
    if "year" in numbers and year < 100:
        year += 2000 if year < 69 else 1900
    if "week" in numbers:
        return Period(datetime.fromisocalendar(year, numbers["week"], 1), 7)
    if "quarter" in numbers:
        return Period(datetime(year, 3 * numbers["quarter"] - 2, 1), 90)
    hour = numbers.get("hour", 0)
    if "half" in parts:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    clock = hour, numbers.get("minute", 0), numbers.get("second", 0)
    start = datetime(year, numbers.get("month", 1), numbers.get("day", 1), *clock)
    return Period(start, 1 if "day" in numbers else 30 if "month" in numbers else 365)
