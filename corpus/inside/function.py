"""Call one function on each input, inside a container that holds no expected value.

Reads {"entry", "timeout", "inputs"} from stdin and prints one JSON line an input, in order:
["returned", value], ["raised", [type names], message] or ["failed", words].
If the code does not load, the last line is ["unloadable", words].
Values are written as `corpus/casefiles/values.py` describes.
"""

from __future__ import annotations

import datetime
import decimal
import enum
import functools
import importlib
import json
import os
import sys
from collections.abc import Awaitable
from typing import Any

from corpus.inside.worker import (
    LONGEST_LINE,
    PATHS,
    Lost,
    Report,
    Worker,
    enter_project,
    line,
    tell_host,
)

LOAD_SECONDS = 20
READY = b'["ready"]'
TYPES: dict[str, Any] = {
    "datetime": datetime.datetime,  # before date, which it derives from
    "date": datetime.date,
    "time": datetime.time,
    "decimal": decimal.Decimal,
}
PRINTED = ("UUID", "PurePath", "Fraction", "timedelta")


def from_wire(fields: dict[str, Any]) -> Any:
    kind = fields.get("$")
    if kind in TYPES:
        return getattr(TYPES[kind], "fromisoformat", TYPES[kind])(fields["value"])
    return dict(fields["value"]) if kind else fields


def to_wire(value: Any) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    name, is_tuple = type(value).__name__, isinstance(value, tuple)
    holders = ("_fields" if is_tuple else "__dataclass_fields__", "model_fields")
    if names := next(filter(None, (getattr(type(value), one, None) for one in holders)), None):
        pairs = [[key, to_wire(getattr(value, key, None))] for key in names]
        return {"$": "record", "value": [name, pairs, is_tuple]}
    if isinstance(value, (list, tuple)):
        return [to_wire(item) for item in value]
    if isinstance(value, dict):
        fields = {key: to_wire(item) for key, item in value.items()}
        return {"$": "dict", "value": list(fields.items())} if "$" in fields else fields
    if isinstance(value, (set, frozenset)):
        return {"$": "printed", "value": ["set", f"{{{', '.join(sorted(map(repr, value)))}}}"]}
    if isinstance(value, enum.Enum) or any(k.__name__ in PRINTED for k in type(value).__mro__):
        return {"$": "printed", "value": [name, str(value).removeprefix(f"{name}.")]}
    for kind, base in TYPES.items():
        if isinstance(value, base):
            return {"$": kind, "value": getattr(base, "isoformat", str)(value)}
    if type(value).__module__ == "numpy":
        return to_wire(value.tolist())
    raise TypeError


def describe(error: BaseException) -> str:
    try:
        return str(error)[:500]
    except Exception:
        return ""


@functools.cache
def event_loop() -> Any:
    """One for all calls, since the code may keep a lock or a queue that is bound to it."""
    return importlib.import_module("asyncio").new_event_loop()  # slow to import


def call(function: Any, args: list[object]) -> bytes:
    try:
        value = function(*args)
        if isinstance(value, Awaitable):
            value = event_loop().run_until_complete(value)
    except BaseException as error:
        return line("raised", [kind.__name__ for kind in type(error).__mro__], describe(error))
    try:
        result = line("returned", to_wire(value))
    except Exception:
        return line("failed", f"returned a {type(value).__name__} that JSON cannot hold")
    return result if len(result) <= LONGEST_LINE else line("failed", "returned more than 1 MB")


def work(entry: str, inputs: list[list[object]], report: Report) -> None:
    enter_project()
    module, _, name = entry.partition(":")
    top = module.partition(".")[0]
    if any(os.path.exists(f"{folder}/{top}{end}") for folder in PATHS for end in ("", ".py")):
        sys.modules.pop(top, None)  # the target's own signal.py, not the one that we imported
    try:
        function = functools.reduce(getattr, name.split("."), importlib.import_module(module))
        if not callable(function):
            raise TypeError(f"{name} is not a function")
    except BaseException as error:
        report(line("unloadable", f"{type(error).__name__}: {describe(error)}"))
        return
    report(READY)
    for args in inputs:
        report(call(function, args))


def main() -> None:
    order = json.load(sys.stdin, object_hook=from_wire)
    inputs, done = order["inputs"], 0
    while done < len(inputs):
        worker = Worker(functools.partial(work, order["entry"], inputs[done:]))
        try:
            greeting = worker.next_line(LOAD_SECONDS)
        except Lost as how:
            greeting = line("unloadable", str(how))
        if greeting != READY:
            tell_host(greeting)
            return
        try:
            while done < len(inputs):
                done += 1
                tell_host(worker.next_line(order["timeout"]))
        except Lost as how:
            tell_host(line("failed", str(how)))


if __name__ == "__main__":
    main()
