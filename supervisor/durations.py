"""Lengths of time and moments, as people write them."""

import re
from datetime import datetime

DAY = 86_400
_UNITS = {"w": 7 * DAY, "d": DAY, "h": 3600, "m": 60, "s": 1}
_PART = r"(\d{1,9}(?:\.\d+)?)([smhdw])"


def seconds_in(text: str) -> float:
    """Raises ValueError."""
    seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))
    if not 0 < seconds < 10**9 or not re.fullmatch(f"({_PART})+", text):
        raise ValueError("should be written like 90s, 20m, 8h, 1h30m or 7d")
    return seconds


def span(seconds: float) -> str:
    unit = next((unit for unit in "dhm" if seconds >= _UNITS[unit]), "s")
    return f"{round(seconds / _UNITS[unit], 1):g}{unit}"


def roughly(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return " ".join(f"{n} {unit}" for n, unit in ((hours, "h"), (minutes, "min")) if n)


def when(at: float) -> str:
    moment = datetime.fromtimestamp(at)
    return moment.strftime("%-d %b %H:%M" if moment.year == datetime.now().year else "%-d %b %Y")
