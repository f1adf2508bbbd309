"""Make calls on one version of a project, batch after batch, and describe how each one ends.

The first line of stdin is {"roots", "watched"}: folders to import from, and the ranges of lines
to trace, by path. Each further line is {"calls", "alone", "seed", "each", "seconds"}, where a call
is a list of statements. For each call that `seconds` leave time for, it prints a summary, a tab
and a list: the outcome of each statement, then the variables. An empty line ends the batch.
"""

from __future__ import annotations

import ast
import base64
import builtins
import contextlib
import dis
import functools
import gc
import importlib.machinery
import inspect
import io
import json
import os
import pickle
import random
import re
import resource
import signal
import sys
import time
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any

from corpus.inside.describe import OutOfTime, describe, public_name, text
from corpus.inside.literal import MODULES
from corpus.inside.worker import LONGEST_LINE, Lost, Report, Worker, enter_project

IMPORT_SECONDS = 20
MEMORY = 400 << 20
WARNED: set[str] = set()


def named(words: str) -> Any:
    module, _, name = words.partition(":")
    return getattr(importlib.import_module(module), name)


def thaw(label: str, data: str) -> Any:
    return pickle.loads(base64.b64decode(data))


def warn(message: Any, category: Any = None, *_: Any, **__: Any) -> None:
    """Only the project's own warnings are its behaviour."""
    if sys._getframe(1).f_code.co_filename.startswith("/work/"):
        kind = type(message) if isinstance(message, Warning) else category or UserWarning
        WARNED.add(public_name(kind))


NAMES = {"named": named, "thaw": thaw, **{n: importlib.import_module(n) for n in MODULES.split()}}


@functools.lru_cache(maxsize=5000)
def compiled(statement: str) -> CodeType:
    """An expression's value goes to `__result__`, and what a call is given to `__given__`."""
    tree: Any = ast.parse(statement)
    [node] = tree.body
    if isinstance(call := getattr(node, "value", None), ast.Call):

        def given(value: ast.expr) -> ast.expr:
            is_data = isinstance(value, (ast.List, ast.Dict, ast.Set, ast.Tuple, ast.Call))
            return ast.Call(ast.Name("__given__", ast.Load()), [value], []) if is_data else value

        call.args = [given(one) for one in call.args]
        for keyword in call.keywords:
            keyword.value = given(keyword.value)
    if isinstance(node, ast.Expr):
        tree.body = [ast.Assign([ast.Name("__result__", ast.Store())], node.value)]
    return compile(ast.fix_missing_locations(tree), "<call>", "exec")


class Tracer:
    """Notes each move from one watched statement to the next, as (file, line before, line).

    It adds a call before each of them at import. `sys.settrace` would slow all other code too.
    """

    def __init__(self, watched: dict[str, list[list[int]]]) -> None:
        self.watched = watched
        self.moves: set[tuple[int, int, int]] = set()
        self.before = 0
        vars(builtins)["__reached__"] = self.reached
        loader: Any = importlib.machinery.SourceFileLoader
        loader.source_to_code = self.source_to_code

    def reached(self, file: int, line: int) -> None:
        self.moves.add((file, self.before, line))
        self.before = line

    def source_to_code(self, source: Any, path: str, *_: Any, **__: Any) -> CodeType:
        if (name := path.removeprefix("/work/")) in self.watched:
            source, file = ast.parse(source, path), list(self.watched).index(name)
            for node in list(ast.walk(source)):
                if any(a <= getattr(node, "lineno", 0) <= b for a, b in self.watched[name]):
                    mark_statements(node, file)
            ast.fix_missing_locations(source)
        code: CodeType = compile(source, path, "exec", dont_inherit=True)
        return code


def mark_statements(node: Any, file: int) -> None:
    def mark(place: Any) -> ast.stmt:
        numbers: list[ast.expr] = [ast.Constant(file), ast.Constant(place.lineno)]
        call = ast.Call(ast.Name("__reached__", ast.Load()), numbers, [])
        return ast.copy_location(ast.Expr(call), place)

    blocks = [getattr(node, name, None) for name in ("body", "orelse", "finalbody")]
    for block in (*blocks, *(case.body for case in getattr(node, "cases", ()))):
        if isinstance(block, list) and block:
            is_docstring = isinstance(getattr(block[0], "value", None), ast.Constant)
            kept = int(is_docstring and isinstance(block[0], ast.Expr))
            block[kept:] = [part for one in block[kept:] for part in (mark(one), one)]
    if isinstance(node, ast.ExceptHandler):
        node.body.insert(0, mark(node))


