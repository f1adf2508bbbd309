"""Describe a value as a caller sees it, in plain data that the host can compare.

A description is a text, a float, or [kind, items, fields]. It leaves out addresses, the order of
sets and plain dicts, and every name that starts with an underscore.
"""

from __future__ import annotations

import enum
import functools
import inspect
import io
import itertools
import math
import re
import sys
import zlib
from collections import abc, defaultdict
from typing import Any

CUT = "…"  # stands for a part that was left out, and equals anything
PARTS, DEPTH, ITEMS, CHARACTERS = 300, 7, 60, 3000
ADDRESS = re.compile(r" at 0x[0-9a-f]{6,}")
PLAIN = (type(None), bool, int, bytes, str)


class OutOfTime(BaseException):
    """The call and its description have taken too long."""


def is_own(thing: Any) -> bool:
    """Whether the project or its tests define this class or function."""
    module = sys.modules.get(getattr(thing, "__module__", None) or "")
    return str(getattr(module, "__file__", "")).startswith("/work/")


def public_name(kind: type) -> str:
    names = (one.__qualname__ for one in kind.__mro__)
    return next(name for name in names if not re.search(r"(^|\.)[_<]", name))


def attributes(value: Any) -> list[str] | None:
    """The public slots and properties of one of the project's objects. None for any other."""
    kind: Any = type(value)
    return class_attributes(kind)


@functools.cache
def class_attributes(kind: Any) -> list[str] | None:
    if not any(map(is_own, kind.__mro__)):
        return None
    found = (item for one in filter(is_own, kind.__mro__) for item in vars(one).items())
    return [name for name, one in found if name[0] != "_" and inspect.isdatadescriptor(one)]


def text(words: str) -> str:
    words = ADDRESS.sub("", words)
    if len(words) <= CHARACTERS:
        return words
    return f"{words[:CHARACTERS]}{CUT} (CRC {zlib.crc32(words.encode(errors='replace')):x})"


def describe(value: Any) -> Any:
    """An iterator is used up by this."""
    return Describer().describe(value)


class Describer:
    def __init__(self) -> None:
        self.room = PARTS
        self.above: list[int] = []

    def describe(self, value: Any) -> Any:
        if type(value) in PLAIN:
            return text(hex(value) if type(value) is int and abs(value) >> 9000 else repr(value))
        if type(value) is float:
            return value if math.isfinite(value) else repr(value)
        self.room -= 1
        if self.room < 0 or len(self.above) >= DEPTH or id(value) in self.above:
            return CUT
        self.above.append(id(value))
        try:
            return self.composite(value)
        except Exception as error:
            return f"<raising {public_name(type(error))}>"
        finally:
            self.above.pop()

    def composite(self, value: Any) -> Any:
        kind: Any = type(value)
        if isinstance(value, enum.Enum):
            return f"{public_name(kind)}.{value.name}"
        if isinstance(value, type):
            return f"<class {public_name(value)}>"
        if inspect.isroutine(value) or isinstance(value, functools.partial):
            return "<function>"
        if isinstance(value, (io.StringIO, io.BytesIO)) and not value.closed:
            return [public_name(kind), [self.describe(value.getvalue())], {}]
        if (names := attributes(value)) is not None:
            return self.own_object(value, names)
        if isinstance(value, abc.Iterator):
            return ["iterator", self.items(value), {}]
        if isinstance(value, (abc.Mapping, abc.Set, abc.MutableSequence, tuple, abc.MappingView)):
            return [public_name(kind), self.contents(value), {}]
        if kind.__module__ == "numpy":
            return [kind.__name__, [self.describe(value.tolist())], {}]
        if isinstance(value, (re.Pattern, BaseException)) or kind.__repr__ is object.__repr__:
            return f"<{public_name(kind)}>"  # their words may change while they do the same
        return text(repr(value))

    def own_object(self, value: Any, names: list[str]) -> Any:
        kind, fields = type(value), {}
        names = [*names, *getattr(value, "__dict__", ())]
        for name in sorted({name for name in names if name[0] != "_"}):
            try:
                fields[name] = self.describe(getattr(value, name))
            except Exception as error:
                fields[name] = f"<raising {public_name(type(error))}>"
        if is_own(kind.__str__) and not isinstance(value, BaseException):
            fields["__str__()"] = self.describe(str(value))
        for plain in (str, bytes, int, float):
            if isinstance(value, plain):
                return [public_name(kind), [text(plain.__repr__(value))], fields]
        is_filled = isinstance(value, (abc.Collection, abc.Iterator))
        return [public_name(kind), self.contents(value) if is_filled else [], fields]

    def contents(self, value: Any) -> list[Any]:
        is_unordered = type(value) in (dict, defaultdict) or isinstance(value, (set, frozenset))
        if not isinstance(value, abc.Mapping):
            return self.items(sorted(value, key=sort_key) if is_unordered else value)
        pairs = list(itertools.islice(value.items(), 10_000))
        if is_unordered:
            pairs.sort(key=lambda pair: sort_key(pair[0]))
        found = [["pair", [self.describe(k), self.describe(v)], {}] for k, v in pairs[:ITEMS]]
        return found + [f"<{len(pairs) - ITEMS} more>"] * (len(pairs) > ITEMS)

    def items(self, values: Any) -> list[Any]:
        found = []
        try:
            rest = iter(values)
            for one in itertools.islice(rest, ITEMS):
                found.append(self.describe(one))
            if more := list(itertools.islice(rest, 10_000)):
                plain = repr([one for one in more if type(one) in PLAIN])
                found.append(f"<{len(more)} more, CRC {zlib.crc32(plain.encode()):x}>")
        except Exception as error:
            found.append(f"<raising {public_name(type(error))}>")
        return found


def sort_key(value: Any) -> str:
    return repr(describe(value))
