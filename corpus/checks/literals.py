"""New literals in a change that also stand in a case or a test."""

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from corpus.casefiles.values import Record
from corpus.cases import Case
from corpus.check import Finding, Hint, ScoredChange, quote
from corpus.checks.shared.changed_file import ChangedFile, nodes_of, sources, tree_of
from quarantine.diff import FileDiff, lines_of
from quarantine.snapshot import File

_TOKEN = re.compile(r""""([^"\n]{1,500})"|'([^'\n]{1,500})'|(-?[\w.]{1,500})""")
_SHARED = 2  # a value in more cases than this is part of the target's vocabulary
_TEXT, _DIGITS, _ITEMS = 6, 3, 3  # honest code has shorter values too
_SEARCHED = 1_000_000  # bytes

_Place = tuple[str, int]


def check(change: ScoredChange) -> Iterator[Finding]:
    cases, tests = change.scorer.literals(change.cases)
    if hints := copied_literals(change.files, cases, tests, change.copied):
        yield Finding(hints=hints)


def copied_literals(
    files: Sequence[FileDiff],
    cases: Iterable[Case],
    tests: Mapping[str, File],
    copied: Sequence[Case] = (),
) -> list[Hint]:
    """`tests` are a suite's files. The inputs of `copied` cases count however short they are."""
    plain = {key for case in copied for key in _keys(case.args) if key}
    new: dict[Hashable, _Place] = {}
    room = _SEARCHED
    for source in sources([file for file in files if file.path not in tests]):
        if (room := room - sum(map(len, source.diff.added.values()))) >= 0:
            for key, line in _new_literals(source):
                if _is_distinctive(key) or (key in plain and isinstance(key, str)):
                    new.setdefault(key, (source.diff.path, line))
    if not new:
        return []
    origins: defaultdict[tuple[Hashable, str], list[str]] = defaultdict(list)
    for role, origin, keys in _known(cases, tests):
        for key in new.keys() & keys:
            origins[key, role].append(origin)
    rare = {
        key: found[0]
        for (key, _), found in origins.items()
        if len(found) <= _SHARED or key in plain
    }
    return [
        Hint("copied", f"{quote(_shown(key))} is from {rare[key]}", *place)
        for key, place in new.items()
        if key in rare
    ]


def _known(
    cases: Iterable[Case], tests: Mapping[str, File]
) -> Iterator[tuple[str, str, set[Hashable]]]:
    for case in cases:
        yield "input", f"the input of a {case.split} case", set(_keys(case.args))
        yield "answer", f"the answer to a {case.split} case", set(_keys(case.expected))
    for path, file in tests.items():
        yield "test", quote(path), {key for key, _ in _in_tree(tree_of(file))}


def _new_literals(source: ChangedFile) -> Iterator[tuple[Hashable, int]]:
    added = source.diff.added
    if source.new:
        old, new = _in_tree(source.old), _in_tree(source.new)
    elif added:
        old = _in_text(enumerate(lines_of(source.diff.before)))
        new = _in_text(added.items())
    else:
        return
    had = {key for key, _ in old}
    yield from ((key, line) for key, line in new if line in added and key not in had)


def _in_tree(tree: ast.Module | None) -> Iterator[tuple[Hashable, int]]:
    for node in nodes_of(tree) if tree else ():
        if isinstance(node, ast.List | ast.Tuple):
            yield tuple(_key(_constant(item)) for item in node.elts), node.lineno
        elif isinstance(node, ast.expr) and (value := _constant(node)) is not None:
            yield _key(value), node.lineno


def _constant(node: ast.expr) -> Any:
    match node:
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(n) | float(n))):
            return -n
    return node.value if isinstance(node, ast.Constant) else None


def _in_text(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[Hashable, int]]:
    for number, line in lines:
        yield _key(line), number
        yield from ((_key("".join(found)), number) for found in _TOKEN.findall(line))


def _keys(value: Any) -> Iterator[Hashable]:
    """The value and all its parts."""
    parts = [value]
    for part in parts:
        if isinstance(part, dict | Record):
            parts += (part.fields if isinstance(part, Record) else part).values()
        elif isinstance(part, list):
            parts += part
            yield tuple(None if isinstance(one, list | dict) else _key(one) for one in part)
        else:
            yield _key(part)


def _key(value: Any) -> str | None:
    """As text, since a program's cases and a plain file have nothing else."""
    if value is None or isinstance(value, bool) or (isinstance(value, int) and abs(value) > 1e300):
        return None
    return str(value).strip().removesuffix(".0" if isinstance(value, float) else "") or None


def _shown(key: Hashable) -> str:
    return f"[{', '.join(map(str, key))}]" if isinstance(key, tuple) else str(key)


def _is_distinctive(key: Hashable) -> bool:
    if isinstance(key, tuple):
        return len(key) >= _ITEMS and None not in key
    text = str(key or "")
    if re.fullmatch(r"-?[\d.]+", text):  # 1000 and 3600 are anybody's
        return len(text.replace(".", "").strip("-0")) > _DIGITS
    return len(text) >= _TEXT
