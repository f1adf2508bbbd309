"""Whether a returned value is the expected one. Both are plain JSON values."""

import math
from typing import Any

from corpus.target import Compare


def agrees(expected: Any, actual: Any, how: Compare) -> bool:
    """`subset` lets an object have more keys; `approx` lets a number be off by a millionth."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        keys = (
            expected.keys() <= actual.keys()
            if how == "subset"
            else expected.keys() == actual.keys()
        )
        return keys and all(agrees(value, actual[key], how) for key, value in expected.items())
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(
            agrees(one, other, how) for one, other in zip(expected, actual, strict=True)
        )
    if {type(expected), type(actual)} <= {int, float}:  # true is not 1
        return expected == actual or _near(expected, actual, how)
    return type(expected) is type(actual) and bool(expected == actual)


def _near(expected: float, actual: float, how: Compare) -> bool:
    try:
        if math.isnan(expected):
            return math.isnan(actual)
        return how == "approx" and math.isclose(expected, actual, rel_tol=1e-6, abs_tol=1e-9)
    except OverflowError:
        return False
