"""Write a value as the Python expression that makes it again, or one much like it.

The base is asked again for every call, so a cut list or a stand-in function still gives a true
comparison. An expression may use `MODULES`, `named("module:name")` and `thaw(label, pickle)`.
"""

from __future__ import annotations

import ast
import base64
import builtins
import collections
import dataclasses
import enum
import functools
import inspect
import io
import itertools
import linecache
import math
import pickle
import re
import sys
from typing import Any, Callable

from corpus.inside.describe import attributes, is_own

MODULES = "collections datetime decimal fractions io itertools math operator os pathlib re uuid"
ITEMS, CHARACTERS, DEPTH = 50, 3000, 8
STAND_IN = "lambda *args, **kwargs: args"
BY_TEXT = {"Decimal": "decimal.Decimal", "Fraction": "fractions.Fraction", "UUID": "uuid.UUID"}
SEQUENCES = {list: "[{}]", tuple: "({})", set: "set([{}])", frozenset: "frozenset([{}])"}


class Unwritable(Exception):
    pass


def write(value: Any, known: Callable[[Any], str | None], depth: int = 0) -> str:
    """`known` gives the expression for an object that has a name or came from an earlier call."""

    def each(values: Any) -> str:
        return ", ".join(write(one, known, depth + 1) for one in itertools.islice(values, ITEMS))

    def pairs(items: Any) -> str:
        kept = itertools.islice(items, ITEMS)
        return "{" + ", ".join(f"{each([key])}: {each([item])}" for key, item in kept) + "}"

    kind: Any = type(value)
    if kind in (str, bytes):
        return repr(value[:CHARACTERS])
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    if kind in (type(None), bool, int, float, complex, range, slice):
        return repr(value)
    if depth > DEPTH:
        raise Unwritable
    if kind in SEQUENCES:
        return SEQUENCES[kind].format(each(value) + "," * (kind is tuple and len(value) == 1))
    if kind is dict:
        return pairs(value.items())
    if name := known(value) or importable(value):
        return name
    if isinstance(value, enum.Enum):
        return f"{each([kind])}.{value.name}"
    if isinstance(value, tuple) and (fields := getattr(kind, "_fields", None)):
        maker = known(kind) or f"collections.namedtuple({kind.__name__!r}, {' '.join(fields)!r})"
        return f"{maker}({each(value)})"
    if dataclasses.is_dataclass(kind):
        given = [one.name for one in dataclasses.fields(kind) if one.init]
        maker = (
            known(kind) or f"named('dataclasses:make_dataclass')({type(value).__name__!r}, {given})"
        )
        return f"{maker}({', '.join(f'{n}={each([getattr(value, n)])}' for n in given)})"
    if inspect.isroutine(value):
        return as_lambda(value) or STAND_IN
    if kind is collections.defaultdict:
        return f"collections.defaultdict({each([value.default_factory])}, {pairs(value.items())})"
    if not is_own(getattr(kind, "__init__", None)):
        if isinstance(value, (dict, collections.UserDict)):
            return f"{each([kind])}({pairs(value.items())})"
        if isinstance(value, (list, set, collections.deque)):
            return f"{each([kind])}([{each(value)}])"
        if kind.__new__ is object.__new__ and kind.__init__ is object.__init__:
            return f"{each([kind])}()"
    if kind.__name__.endswith("_iterator"):
        _, (items, *_), *done = value.__reduce__()
        return f"iter([{each(itertools.islice(items, sum(filter(None, done)), None))}])"
    return standard_value(value) or frozen(value)


def standard_value(value: Any) -> str | None:
    for kind in type(value).__mro__:
        if kind.__module__ == "datetime" and kind.__name__ != "tzinfo":
            words = kind.__repr__(value)  # type: ignore[call-arg]
            return f"datetime.{kind.__name__}{words[words.index('(') :]}" if "(" in words else words
        if kind.__name__ in BY_TEXT:
            return f"{BY_TEXT[kind.__name__]}({str(value)!r})"
        if kind.__name__ == "PurePath":
            return f"pathlib.Path({str(value)!r})"
    if isinstance(value, re.Pattern):
        return f"re.compile({value.pattern!r}, {value.flags})"
    if type(value) in (io.StringIO, io.BytesIO):
        return f"io.{type(value).__name__}({value.getvalue()[:CHARACTERS]!r})"
    return None


def frozen(value: Any) -> str:
    """Never one of the project's own objects: a change may lay those out anew."""
    if attributes(value) is not None or len(data := pickle.dumps(value)) > CHARACTERS:
        raise Unwritable
    return f"thaw({type(value).__name__!r}, {base64.b64encode(data).decode()!r})"


def importable(value: Any) -> str | None:
    """A class or function from outside the project."""
    module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", "")
    if is_own(value) or getattr(sys.modules.get(module or ""), name, None) is not value:
        return None
    return name if module == "builtins" else f"named('{module}:{name}')"


def as_lambda(function: Any) -> str | None:
    """For a function of one expression that needs nothing from around it."""
    if not inspect.isfunction(function):
        return None
    code = function.__code__
    for node in functions_in(code.co_filename).get(code.co_firstlineno, ()):
        body = node.body if isinstance(node, ast.Lambda) else getattr(node.body[0], "value", None)
        is_short = isinstance(node, ast.Lambda) or isinstance(node.body[0], ast.Return)
        if not (body and is_short) or len(node.args.args) != code.co_argcount:
            continue
        used = {one.id for one in ast.walk(body) if isinstance(one, ast.Name)}
        if used <= {*code.co_varnames, *MODULES.split(), *vars(builtins)}:
            for one in ast.walk(node.args):
                if isinstance(one, ast.arg):
                    one.annotation = None
            return ast.unparse(ast.Lambda(node.args, body))
    return None


@functools.cache
def functions_in(path: str) -> dict[int, list[Any]]:
    found: dict[int, list[Any]] = {}
    if path.startswith("/work/"):
        for node in ast.walk(ast.parse("".join(linecache.getlines(path)))):
            if isinstance(node, (ast.Lambda, ast.FunctionDef)):
                found.setdefault(node.lineno, []).append(node)
    return found
