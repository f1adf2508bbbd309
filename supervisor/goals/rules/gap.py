"""A threshold, and how far a value is from it."""

import re
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

Value = bool | float | str
_Limit = Annotated[float, Field(allow_inf_nan=False, strict=True)]
_ABSENT = ("", "false", "no", 0)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Threshold(BaseModel, frozen=True, extra="forbid"):
    """`min` and `max` together are a range."""

    min: _Limit | None = None
    max: _Limit | None = None
    match: Value | None = None
    present: bool = False

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if self.is_numeric + (self.match is not None) + self.present != 1:
            raise ValueError("needs one threshold: min, max, both of them, match or present")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("has a min above its max")
        return self

    @property
    def is_numeric(self) -> bool:
        return self.min is not None or self.max is not None

    def distance(self, value: Value | None) -> float | None:
        """In the value's own unit, and 0 where the threshold holds. None is unknown."""
        if value is None:
            return None
        if self.present:
            return float(_comparable(value) in _ABSENT or str(value).lower() in _ABSENT)
        if self.match is not None:
            return float(_comparable(value) != _comparable(self.match))
        if (number := as_number(value)) is None:
            return None
        below = 0 if self.min is None else self.min - number
        return max(0, below, 0 if self.max is None else number - self.max)

    def holds(self, value: Value | None) -> bool:
        return self.distance(value) == 0

    def gap(self, value: Value | None) -> float:
        """From 0, where it holds, to 1. An unknown value has the largest gap."""
        distance = self.distance(value)
        if distance == 0:
            return 0
        if self.min is not None and self.max is not None:
            divisor = self.max / 2 - self.min / 2
        else:
            divisor = abs(self.min or self.max or 0)
        return min(1, distance / divisor) if distance and divisor else 1

    def is_closer(self, new: Value | None, old: Value | None) -> bool:
        after, before = self.distance(new), self.distance(old)
        return after is not None and (before is None or after < before)


def weighted(gap: float, confidence: float) -> float:
    return min(1, gap * (2 - confidence))


def as_number(value: Value | None) -> float | None:
    """None for all that is not plainly a finite number, true and false included."""
    if isinstance(value, str):
        text = value.strip().removesuffix("%").rstrip()
        value = float(text) if _NUMBER.fullmatch(text) else None
    if value is None or isinstance(value, bool) or not abs(value) < 1e300:  # NaN fails it too
        return None
    return float(value)


def _comparable(value: Value) -> float | str:
    if isinstance(value, bool):
        return str(value).lower()
    number = as_number(value)
    return str(value).strip() if number is None else number
