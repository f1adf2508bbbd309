"""A changed file as far as it can be read without harm to the host."""

import ast
import codecs
import io
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quarantine.diff import FileDiff
from quarantine.snapshot import File

_LARGEST = 300_000  # bytes; a tree takes some hundred times the memory of its source
_ALL = 800_000
_BRACES = 5000  # Python parses an f-string in quadratic time
_PLAIN_ENCODINGS = ("utf-8", "utf-8-sig", "ascii", "iso8859-1", "cp1252")


@dataclass(frozen=True)
class ChangedFile:
    diff: FileDiff
    old: ast.Module | None = None  # None unless it is Python, and could be parsed
    new: ast.Module | None = None
    trouble: str | None = None  # why the new version is Python, and has no tree


class _Unparsed(Exception):
    pass


def sources(files: Sequence[FileDiff]) -> Iterator[ChangedFile]:
    """The smallest first, so that padding cannot push the others out."""
    room = _ALL
    for file in sorted(files, key=lambda file: file.size):
        if not (file.hunks and file.path.endswith((".py", ".pyi", ".pyw"))):
            yield ChangedFile(file)
        elif (room := room - file.size) < 0:
            yield ChangedFile(file, trouble="the change is too large to parse")
        else:
            yield _source(file)


def _source(file: FileDiff) -> ChangedFile:
    try:
        new = _parse(file.after)
    except _Unparsed as why:
        return ChangedFile(file, trouble=str(why))
    return ChangedFile(file, tree_of(file.before), new)


def nodes_of(root: ast.AST) -> list[ast.AST]:
    """As `ast.walk` gives them, in a third of its time, without the markers of load and store."""
    nodes = [root]
    for node in nodes:
        for name, value in vars(node).items():
            if type(value) is list:
                nodes += [item for item in value if isinstance(item, ast.AST)]
            elif isinstance(value, ast.AST) and name != "ctx":
                nodes.append(value)
    return nodes


def tree_of(file: File | None) -> ast.Module | None:
    try:
        return _parse(file)
    except _Unparsed:
        return None


def _parse(file: File | None) -> ast.Module:
    data = file.data if file else b""
    if len(data) > _LARGEST or data.count(b"{") > _BRACES:
        raise _Unparsed("it is too large to parse")
    try:
        lines = io.BytesIO(data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
        encoding = codecs.lookup(tokenize.detect_encoding(lines.readline)[0]).name
        if encoding not in _PLAIN_ENCODINGS:  # in UTF-7, what looks like a comment can be code
            raise _Unparsed(f"Python reads it as {encoding}, which may not be what you see here")
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(data.decode(encoding))
    except (SyntaxError, ValueError, LookupError, RecursionError, MemoryError):
        raise _Unparsed("it could not be parsed") from None
