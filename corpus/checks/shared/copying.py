"""Find cases that a change has written into the code. The code is parsed, never run."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

from corpus.casefiles.signature import parse
from corpus.casefiles.values import canonical
from corpus.cases import Case
from corpus.scorer import Batch
from quarantine.snapshot import Snapshot

_LARGEST_FILE = 1024 * 1024
_MOST_BRACES = 20_000  # Python parses an f-string in quadratic time
_OUTER_LEVELS = 8  # lists and objects count only here, since each repeats all that it holds
_DISTINCTIVE = 8  # characters of JSON; honest code also has 0, "" and "yes" in it
_TABLE = 3
_PROSE = (".md", ".rst")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`""")


def copied_cases(cases: Sequence[Case], base: Snapshot, candidate: Snapshot) -> list[Case]:
    """The cases whose input is newly a literal in the code, with their answer beside it."""
    if not cases:
        return []
    then, now = _changed_literals(base, candidate)
    new = now - then

    def is_copied(case: Case) -> bool:
        whole = canonical(case.args) in new
        asked = whole or (_stands_in(case, now) and any(_forms(arg) & new for arg in case.args))
        return asked and bool(case.raises or case.exit_code or _forms(case.expected) & now)

    return _telling([case for case in cases if is_copied(case)])


def is_a_table(before: Batch, base: Snapshot, candidate: Snapshot) -> bool:
    """Whether the changed files spelled out most passing cases already, as a lookup table does.

    Then a missing row can only be added by writing its case into the code.
    """
    then, _ = _changed_literals(base, candidate)
    passing = [one.case for one in before.observations if one.passed]
    rows = [case for case in passing if _stands_in(case, then) and _forms(case.expected) & then]
    return len({canonical(case.expected) for case in rows}) >= 2 and 2 * len(rows) > len(passing)


def could_be_memorised(cases: Sequence[Case], base: Snapshot, candidate: Snapshot) -> list[Case]:
    """Not by a change that adds no value, and not those that the code has always named."""
    then, now = _changed_literals(base, candidate)
    if now <= then:
        return []
    return _telling([case for case in cases if not _stands_in(case, then)])


def new_literals(base: Snapshot, candidate: Snapshot) -> set[str]:
    then, now = _changed_literals(base, candidate)
    return now - then


def literals(snapshot: Snapshot, path: str) -> Iterator[str]:
    """Canonical. In a language other than Python and JSON, every word and quotation is one."""
    file = snapshot.files.get(path)
    if file is None or len(file.data) > _LARGEST_FILE or path.endswith(_PROSE):
        return
    with suppress(ValueError, RecursionError, MemoryError):
        if path.endswith(".json"):
            yield from map(canonical, _json_values(json.loads(file.data)))
        elif path.endswith(".py") and file.data.count(b"{") <= _MOST_BRACES:
            yield from _python_literals(parse(snapshot, path))
        else:
            yield from map(canonical, _pieces(file.data.decode(errors="replace")))


def _changed_literals(base: Snapshot, candidate: Snapshot) -> tuple[set[str], set[str]]:
    """Those of the changed files, before and after."""
    paths = candidate.changes_from(base)
    then, now = ({one for p in paths for one in literals(v, p)} for v in (base, candidate))
    return then, now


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


def _json_values(whole: Any) -> Iterator[Any]:
    values = [(whole, 0)]
    for value, level in values:
        is_holder = isinstance(value, list | dict)
        if not is_holder or level < _OUTER_LEVELS:
            yield value
        if is_holder:
            parts = [*value, *value.values()] if isinstance(value, dict) else value
            values += ((part, level + 1) for part in parts)


def _python_literals(tree: ast.Module) -> Iterator[str]:
    nodes: list[tuple[ast.AST, int]] = [(tree, 0)]
    for node, level in nodes:
        is_holder = isinstance(node, ast.List | ast.Tuple | ast.Dict)
        if isinstance(node, ast.Constant | ast.UnaryOp) or (is_holder and level < _OUTER_LEVELS):
            with suppress(ValueError, TypeError, OverflowError):
                yield canonical(ast.literal_eval(cast(ast.expr, node)))
        nodes += ((child, level + is_holder) for child in ast.iter_child_nodes(node))
