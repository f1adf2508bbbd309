"""How a call ended on one version, and where two such outcomes differ."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError

from corpus.behaviour.calls import Call, callee
from corpus.scorers.shared.harness import cut

RELATIVE, ABSOLUTE = 1e-9, 1e-12  # by so much, floats may differ
_CUT = "…"
_READABLE = 110  # characters
_BRACKETS = {"list": "[{}]", "tuple": "({})", "dict": "{{{}}}", "set": "{{{}}}"}
_PARTS = {
    "result": "{}",
    "output": "printing {}",
    "warnings": "warning {}",
    "arguments": "leaving its arguments as {}",
}


class Composite(NamedTuple):
    kind: str
    items: list["Composite | str | float"]
    fields: dict[str, "Composite | str | float"]


Described = Composite | str | float
"""inside/describe.py makes these."""

_STEPS = TypeAdapter(list[dict[str, Described]])


class Summary(BaseModel):
    errors: list[tuple[int, str, bool]] = []  # statement, exception, and whether it was explicit
    moves: frozenset[tuple[int, int, int]] = frozenset()
    seconds: float = 0
    lost: str = ""  # how it failed to end


@dataclass(frozen=True)
class Outcome:
    """It was written in a container, so it may be anything."""

    summary: Summary
    data: bytes

    @classmethod
    def read(cls, line: bytes) -> "Outcome":
        head, _, data = line.partition(b"\t")
        try:
            return cls(Summary.model_validate_json(head), data)
        except ValidationError:
            return cls(Summary(lost="giving an answer that cannot be read"), b"[]")

    @cached_property
    def steps(self) -> list[dict[str, Described]]:
        """Those of the statements, and then the variables."""
        try:
            return _STEPS.validate_json(self.data)
        except ValidationError:
            return []


class Level(NamedTuple):
    way: str  # from the level above: "[2]" or ".name"
    before: Described
    after: Described


class Difference(NamedTuple):
    statement: int  # after the last one come the variables
    place: tuple[str, ...]  # the callee, the part, and the way down without its numbers
    levels: list[Level]  # from the whole part down to what differs

    def words(self) -> tuple[str, str]:
        """Of the largest level that is short enough to read."""
        way, part = "", self.place[1]
        for level in self.levels:
            way += level.way
            before, after = text_of(level.before), text_of(level.after)
            if max(len(before), len(after)) <= _READABLE:
                break
        unequal = (n for n, pair in enumerate(zip_longest(before, after)) if pair[0] != pair[1])
        is_long = max(len(before), len(after)) > _READABLE
        start = max(0, next(unequal, 0) - _READABLE // 3) if is_long else 0
        form = _PARTS.get(part, f"leaving {part} as {{}}")
        where = f" at {cut(way, _READABLE)}" if way else ""
        old, new = (
            form.format(_CUT * bool(start) + cut(text[start:], _READABLE) + where).replace(
                "\0", "\\x00"
            )
            for text in (before, after)
        )
        return old, new


def differences(call: Call, before: Outcome, after: Outcome, steps: int) -> Iterator[Difference]:
    """In the first `steps`, where the variables count as one more after the last statement."""
    if before.data == after.data:
        return
    if len(after.steps) != len(before.steps):
        if steps > len(call) and before.steps:
            last = before.steps[-2:][0].get("result", "returning")
            level = Level("", last, after.summary.lost or "giving an answer that cannot be read")
            yield Difference(len(call) - 1, (callee(call[-1]), "result"), [level])
        return
    for number, (old, new) in enumerate(zip(before.steps[:steps], after.steps, strict=False)):
        name = callee(call[number]) if number < len(call) else ""
        for part in old | new:
            absent = "returning" if part == "result" else "nothing"
            whole = Level("", old.get(part, absent), new.get(part, absent))
            for way, levels in _unequal(whole):
                yield Difference(number, (name, part, *way), levels)


def _unequal(level: Level) -> Iterator[tuple[tuple[str, ...], list[Level]]]:
    _, old, new = level
    if old == new or _CUT in (old, new):
        return
    if isinstance(old, float) and isinstance(new, float):
        if not math.isclose(old, new, rel_tol=RELATIVE, abs_tol=ABSOLUTE):
            yield (), [level]
        return
    if not (isinstance(old, Composite) and isinstance(new, Composite)) or old.kind != new.kind:
        yield (), [level]
        return
    # An attribute that only one version has is taken for a detail of its making.
    parts = [Level(f".{k}", one, new.fields[k]) for k, one in old.fields.items() if k in new.fields]
    if len(old.items) != len(new.items):
        yield ("items",), [level]
    elif old.items != new.items and sorted(map(repr, old.items)) == sorted(map(repr, new.items)):
        yield ("order",), [level]
    else:
        parts += map(_item, range(len(old.items)), old.items, new.items)
    for part in parts:
        for way, levels in _unequal(part):
            yield (part.way if part.way[0] == "." else "items", *way), [level, *levels]


def _item(number: int, old: Described, new: Described) -> Level:
    match old, new:
        case Composite("pair", [key, value]), Composite("pair", [same, other]) if key == same:
            return Level(f"[{text_of(key)}]", value, other)
    return Level(f"[{number}]", old, new)


def text_of(value: Described) -> str:
    """Much as `repr` would give it."""
    if not isinstance(value, Composite):
        return str(value)
    items = [text_of(item) for item in value.items]
    if value.kind == "pair":
        return ": ".join(items)
    inner = ", ".join([*items, *(f"{name}={text_of(one)}" for name, one in value.fields.items())])
    is_bracketed = value.kind in _BRACKETS and (inner or value.kind != "set")
    inner += "," * (value.kind == "tuple" and len(items) == 1)
    return _BRACKETS[value.kind].format(inner) if is_bracketed else f"{value.kind}({inner})"
