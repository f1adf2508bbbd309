"""Which functions and lines of a project's Python source a change touches."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from corpus.behaviour.source import (
    Function,
    Module,
    code_of,
    defined_by,
    names_in,
    read_module,
)
from corpus.checks.shared.changed_file import nodes_of
from corpus.project.layout import program_files
from quarantine.diff import diff
from quarantine.snapshot import Snapshot

_MOVED = 14  # so many, and none longer
_USERS = 30  # a name that more functions use points to none of them

Line = tuple[str, int]


@dataclass
class Side:
    """The base, or the candidate."""

    functions: list[Function] = field(default_factory=list)  # changed, or use a changed setting
    statements: dict[Line, Line] = field(
        default_factory=dict
    )  # of each line that counts: its first

    settings: list[ast.stmt] = field(default_factory=list)  # that only this side has

    def add(self, function: Function, lines: Collection[int]) -> None:
        """The statements of `function` that stand on `lines`, or else its first."""
        spans = list(_spans(function.node))
        touched = [span for span in spans if any(line in lines for line in span)]
        for span in touched or spans[:1]:
            self.statements |= {(function.path, line): (function.path, span[0]) for line in span}
        if function not in self.functions:
            self.functions.append(function)

    @cached_property
    def watched(self) -> dict[str, list[tuple[int, int]]]:
        ranges: dict[str, list[tuple[int, int]]] = {}
        for one in self.functions:
            ranges.setdefault(one.path, []).append((one.lines[0], one.lines[-1]))
        return ranges

    def reached(self, moves: Collection[tuple[int, int, int]]) -> set[Line]:
        """The changed statements among the moves that inside/calls.py traced."""
        paths = dict(enumerate(self.watched))
        lines = ((paths.get(file, ""), line) for file, _, line in moves)
        return {self.statements[line] for line in lines if line in self.statements}


class Changes:
    """A setting is a statement outside the functions. Its lines are those that use it."""

    def __init__(self, base: Snapshot, candidate: Snapshot) -> None:
        source = {*program_files(base), *program_files(candidate)}
        files = [file for file in diff(base, candidate) if file.path in source]
        self.paths = [file.path for file in files]
        self.before, self.after = Side(), Side()
        self.kept: list[Function] = []  # of the base: changed, public, and called as before
        for file in files:
            old, new = read_module(file.path, file.before), read_module(file.path, file.after)
            lines = [line for hunk in file.hunks for line in hunk]
            self._compare(old, new, self.before, {one.old or 0 for one in lines if not one.new})
            self._compare(new, old, self.after, file.added)
            self.kept += filter(old.is_public, _called_alike(self.before.functions, new))
        # A function whose callers changed with it may have been a helper of theirs.
        self.kept = [one for one in self.kept if not self._has_changed_caller(one)]
        if names := {name for one in self.settings for name in defined_by(one)}:
            self._add_users(self.before, base, names)
            self._add_users(self.after, candidate, names)

    @property
    def settings(self) -> list[ast.stmt]:
        return self.before.settings + self.after.settings

    @property
    def line_count(self) -> int:
        return sum(len(set(side.statements.values())) for side in (self.before, self.after))

    @cached_property
    def constants(self) -> list[object]:
        """Those on the changed lines are listed, and so drawn, more often."""
        found: list[object] = []
        for side in (self.before, self.after):
            for function in side.functions:
                for node in _constants([function.node.args, *code_of(function.node.body)]):
                    is_changed = (function.path, node.lineno) in side.statements
                    found += [node.value] * (4 if is_changed else 1)
        return found

    @cached_property
    def moved(self) -> list[object]:
        """The constants, and the words in texts, that one side has more of."""
        old, new = (_words(side) for side in (self.before, self.after))
        short = (one for one in (old - new) + (new - old) if len(repr(one)) <= _MOVED)
        return sorted(short, key=lambda one: len(repr(one)))[:_MOVED]

    def _compare(self, own: Module, other: Module, side: Side, lines: Collection[int]) -> None:
        for function in own.functions:
            namesakes = (one for one in other.functions if one.name == function.name)
            if not any(function.is_same(one) for one in namesakes):
                side.add(function, lines)
        settings = set(map(ast.dump, other.settings))
        side.settings += [one for one in own.settings if ast.dump(one) not in settings]

    def _has_changed_caller(self, function: Function) -> bool:
        others = (one for one in self.before.functions if one is not function)
        return any(function.node.name in names_in(one.node) for one in others)

    def _add_users(self, side: Side, snapshot: Snapshot, names: set[str]) -> None:
        for path in self.paths:  # a setting that is made from a changed one has changed too
            for setting in read_module(path, snapshot.files.get(path)).settings:
                if names & names_in(setting):
                    names = names | defined_by(setting)
        pattern = re.compile("|".join(map(re.escape, names)).encode())
        modules = (
            read_module(path, snapshot.files[path])
            for path in program_files(snapshot)
            if pattern.search(snapshot.files[path].data)
        )
        users = [one for module in modules for one in module.functions]
        users = [one for one in users if names & names_in(one.node)]
        for function in sorted(users, key=lambda one: one.path not in self.paths)[:_USERS]:
            uses = (n for n in nodes_of(function.node) if isinstance(n, ast.Name | ast.Attribute))
            side.add(function, {use.lineno for use in uses if names & names_in(use)})


def _called_alike(functions: list[Function], module: Module) -> list[Function]:
    def shape(one: Function) -> tuple[object, ...]:
        return one.path, one.name, *(parameter.name for parameter in one.parameters)

    shapes = set(map(shape, module.functions))
    return [one for one in functions if shape(one) in shapes]


def _spans(node: ast.AST) -> Iterator[range]:
    """The lines of each statement in it that does something. A block's are those of its head."""
    for field_name in ("body", "handlers", "cases", "orelse", "finalbody"):
        for child in code_of(getattr(node, field_name, [])):
            inner = list(_spans(child))
            is_silent = isinstance(child, ast.Global | ast.Nonlocal | ast.Try | ast.match_case)
            if not is_silent:
                end = inner[0][0] if inner else (child.end_lineno or 0) + 1
                yield range(child.lineno, max(end, child.lineno + 1))
            yield from inner


def _constants(nodes: Collection[ast.AST]) -> list[ast.Constant]:
    found = (one for node in nodes for one in nodes_of(node) if isinstance(one, ast.Constant))
    return [one for one in found if type(one.value) in (int, float, str)]


def _words(side: Side) -> Counter[object]:
    """Its constants, and each text's words and signs: a pattern may have lost just one."""
    code = [node for one in side.functions for node in (one.node.args, *code_of(one.node.body))]
    values = [one.value for one in _constants([*code, *side.settings])]
    texts = (one for one in values if isinstance(one, str))
    return Counter([*values, *(word for text in texts for word in re.findall(r"\w+|\W", text))])
