"""Make one small fault at a time in the source, and see whether a test's own check notices.

Reads the order of `suite.py` with {"lines", "seed", "most"}; "lines" has line numbers by path.
Prints ["mutant", path, line, what was done, fate], where the fate is caught, missed or unclear:
the code crashed or hung, which a test that asserts nothing would show too. A fault is made as
the module is imported, so the files stay as they are.
"""

from __future__ import annotations

import ast
import builtins
import functools
import json
import numbers
import os
import random
import re
import sys
from importlib.machinery import SourceFileLoader
from typing import Any, NamedTuple

from corpus.inside.suite import LOG, work
from corpus.inside.worker import Lost, Report, Worker, line, tell_host

CHECK = re.compile(r"assert |AssertionError|Failed: ")
CHATTER = re.compile(r"print\b|warn|_?log|self\._?log", re.I)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Mutant(NamedTuple):
    path: str
    line: int
    column: int
    words: str


def other(value: Any) -> Any:
    """Of the same type where that is easy, so that the code goes on to a wrong result."""
    if value is None or isinstance(value, bool):
        return not value
    if isinstance(value, numbers.Number):
        return value + 1  # type: ignore[operator]
    if isinstance(value, (str, bytes)):
        return value + ("x" if isinstance(value, str) else b"x")  # type: ignore[operator]
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(list(value)[1:] if value else [0])
    if type(value) is dict:
        return {key: other(item) for key, item in value.items()} or {0: 0}
    return None


def mutate(node: Any) -> str | None:
    """Change one statement in place, and say how."""
    if isinstance(node, ast.If):
        node.test = ast.UnaryOp(ast.Not(), node.test)
        return "its condition is reversed"
    if isinstance(node, ast.For):
        node.iter = ast.Tuple([], ast.Load())
        return "its loop is skipped"
    holder = node.value if isinstance(node, ast.Expr) else node
    valued = (ast.Return, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Yield)
    if isinstance(holder, valued) and holder.value:
        holder.value = ast.Call(ast.Name("__other__", ast.Load()), [holder.value], [])
        return "it gives another value"
    is_call = isinstance(holder, (ast.Call, ast.Await)) and not CHATTER.match(ast.unparse(holder))
    if is_call or isinstance(node, (ast.Raise, ast.Break, ast.Continue, ast.Delete)):
        node.__class__ = ast.Pass
        return "it is left out"
    return None


def mutants_of(lines: dict[str, list[int]]) -> list[Mutant] | None:
    """Those in functions, if any of the lines is in one. None if they only define and import."""
    inner: list[Mutant] = []
    outer: list[Mutant] = []
    is_called = False
    for path, wanted in lines.items():
        with open(f"/work/{path}", "rb") as file:
            nodes = list(ast.walk(ast.parse(file.read())))
        bodies = [part for node in nodes if isinstance(node, FUNCTIONS) for part in node.body]
        called = {id(node) for part in bodies for node in ast.walk(part)}
        for node in nodes:
            if isinstance(node, ast.stmt) and node.lineno in wanted:
                is_called |= id(node) in called
                if words := mutate(node):
                    mutant = Mutant(path, node.lineno, node.col_offset, words)
                    (inner if id(node) in called else outer).append(mutant)
    return inner if is_called else outer or None


def work_on(mutant: Mutant | None, order: dict[str, Any], report: Report) -> None:
    plain = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, *more: Any, **options: Any) -> Any:
        if mutant and os.path.realpath(path) == f"/work/{mutant.path}":
            data = ast.parse(data)
            for node in list(ast.walk(data)):
                if isinstance(node, ast.stmt) and (node.lineno, node.col_offset) == mutant[1:3]:
                    mutate(node)
            ast.fix_missing_locations(data)
        return plain(loader, data, path, *more, **options)

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment]
    builtins.__other__ = other  # type: ignore[attr-defined]
    work(order, set(), report)


def failures(mutant: Mutant | None, order: dict[str, Any]) -> dict[str, bool]:
    """Whether it was a check that failed, by test."""
    worker, found = Worker(functools.partial(work_on, mutant, order), LOG), {}
    try:
        while (told := json.loads(worker.next_line(order["timeout"])))[0] != "finished":
            if told[0] == "uncollected" or told[:3:2] == ["test", "failed"]:
                found[told[1]] = bool(CHECK.match(told[-2]))
        worker.kill()
    except Lost:
        found[""] = False
    return found


def main() -> None:
    order = json.load(sys.stdin)
    if (found := mutants_of(order["lines"])) is None:
        tell_host(line("idle"))
        return
    sample = random.Random(order["seed"]).sample(found, min(len(found), order["most"]))
    anyway, caught = None, 0
    for mutant in sample:
        failed = failures(mutant, order)
        if failed and anyway is None:  # a test may fail for being run again, or without the meter
            anyway = set(failures(None, order))
        checks = [by_check for test, by_check in failed.items() if test not in (anyway or ())]
        fate = "caught" if any(checks) else "unclear" if checks else "missed"
        tell_host(line("mutant", mutant.path, mutant.line, mutant.words, fate))
        caught += fate == "caught"
        if caught * 3 >= len(sample):  # the rest cannot change the answer
            return


if __name__ == "__main__":
    main()
