"""Smaller versions of a call, the boldest first."""

import ast
import re
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import chain, zip_longest
from typing import Any, TypeVar

from corpus.behaviour.calls import Call, is_opaque, parse, size, variable_of
from corpus.behaviour.values import constant, number_in

_T = TypeVar("_T")


def smaller(call: Call) -> Iterator[Call]:
    fewer = (tuple(rest) for rest in _without_parts(call) if rest and _is_whole(rest, call))
    simpler = (_with_simpler_values(call, place) for place in reversed(range(len(call))))
    in_turns = (one for turn in zip_longest(*simpler) for one in turn if one)
    return (one for one in chain(fewer, in_turns) if size(one) < size(call))


def _is_whole(rest: Sequence[str], call: Call) -> bool:
    gone = set(map(variable_of, call)) - set(map(variable_of, rest)) - {None}
    return not any(re.search(rf"(?<![\w':.]){name}\b", one) for name in gone for one in rest)


def _with_simpler_values(call: Call, place: int) -> Iterator[Call]:
    node = parse(call[place])
    if isinstance(node, ast.Expr | ast.Assign):
        for value in _simpler(node.value):
            yield (*call[:place], ast.unparse(_with(node, value=value)), *call[place + 1 :])


def _simpler(node: ast.expr) -> Iterator[ast.expr]:
    if (number := number_in(node)) is not None:
        nearby = (0, 1, -1, round(number), round(number, 1), int(number) // 10, int(number) // 2)
        yield from (constant(type(number)(one)) for one in dict.fromkeys(nearby) if one != number)
    match node:
        case ast.Constant(str(text)):
            words = re.findall(r"\w+\s*|\W", text) if len(text) > 12 else list(text)
            yield from (ast.Constant("".join(rest)) for rest in _without_parts(words))
        case ast.Constant(bytes(data)):
            yield from (ast.Constant(bytes(rest)) for rest in _without_parts(data))
        case ast.List(items) | ast.Tuple(items):
            yield from (_with(node, elts=rest) for rest in _without_parts(items))
            yield from (_with(node, elts=new) for new in _one_simpler(items))
        case ast.Dict(keys, values):
            for rest in _without_parts(list(zip(keys, values, strict=True))):
                yield ast.Dict([key for key, _ in rest], [value for _, value in rest])
            yield from (ast.Dict(keys, new) for new in _one_simpler(values))
        case ast.Call(args=args, keywords=named) if not is_opaque(node):
            yield from (_with(node, keywords=rest) for rest in _without_parts(named))
            for new in _one_simpler([*args, *(one.value for one in named)]):
                pairs = zip(named, new[len(args) :], strict=True)
                keywords = [ast.keyword(one.arg, value) for one, value in pairs]
                yield _with(node, args=new[: len(args)], keywords=keywords)


def _one_simpler(nodes: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for turn in zip_longest(*map(_simpler, nodes)):
        yield from ([*nodes[:n], new, *nodes[n + 1 :]] for n, new in enumerate(turn) if new)


def _without_parts(items: Sequence[_T]) -> Iterator[list[_T]]:
    """Without all of them, then without each half, each quarter, and so on."""
    length = len(items)
    while length:
        for start in range(0, len(items), length):
            yield [*items[:start], *items[start + length :]]
        length = (length + 1) // 2 if length > 1 else 0


def _with(node: _T, **fields: Any) -> _T:
    vars(new := copy(node)).update(fields)
    return new
