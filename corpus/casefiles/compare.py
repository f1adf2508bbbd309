"""Whether a returned value, or a program's output, is the expected one."""

import math
import re
from decimal import Decimal
from typing import Any

from corpus.casefiles.values import Record
from corpus.target import Compare


class _Nothing:
    """An empty cell where text is expected: it cannot tell "" from None."""

    def __repr__(self) -> str:
        return "'' or None"


NOTHING = _Nothing()
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:[eE][-+]?\d+)?)")


def agrees(expected: Any, actual: Any, how: Compare) -> bool:
    """`subset` lets an object have more keys; `approx` lets a number be off by a millionth."""
    if type(expected) is type(actual) is str:
        return expected == actual
    if expected is NOTHING:
        return actual is None or actual == ""
    if isinstance(expected, Record):
        found = Record("dict", actual) if isinstance(actual, dict) else actual
        is_right_type = isinstance(found, Record) and expected.name in ("", found.name)
        return is_right_type and _has(expected.fields, found.fields, how)
    if isinstance(expected, dict) and isinstance(actual, dict):
        return (how == "subset" or len(expected) == len(actual)) and _has(expected, actual, how)
    if isinstance(actual, Record) and actual.is_tuple:
        actual = list(actual.fields.values())
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(
            agrees(one, other, how) for one, other in zip(expected, actual, strict=True)
        )
    types = {type(expected), type(actual)}  # true is not 1, and a float is no Decimal
    if types <= {int, float} or (type(expected) is Decimal and types <= {int, Decimal}):
        return _same_number(expected, actual, how)
    return len(types) == 1 and bool(expected == actual)


def same_output(expected: str, actual: str, how: Compare) -> bool:
    """Line endings, and those at the very end, never matter. `subset` allows more lines."""
    wanted, got = (text.replace("\r\n", "\n").rstrip("\n") for text in (expected, actual))
    if how == "subset":
        lines = iter(got.split("\n"))
        return all(line in lines for line in wanted.splitlines())
    if how == "exact":
        return wanted == got
    ours, theirs = _NUMBER.split(wanted), _NUMBER.split(got)
    numbers = [[float(part) for part in parts[1::2]] for parts in (ours, theirs)]
    return ours[::2] == theirs[::2] and agrees(numbers[0], numbers[1], how)


def _has(expected: Any, actual: Any, how: Compare) -> bool:
    return all(key in actual and agrees(item, actual[key], how) for key, item in expected.items())


def _same_number(expected: Any, actual: Any, how: Compare) -> bool:
    try:
        if expected == actual or math.isnan(expected):
            return bool(expected == actual) or math.isnan(actual)
        return how == "approx" and math.isclose(expected, actual, rel_tol=1e-6, abs_tol=1e-9)
    except (ArithmeticError, ValueError):
        return False
