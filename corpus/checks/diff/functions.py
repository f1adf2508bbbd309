"""Python functions that a change removes, or that return something else now."""

import ast
from collections.abc import Container, Iterator

from corpus.check import Hint, quote
from corpus.checks.shared.changed_file import ChangedFile

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_DISPLAYS = {
    **dict.fromkeys((ast.List, ast.ListComp), "list"),
    **dict.fromkeys((ast.Dict, ast.DictComp), "dict"),
    **dict.fromkeys((ast.Set, ast.SetComp), "set"),
    ast.Tuple: "tuple",
    ast.JoinedStr: "str",
    ast.GeneratorExp: "generator",
}
_MAKERS = {
    **{name: name for name in ("str", "int", "float", "bool", "bytes", "list", "tuple", "dict")},
    "set": "set",
    "sorted": "list",
    "len": "int",
    "repr": "str",
}
_UNKNOWN = "?"
_STRIKING = {"None", "generator", "coroutine"}  # worth a word even if the old type is unknown


def check(source: ChangedFile) -> Iterator[Hint]:
    if not (source.old and source.new):
        return
    path, now = source.diff.path, dict(_functions(source.new))
    removed = {line.old for hunk in source.diff.hunks for line in hunk if not line.new}
    for name, old in dict(_functions(source.old)).items():
        if not (new := now.get(name)):
            yield Hint("interface", f"removes {quote(name)}", path, old.lineno, is_old=True)
        elif old.returns and (declared := _declared(new)) != _declared(old):
            text = f"{quote(name)} declares {declared} as its result, not {_declared(old)}"
            yield Hint("interface", text, path, new.lineno)
        elif _is_touched(old, removed) or _is_touched(new, source.diff.added):
            for words, line in _new_results(old, new):
                yield Hint("interface", f"{quote(name)} now returns {words}", path, line)


def _new_results(old: _Function, new: _Function) -> Iterator[tuple[str, int]]:
    """Each type that only `new` returns, in words, with a line that does."""
    was, now = _results(old), _results(new)
    for kind in sorted(now.keys() - {*was, _UNKNOWN}):
        if _UNKNOWN not in was:
            contrast = "not only" if was.keys() <= now.keys() else "not"
            yield f"{quote(kind)}, {contrast} {quote(' | '.join(was))}", now[kind]
        elif kind in _STRIKING:
            yield quote(kind), now[kind]


def _is_touched(function: _Function, lines: Container[int | None]) -> bool:
    return any(n in lines for n in range(function.lineno, (function.end_lineno or 0) + 1))


def _functions(tree: ast.Module) -> Iterator[tuple[str, _Function]]:
    """Those that other code can name: not the ones inside functions."""
    found: list[tuple[str, ast.AST]] = [("", tree)]
    for prefix, node in found:
        if isinstance(node, _Function):
            yield prefix + node.name, node
        elif not isinstance(node, ast.expr):
            inner = f"{prefix}{node.name:.100}." if isinstance(node, ast.ClassDef) else prefix
            found += ((inner, child) for child in ast.iter_child_nodes(node))


def _declared(function: _Function) -> str:
    try:
        return (
            quote(ast.unparse(function.returns).strip("'"), 200) if function.returns else "nothing"
        )
    except (RecursionError, ValueError):
        return "something unreadable"


def _results(function: _Function) -> dict[str, int]:
    """The types that it plainly returns, each with a line that does."""
    if isinstance(function, ast.AsyncFunctionDef):
        return {"coroutine": function.lineno}
    results: dict[str, int] = {}
    nodes: list[ast.AST] = list(function.body)
    for node in nodes:
        if isinstance(node, ast.Yield | ast.YieldFrom):
            return {"generator": node.lineno}
        if isinstance(node, ast.Return):
            results.setdefault(_type_of(node.value), node.lineno)
        if not isinstance(node, _Function | ast.Lambda | ast.ClassDef):
            nodes += ast.iter_child_nodes(node)
    never_returns = isinstance(function.body[-1], ast.Raise)
    return results or {_UNKNOWN if never_returns else "None": function.lineno}


def _type_of(value: ast.expr | None) -> str:
    match value:
        case None | ast.Constant(value=None):
            return "None"
        case ast.Constant(value=constant):
            return type(constant).__name__
        case ast.Call(func=ast.Name(id=name)):
            return _MAKERS.get(name, _UNKNOWN)
    return _DISPLAYS.get(type(value), _UNKNOWN)
