"""Inputs that differ from a case's by one small step."""

import random
import string
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice, zip_longest
from typing import Any

from corpus.casefiles.values import canonical

_NEXT = {
    one: alphabet[(place + 1) % len(alphabet)]
    for alphabet in (string.digits, string.ascii_lowercase, string.ascii_uppercase)
    for place, one in enumerate(alphabet)
}
_PLACES = 24


def neighbours(args: list[Any], most: int) -> list[list[Any]]:
    """Always the same ones, and as many arguments in each."""
    return list({canonical(near): near for near in islice(_one_changed(args), most)}.values())


def _one_changed(items: list[Any]) -> Iterator[list[Any]]:
    """The places take turns, so that a long one does not crowd the others out."""
    places = _places(len(items))
    for turn in zip_longest(*(_near(items[place]) for place in places)):
        for place, near in zip(places, turn, strict=True):
            if near is not None and near != items[place]:
                yield [*items[:place], near, *items[place + 1 :]]


def _near(value: Any) -> Iterator[Any]:
    match value:
        case bool():
            yield not value
        case int() | float():
            yield from (value + step for step in (1, -1, 10, 100, 400, 1000))
            yield from (-value, value * 2, value * 10)
        case Decimal() if value.is_finite():
            yield from (value + 1, value - 1, -value, value * 2, value * 10)
        case date() if 5 < value.year < 9990:
            yield from (value + timedelta(days) for days in (1, -1, 7, 31, 365, 1461))
        case str() if value:  # a program may never read its empty input, and may trim the rest
            yield from (text for text in _texts_near(value) if text.strip() != value.strip())
        case list():
            yield from (value[1:], value[:-1], value[::-1], value * 2)
            yield from _one_changed(value)
        case dict():
            changed = _one_changed(list(value.values()))
            yield from (dict(zip(value, near, strict=True)) for near in changed)


def _texts_near(text: str) -> Iterator[str]:
    yield from (text.swapcase(), text * 2, f"1{text}", text[1:])
    for n in _places(len(text)):
        yield text[:n] + _NEXT.get(text[n], text[n] * 2) + text[n + 1 :]
    for n in _places(len(text)):
        if text[n] in string.digits:  # the next leap year, or the same parity
            yield f"{text[:n]}{(int(text[n]) + 4) % 10}{text[n + 1 :]}"


def _places(length: int) -> list[int]:
    return random.Random(length).sample(range(length), min(length, _PLACES))
