"""Guess which function a cases file is about, and which of its columns is what."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from corpus.behaviour.source import FunctionNode
from corpus.casefiles.columns import LABELS
from corpus.casefiles.grid import grids_in, is_table
from corpus.casefiles.json_rows import json_rows
from corpus.casefiles.signature import Signature, parse
from corpus.errors import CorpusError, naming_lines_of
from corpus.project.layout import module_of, source_files
from corpus.text import fold
from quarantine.snapshot import Snapshot

ANSWER = re.compile(r"expect|output|stdout|result|answer|want|correct|should")
_REMARK = re.compile(r"^(notes?|comments?|remarks?|why|raises|exit(code)?|no\.?|nr\.?|#|row|)$")
_NO_VALUE = ("invalid", "error", "fail", "fails", "rejected", "bad", "n/a", "-", "unparseable")


@dataclass(frozen=True)
class Outline:
    """The top of a cases file."""

    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    sheet: str | None = None  # if the workbook has several

    @property
    def data_columns(self) -> list[str]:
        return [n for n in self.header if fold(n) not in LABELS and not _REMARK.match(fold(n))]


@dataclass(frozen=True)
class Function:
    entry: str
    path: str
    node: FunctionNode
    signature: Signature


def outline_of(data: bytes, name: str) -> Outline:
    """Raises CorpusError."""
    with naming_lines_of(name):
        if not is_table(data, name):
            records = [record for _, record in islice(json_rows(data, name), 50)]
            header = list(dict.fromkeys(key for record in records for key in record))
            return Outline(header, [[record.get(key) for key in header] for record in records])
        grids = grids_in(data, name)
        sheets = [grid for grid in grids if grid.sheet]
        for grid in sorted(sheets, key=lambda one: -len(one.head())) or grids[:1]:
            line, header = grid.likely_header()
            if sum(map(bool, header)) > 1:
                rows = [cells for at, cells in islice(grid.rows(), 5000) if at > line]
                sheet = grid.sheet if len(sheets) > 1 else None
                return Outline([title.strip() for title in header], rows, sheet)
    raise CorpusError(f"{name} has no header with two columns.", "It needs inputs and answers.")


def functions_for(outline: Outline, name: str, base: Snapshot) -> list[Function]:
    """Those that could take the file's cases, likeliest first."""
    functions = list(_functions(base))
    calls = {
        node.func.id
        for function in functions
        for node in ast.walk(function.node)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        if node.func.id != function.node.name
    }
    mentioned = _words(" ".join([name, *outline.header]))

    def likeness(function: Function) -> tuple[bool, int]:
        words = _words(" ".join([function.entry, *function.signature.names]))
        return function.node.name not in calls, len(words & mentioned)

    return sorted((f for f in functions if _fits(f, outline)), key=likeness, reverse=True)


def column_keys(outline: Outline, function: Function | None) -> dict[str, Any]:
    """The keys of [score] that map the columns. Those with the usual names need none."""
    keys: dict[str, Any] = {"sheet": outline.sheet} if outline.sheet else {}
    inputs, answers = _divide(outline, function)
    if not {"input", "args", "stdin"} & set(map(fold, inputs)) or (function and len(inputs) > 1):
        keys["args"] = inputs
    if list(map(fold, answers)) != ["expected"] and answers:
        keys["expected"] = answers if answers[1:] else answers[0]
    if function and answers and (markers := _markers(outline, answers[0], function)):
        keys["markers"] = markers
    return keys


def _divide(outline: Outline, function: Function | None) -> tuple[list[str], list[str]]:
    columns, signature = outline.data_columns, function.signature if function else Signature()
    named = {fold(column): column for column in columns}
    parameters = [named[fold(p)] for p in signature.names if fold(p) in named]
    fields = [named[f] for f in map(fold, signature.fields) if f in named]
    answers = [c for c in fields if c not in parameters]
    answers = answers or [c for c in columns if ANSWER.search(fold(c))][:1]
    rest = [column for column in columns if column not in answers]
    if not answers:
        count = max(1, signature.required, len(parameters)) if function else len(rest) - 1
        inputs = parameters if len(parameters) >= count else rest[:count]
        return inputs, [column for column in rest if column not in inputs]
    if standard := [named[name] for name in ("input", "args", "stdin") if name in named]:
        return standard[:1], answers
    if not function or len(parameters) >= max(1, signature.required):
        return parameters or rest, answers
    return rest[: max(1, signature.required)], answers


def _fits(function: Function, outline: Outline) -> bool:
    inputs, _ = _divide(outline, function)
    count = len(inputs)
    if list(map(fold, inputs)) == ["args"]:
        with suppress(IndexError):
            first = outline.rows[0][list(outline.header).index(inputs[0])]
            count = len(first) if isinstance(first, list) else function.signature.required
    return function.signature.required <= count <= len(function.signature.names)


def _markers(outline: Outline, column: str, function: Function) -> dict[str, str]:
    """Words such as "invalid" among the answers: they stand for how the function refuses."""
    if "text" in function.signature.returns.get("", ()):
        return {}
    index = list(outline.header).index(column)
    texts = [str(row[index]).strip().lower() for row in outline.rows if index < len(row)]
    if sum(bool(re.search(r"\d", text)) for text in texts) < len(texts) / 2:
        return {}
    code = ast.unparse(function.node)
    raised = re.findall(r"raise (\w+)", code)
    meaning = raised[-1] if raised else "None" if "return None" in code else "ValueError"
    return {text: meaning for text in texts if text in _NO_VALUE}


def _functions(base: Snapshot) -> Iterator[Function]:
    for path in source_files(base):
        name = module_of(path)
        if not all(map(str.isidentifier, name.split("."))):
            continue
        module = parse(base, path)
        for node in module.body:
            if isinstance(node, FunctionNode) and not re.match("_|main$", node.name):
                yield Function(f"{name}:{node.name}", path, node, Signature.of(node, module))


def _words(text: str) -> set[str]:
    return {word.rstrip("s")[:5] for word in re.findall(r"[a-z]{3,}", text.lower())}
