"""The functions that a Python file defines. The file is parsed, never run."""

import ast
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from corpus.checks.shared.changed_file import nodes_of, tree_of
from corpus.project.layout import module_of
from quarantine.snapshot import File

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


class Parameter(NamedTuple):
    name: str
    default: ast.expr | None
    hint: ast.expr | None
    place: int | None  # None if it can only be given by its name


@dataclass(frozen=True, eq=False)
class Function:
    """A function or method, with all that is nested in it."""

    path: str
    name: str  # "Cache.get"
    node: FunctionNode
    text: bytes

    def is_same(self, other: "Function") -> bool:
        return self.text == other.text or self.fingerprint == other.fingerprint

    @property
    def lines(self) -> range:
        first = min(one.lineno for one in (self.node, *self.node.decorator_list))
        return range(first, (self.node.end_lineno or first) + 1)

    @cached_property
    def fingerprint(self) -> str:
        """The same if only its layout, comments and docstring differ."""
        parts = (self.node.args, *self.node.decorator_list, *code_of(self.node.body))
        return "".join(map(ast.dump, parts))

    @cached_property
    def parameters(self) -> list[Parameter]:
        """Without `self`, `*args` and `**kwargs`."""
        args = self.node.args
        by_place = [*args.posonlyargs, *args.args]
        defaults = [*[None] * (len(by_place) - len(args.defaults)), *args.defaults]
        skipped = "." in self.name and not self.is_decorated("staticmethod")
        pairs = list(zip(by_place, defaults, strict=True))[skipped:]
        named = zip(args.kwonlyargs, args.kw_defaults, strict=True)
        return [
            *(Parameter(a.arg, default, a.annotation, n) for n, (a, default) in enumerate(pairs)),
            *(Parameter(a.arg, default, a.annotation, None) for a, default in named),
        ]

    def is_decorated(self, name: str) -> bool:
        return any(ast.unparse(one).endswith(name) for one in self.node.decorator_list)


@dataclass(frozen=True)
class Module:
    path: str
    functions: list[Function]
    settings: list[ast.stmt]  # the other statements, of the module and of its classes
    exported: set[str] | None  # by `__all__`

    def at(self, line: int) -> Function | None:
        return next((one for one in self.functions if line in one.lines), None)

    def is_public(self, function: Function) -> bool:
        if re.search(r"(^|\.)_(?!_\w+__$)", f"{module_of(self.path)}.{function.name}"):
            return False
        return self.exported is None or function.name.partition(".")[0] in self.exported


@lru_cache(maxsize=256)
def read_module(path: str, file: File | None) -> Module:
    """Empty if the file is missing, or cannot be parsed."""
    tree = tree_of(file)
    parts = list(_parts(tree.body if tree else [], path, file.data.splitlines() if file else []))
    settings = [one for one in parts if isinstance(one, ast.stmt)]
    lists = [one for one in settings if "__all__" in defined_by(one)]
    texts = {n.value for one in lists for n in nodes_of(one) if isinstance(n, ast.Constant)}
    exported = {text for text in texts if isinstance(text, str)} if lists else None
    return Module(path, [one for one in parts if isinstance(one, Function)], settings, exported)


def code_of(body: list[ast.stmt]) -> list[ast.stmt]:
    """Without docstrings."""
    return [s for s in body if not (isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant))]


def names_in(node: ast.AST) -> set[str]:
    """Of the variables and attributes that it mentions."""
    named = (n for n in nodes_of(node) if isinstance(n, ast.Name | ast.Attribute))
    return {one.id if isinstance(one, ast.Name) else one.attr for one in named}


def defined_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.Import(names) | ast.ImportFrom(names=names):
            return {(one.asname or one.name).partition(".")[0] for one in names}
        case ast.Assign(targets):
            return {name for target in targets for name in names_in(target)}
        case ast.AnnAssign(target) | ast.AugAssign(target):
            return names_in(target)
        case ast.ClassDef(name):
            return {name}
    return names_in(statement)


def _parts(
    body: list[ast.stmt], path: str, lines: list[bytes], prefix: str = ""
) -> Iterator[Function | ast.stmt]:
    for node in code_of(body):
        if isinstance(node, FunctionNode):
            first = min(one.lineno for one in (node, *node.decorator_list))
            yield Function(
                path, prefix + node.name, node, b"\n".join(lines[first - 1 : node.end_lineno])
            )
        elif isinstance(node, ast.ClassDef):
            head = copy(node)
            head.body = []
            yield head
            yield from _parts(node.body, path, lines, f"{prefix}{node.name}.")
        elif isinstance(node, ast.If | ast.Try):
            handled = [s for handler in getattr(node, "handlers", ()) for s in handler.body]
            yield from _parts([*node.body, *handled, *node.orelse], path, lines, prefix)
        else:
            yield node