@contextlib.contextmanager
def within(seconds: float) -> Iterator[None]:
    def ring(*_: Any) -> None:
        raise OutOfTime

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds, 0.05)  # again and again: it may be caught
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def is_explicit(error: BaseException) -> bool:
    """Whether a `raise` or an `assert` of the project's made it, and not for want of room."""
    last: Any = error.__traceback__
    while last.tb_next:
        last = last.tb_next
    code = last.tb_frame.f_code
    return (
        code.co_filename.startswith("/work/")
        and dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
        and not isinstance(error.__context__, (RecursionError, MemoryError))
    )


def settled(result: Any) -> Any:
    if inspect.iscoroutine(result):
        return importlib.import_module("asyncio").run(result)
    if not inspect.isgenerator(result):
        return result
    # A generator does its work, and raises, only now.
    return iter([item for _, item in zip(range(1000), result)])


def step(statement: str, names: dict[str, Any]) -> tuple[dict[str, Any], Any]:
    """Its outcome, and the exception's name and explicitness if it raised."""
    given: list[Any] = []
    names["__given__"] = lambda value: given.append(value) or value  # type: ignore
    outcome: dict[str, Any] = {}
    sys.stdout = sys.stderr = printed = io.StringIO()
    WARNED.clear()
    try:
        exec(compiled(statement), names)
        if "__result__" in names:
            outcome["result"] = describe(settled(names.pop("__result__")))
    except OutOfTime:
        raise
    except BaseException as error:
        name = public_name(type(error))
        return {"result": f"raising {name}"}, (name, is_explicit(error))
    if given:  # how far an iterator was read is no behaviour
        outcome["arguments"] = describe([one for one in given if not hasattr(one, "__next__")])
    if not printed.closed and printed.getvalue():
        outcome["output"] = text(repr(printed.getvalue()))
    if WARNED:
        outcome["warnings"] = ", ".join(sorted(WARNED))
    return outcome, None


def make(call: list[str], batch: dict[str, Any], tracer: Tracer) -> bytes:
    names, outcomes, errors, began = dict(NAMES), [], [], time.perf_counter()
    tracer.moves, tracer.before = set(), 0
    random.seed(batch["seed"])
    try:
        with within(batch["each"]):
            for number, statement in enumerate(call):
                outcome, error = step(statement, names)
                outcomes.append(outcome)
                errors += [(number, *error)] if error else []
            variables = (name for name in list(names) if name not in NAMES and name[0] != "_")
            outcomes.append({name: describe(names[name]) for name in variables})
    except OutOfTime:
        return lost("hanging")
    summary = {"errors": errors, "moves": [*tracer.moves], "seconds": time.perf_counter() - began}
    answer = f"{json.dumps(summary)}\t{json.dumps(outcomes)}".encode()
    return answer if len(answer) < LONGEST_LINE else lost("giving more than 1 MB")


def lost(how: str) -> bytes:
    return json.dumps({"lost": how}).encode() + b"\t[]"


def work(calls: list[list[str]], batch: dict[str, Any], tracer: Tracer, report: Report) -> None:
    with open("/proc/self/statm") as sizes:
        most = int(sizes.read().split()[0]) * resource.getpagesize() + MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (most, most))
    for call in calls:
        report(make(call, batch, tracer))


def answers(batch: dict[str, Any], tracer: Tracer) -> Iterator[bytes]:
    """Each batch, or each call if it is to be `alone`, starts from the freshly imported project."""
    calls, done, deadline = batch["calls"], 0, time.monotonic() + batch["seconds"]
    while done < len(calls) and time.monotonic() < deadline:
        share = calls[done : done + 1] if batch["alone"] else calls[done:]
        worker = Worker(functools.partial(work, share, batch, tracer))
        try:
            for _ in share:
                done += 1
                yield worker.next_line(2 * batch["each"] + 1)
                if time.monotonic() > deadline:
                    break
            worker.kill()
        except Lost as how:
            yield lost("hanging" if "finish" in str(how) else "crashing Python")


@functools.cache
def load(module: str) -> None:
    """Ahead of the calls, which meet the error again if there is one."""
    with contextlib.suppress(BaseException), within(IMPORT_SECONDS):
        importlib.import_module(module)
    gc.freeze()


def main() -> None:
    orders, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    setup = json.loads(orders.readline())
    enter_project()
    sys.path += setup["roots"]
    warnings.simplefilter("ignore")
    warnings.warn = warn
    tracer = Tracer(setup["watched"])
    for order in orders:
        for module in re.findall(r"named\('([\w.]+):", order.decode()):
            load(module)
        replies.writelines(answer + b"\n" for answer in list(answers(json.loads(order), tracer)))
        replies.write(b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
