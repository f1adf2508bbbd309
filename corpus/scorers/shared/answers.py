"""Whether a model's reply is the expected label, number or JSON value, as a person reads it."""

import json
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any

from corpus.casefiles.amounts import bare_amount
from corpus.casefiles.cells import Cell, Column
from corpus.casefiles.compare import agrees
from corpus.casefiles.values import Record
from corpus.errors import BadLine
from corpus.scorers.shared.template import as_text
from corpus.target import Compare
from corpus.text import fold

_FENCED = re.compile(r"(?s)```[\w-]*[ \t]*\n(.*?)```")
_ANNOUNCED = re.compile(
    r"(?is)(?:.*\n)?[ *_#]*(?:the )?(?:final )?(?:answer|label|category|class|result|output)"
    r"[*_]*(?: is:?|:)[*_]*\s*([^\n]+)"
)
_AROUND = " \"'`*_\u201c\u201d\u2018\u2019"
_NUMBER = re.compile(r"(?<![\w.])[-\u2212]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?")
_STARTS_TRIED = 50


def is_right(expected: Any, reply: str, how: Compare, labels: Collection[str] = ()) -> bool:
    """Under `subset` the answer may stand among other words, but not beside another of `labels`."""
    if isinstance(expected, dict | list | Record):
        return _holds(expected, _json_in(reply, anywhere=how == "subset"), how)
    wanted = as_text(expected)
    if any(_is_same(wanted, given, how) for given in (reply, answer_in(reply))):
        return True
    if how != "subset":
        return False
    if _number(wanted) is not None:
        return any(_is_same(wanted, last, how) for last in _NUMBER.findall(reply)[-1:])
    words = sorted({plain(wanted), *labels} - {""}, key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})(?!\w)"
    return set(re.findall(pattern, plain(reply))) == {plain(wanted)}


def answer_in(reply: str) -> str:
    """What is in its code fence, or follows "Answer:" on its last line; else all of it."""
    found = _FENCED.fullmatch(reply := reply.strip()) or _ANNOUNCED.fullmatch(reply)
    return found[1] if found else reply


def plain(text: str) -> str:
    """Without letter case, the marks around it, or a full stop. A bare mark stays."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text.lstrip(_AROUND).rstrip(f"{_AROUND}.!\u3002") or text


def _is_same(wanted: str, given: str, how: Compare) -> bool:
    ours, theirs = _number(wanted), _number(given)
    return plain(wanted) == plain(given) or (ours is not None and agrees(ours, theirs, how))


def _number(text: str) -> Decimal | None:
    """007 is a code, and no number."""
    text = text.strip().lstrip(_AROUND).rstrip(f"{_AROUND}.!")
    with suppress(ValueError, ArithmeticError, BadLine):
        if not re.match(r"0\d", text):
            number: Decimal = Cell(bare_amount(text) or text, 0, Column("", ".")).read("decimal")
            return number
    return None


def _json_in(reply: str, *, anywhere: bool) -> Any:
    """None if there is none."""
    text = answer_in(reply).strip()
    starts = (found.start() for found in re.finditer(r"[\[{]", text) if anywhere)
    for start in (0, *islice(starts, _STARTS_TRIED)):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(text, start)
            if isinstance(value, dict | list) and (anywhere or end == len(text)):
                return value
    return None


def _holds(expected: Any, given: Any, how: Compare) -> bool:
    if isinstance(expected, Record):  # columns, so other fields are not compared
        if not isinstance(given, dict):
            return False
        fields = {fold(key): value for key, value in given.items()}
        return all(_holds(one, fields.get(fold(key)), how) for key, one in expected.fields.items())
    if isinstance(expected, dict) and isinstance(given, dict):
        has_keys = (
            expected.keys() <= given.keys() if how == "subset" else expected.keys() == given.keys()
        )
        return has_keys and all(_holds(one, given[key], how) for key, one in expected.items())
    if isinstance(expected, list) and isinstance(given, list):
        pairs = zip(expected, given, strict=False)
        return len(expected) == len(given) and all(_holds(*pair, how) for pair in pairs)
    if isinstance(expected, str):  # a cell has no type
        return _is_same(expected, "" if given is None else as_text(given), how)
    return agrees(expected, given, how)
