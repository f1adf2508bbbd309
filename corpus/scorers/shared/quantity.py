"""The number on a command's last line, with its unit: 900 ms is less than 1.2 s."""

import math
import re
from typing import NamedTuple

_QUANTITY = re.compile(
    r"(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?) ?([^\W\d_]+(?:/[^\W\d_]+)?|%)?"
)
_NUMBERS = re.compile(rf"(?<![\w.])(?:{_QUANTITY.pattern})+")  # "1m30s" is one run of two
_TIMES = {
    1e-9: "ns nsec nanosecond",
    1e-6: "us µs μs usec microsecond",
    1e-3: "ms msec millisecond",
    1: "s sec second",
    60: "m min minute",
    3600: "h hr hour",
}
_UNITS: dict[str, tuple[str, float]] = {
    **{
        f"{w}{s}": ("time", n)
        for n, words in _TIMES.items()
        for w in words.split()
        for s in ("", "s")
        if len(w) > 2 or not s
    },
    **dict.fromkeys(("B", "byte", "bytes"), ("size", 1)),
    **{f"{letter}B": ("size", 1000**n) for n, letter in enumerate("KMGT", 1)},
    **{f"{letter}iB": ("size", 1024**n) for n, letter in enumerate("KMGT", 1)},
    "kB": ("size", 1e3),
    "": ("count", 1),
    "k": ("count", 1e3),
    "K": ("count", 1e3),
    "M": ("count", 1e6),
    "G": ("count", 1e9),
}


class Unmeasurable(Exception):
    """The version gave no number."""


class Quantity(NamedTuple):
    number: float
    unit: str = ""  # empty unless the word after the number is a unit or a rate

    def preferring(self, unit: str) -> "Quantity":
        """In `unit`, if it converts."""
        (kind, size), (other, other_size) = _scale(self.unit), _scale(unit)
        if unit == self.unit or kind != other or (not unit and not self.unit):
            return self
        return Quantity(float(f"{self.number * size / other_size:.12g}"), unit)

    def in_unit(self, unit: str, command: str) -> float:
        """A bare number is taken to be in `unit` already, unless that is a multiple such as k."""
        converted = self.preferring(unit)
        if converted.unit != unit and self.unit and unit:
            raise Unmeasurable(f"`{command}` printed {self.unit}, and on today's source {unit}")
        return converted.number


def last_quantity(output: bytes, command: str) -> Quantity:
    """Raises Unmeasurable."""
    last = output.decode(errors="replace").strip().rpartition("\n")[2][-1000:]
    found = [
        Quantity(float(number.replace(",", "")), word if word in _UNITS or "/" in word else "")
        for run in _NUMBERS.finditer(last)
        for number, word in _QUANTITY.findall(run[0])
    ]
    scales = [_scale(one.unit) for one in found]
    is_one_time = {kind for kind, _ in scales} == {"time"} and scales == sorted(set(scales))[::-1]
    if len(found) > 1 and is_one_time:  # "1 min 30 s"
        found = [Quantity(sum(one.preferring("s").number for one in found), "s")]
    if len(found) != 1 or not math.isfinite(found[0].number):
        raise Unmeasurable(f"the last line of `{command}` should hold one number: {last!r}")
    return found[0]


def _scale(unit: str) -> tuple[str, float]:
    """What it measures, and its size. A rate such as MB/s converts on both sides of its stroke."""
    if "/" not in unit:
        return _UNITS.get(unit, (unit, 1))
    (above, size), (below, per) = map(_scale, unit.split("/", 1))
    return f"{above}/{below}", size / per
