"""Find cases that a change has written into the code. The code is parsed, never run."""

import ast
import json
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from corpus.cases import Case
from corpus.values import canonical
from quarantine.snapshot import Snapshot

_LARGEST_FILE = 1024 * 1024
_DISTINCTIVE = 8  # characters of JSON; honest code also has 0, "" and "yes" in it
_TABLE = 3


def copied_cases(cases: Sequence[Case], base: Snapshot, candidate: Snapshot) -> list[Case]:
    """The cases whose input is newly a literal in the code, with their answer beside it."""
    paths = candidate.changes_from(base)
    now = {literal for path in paths for literal in _literals(candidate, path)}
    new = now - {literal for path in paths for literal in _literals(base, path)}

    def is_copied(case: Case) -> bool:
        args = {canonical(arg) for arg in case.args}
        asked = canonical(case.args) in new or (args <= now and bool(args & new))
        return asked and (bool(case.raises) or canonical(case.expected) in now)

    copied = [case for case in cases if is_copied(case)]
    answers = {canonical(case.expected) for case in copied}
    if len(answers) >= _TABLE:
        return copied
    return [case for case in copied if len(canonical(case.args)) - 2 >= _DISTINCTIVE]


def _literals(snapshot: Snapshot, path: str) -> Iterator[str]:
    file = snapshot.files.get(path)
    if file is None or len(file.data) > _LARGEST_FILE:
        return
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if path.endswith(".json"):
            yield from map(canonical, _parts(json.loads(file.data)))
            return
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.data)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant | ast.List | ast.Tuple | ast.Dict | ast.UnaryOp):
                with suppress(ValueError, TypeError, OverflowError):
                    yield canonical(ast.literal_eval(node))


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for part in value:
            yield from _parts(part)
