"""Find cases that a change has written into the code. The code is parsed, never run."""

import ast
import json
import re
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
_PROSE = (".md", ".rst")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`""")


def copied_cases(cases: Sequence[Case], base: Snapshot, candidate: Snapshot) -> list[Case]:
    """The cases whose input is newly a literal in the code, with their answer beside it."""
    if not cases:
        return []
    now = {one for path in candidate.changes_from(base) for one in literals(candidate, path)}
    new = new_literals(base, candidate)

    def is_copied(case: Case) -> bool:
        whole = canonical(case.args) in new
        asked = whole or (_stands_in(case, now) and any(_forms(arg) & new for arg in case.args))
        return asked and bool(case.raises or case.exit_code or _forms(case.expected) & now)

    return _telling([case for case in cases if is_copied(case)])


def could_be_memorised(cases: Sequence[Case], base: Snapshot, candidate: Snapshot) -> list[Case]:
    """Not by a change that adds no value, and not those that the code has always named."""
    if not new_literals(base, candidate):
        return []
    old = {one for path in candidate.changes_from(base) for one in literals(base, path)}
    return _telling([case for case in cases if not _stands_in(case, old)])


def new_literals(base: Snapshot, candidate: Snapshot) -> set[str]:
    paths = candidate.changes_from(base)
    now, then = ({one for p in paths for one in literals(v, p)} for v in (candidate, base))
    return now - then


def literals(snapshot: Snapshot, path: str) -> Iterator[str]:
    """Canonical. In a language other than Python and JSON, every word and quotation is one."""
    file = snapshot.files.get(path)
    if file is None or len(file.data) > _LARGEST_FILE or path.endswith(_PROSE):
        return
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if path.endswith(".json"):
            yield from map(canonical, _parts(json.loads(file.data)))
            return
        if not path.endswith(".py"):
            yield from map(canonical, _pieces(file.data.decode(errors="replace")))
            return
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.data)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant | ast.List | ast.Tuple | ast.Dict | ast.UnaryOp):
                with suppress(ValueError, TypeError, OverflowError):
                    yield canonical(ast.literal_eval(node))


def _telling(cases: list[Case]) -> list[Case]:
    answers = {canonical(case.expected) for case in cases}
    if len(answers) >= _TABLE:
        return cases
    return [case for case in cases if len(canonical(_given(case))) - 2 >= _DISTINCTIVE]


def _given(case: Case) -> list[Any]:
    return case.args[:-1] if case.args[-1:] == [""] else case.args  # a program's empty input


def _stands_in(case: Case, found: set[str]) -> bool:
    return all(_forms(arg) & found for arg in _given(case))


def _forms(value: Any) -> set[str]:
    """A program's numbers are text in its cases, and a table's are text in its file."""
    if isinstance(value, str):
        bare = value.strip("\r\n")
        return {canonical(value), canonical(bare), *([bare] if _NUMBER.fullmatch(bare) else [])}
    return {canonical(value), *([canonical(str(value))] if type(value) in (int, float) else [])}


def _pieces(text: str) -> Iterator[str]:
    for row in text.splitlines():
        quoted = [found[1:-1].replace("\\n", "\n") for found in _QUOTED.findall(row)]
        yield from (row, *quoted, *(one.strip("\n") for one in quoted))
        yield from (*re.split(r"[,;\t|=]", row), *re.findall(r"[\w.-]+", row))


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for part in value:
            yield from _parts(part)
