"""Arguments and results that JSON has no type for, and how they cross into a container and back.

On the wire such a value is {"$": kind, "value": ...}; `inside/function.py` has the other end.
"""

import json
from collections.abc import Iterator, Mapping, ValuesView
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal

Kind = Literal["text", "number", "float", "boolean", "decimal", "date", "datetime", "time", "json"]

Kinds = Mapping[str, frozenset[str]]
"""What a result is made of, by place in it: "" is the whole, ".year" a field, "[]" an item."""

DEEPEST = 300
_ITEMS_STUDIED = 20
_LISTS_BY_INDEX = 4  # each list within a list doubles the places of its items

_TYPES: dict[str, Any] = {"datetime": datetime, "date": date, "time": time, "decimal": Decimal}
_KINDS = {str: "text", bool: "boolean", int: "number", float: "number"} | {
    kind: name for name, kind in _TYPES.items()
}


@dataclass(frozen=True)
class Record:
    """A dataclass or named tuple. As an expected value it binds only the fields that it has."""

    name: str  # "" stands for any record or dict
    fields: Mapping[str, Any]
    is_tuple: bool = False

    def __repr__(self) -> str:
        if self.name in ("", "dict"):
            return repr(dict(self.fields))
        return f"{self.name}({', '.join(f'{k}={v!r}' for k, v in self.fields.items())})"


@dataclass(frozen=True)
class Printed:
    """An enum member, set, UUID, path, fraction or duration: its type and how it prints."""

    name: str
    text: str

    def __repr__(self) -> str:
        return f"<{self.name} {self.text}>"


def canonical(value: Any) -> str:
    return _CANONICAL.encode(value)


def is_too_deep(value: Any) -> bool:
    """For the recursion that types, sends and compares it."""
    level = [value]
    for _ in range(DEEPEST):
        holders = [one.values() if isinstance(one, dict) else one for one in level]
        level = [part for one in holders if isinstance(one, list | ValuesView) for part in one]
        if not level:
            return False
    return True


def to_wire(value: Any) -> Any:
    if isinstance(value, list):
        return [to_wire(item) for item in value]
    if isinstance(value, dict):
        fields = {key: to_wire(item) for key, item in value.items()}
        return {"$": "dict", "value": list(fields.items())} if "$" in fields else fields
    kind = kind_of(value)
    return {"$": kind, "value": str(value)} if kind in _TYPES else value


def from_wire(fields: dict[str, Any]) -> Any:
    """An `object_hook`. The input is untrusted: raises ValueError, TypeError or ArithmeticError."""
    match fields:
        case {"$": "dict", "value": list(pairs)}:
            return {str(key): item for key, item in pairs}
        case {"$": "record", "value": [str(name), list(pairs), bool(is_tuple)]}:
            return Record(name, {str(key): item for key, item in pairs}, is_tuple)
        case {"$": "printed", "value": [str(name), str(text)]}:
            return Printed(name, text)
        case {"$": "decimal", "value": str(text)}:
            return Decimal(text)
        case {"$": "date" | "datetime" | "time" as kind, "value": str(text)}:
            return _TYPES[kind].fromisoformat(text)
    return fields


def kind_of(value: Any) -> str:
    if kind := _KINDS.get(type(value)):
        return kind
    name = type(value).__name__
    return f"{name.lower()} {value.name}" if isinstance(value, Record | Printed) else name


def kinds_in(value: Any) -> Iterator[tuple[str, str]]:
    """The kind of each part of `value`, with its place. None tells nothing."""
    parts = [(value, "", 0)]  # each with its place, and the number of lists around it
    while parts:
        part, place, lists = parts.pop()
        if part is not None:
            yield place, kind_of(part)
        if isinstance(part, list):
            for index, item in enumerate(part[:_ITEMS_STUDIED]):
                parts.append((item, f"{place}[]", lists + 1))
                if lists < _LISTS_BY_INDEX:
                    parts.append((item, f"{place}[{index}]", lists + 1))
        elif isinstance(part, dict | Record):
            fields = part.fields if isinstance(part, Record) else part
            parts += ((item, f"{place}.{key}", lists) for key, item in fields.items())


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else float(value)
    return value.fields if isinstance(value, Record) else str(value)


_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=_plain)
