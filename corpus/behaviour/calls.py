"""A call is a few Python statements as text. The host parses and rewrites them, and runs none."""

import ast
import re
import warnings
from functools import lru_cache

Call = tuple[str, ...]
"""Such as ("cache = named('lru:Cache')(2)", "cache.__setitem__('a', 1)", "cache.get('a')")."""

_BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "or": "|", "and": "&", "xor": "^"}
_COMPARING = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OPERATORS = {
    **{name: f"{{}} {sign} {{}}" for name, sign in (_BINARY | _COMPARING).items()},
    **{f"i{name}": f"{{}} {sign}= {{}}" for name, sign in _BINARY.items()},
    **{
        name: f"{name}({{}})" for name in ("len", "iter", "next", "reversed", "repr", "str", "bool")
    },
    "getitem": "{}[{}]",
    "setitem": "{}[{}] = {}",
    "delitem": "del {}[{}]",
    "contains": "{1} in {0}",
    "neg": "-{}",
}
_NAMED = re.compile(r"named\('[\w.]+:(\w+)'\)")
_THAWED = re.compile(r"thaw\('(\w+)', '[\w+/=]*'\)")


def parse(statement: str) -> ast.stmt:
    """A tree of its own, to change at will. Raises SyntaxError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            [node] = ast.parse(statement).body
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(statement) from error
    return node


def call_in(statement: ast.stmt) -> ast.Call | None:
    value = getattr(statement, "value", None)
    return value if isinstance(value, ast.Call) and not is_opaque(value) else None


def is_opaque(node: ast.Call) -> bool:
    return isinstance(node.func, ast.Name) and node.func.id in ("named", "thaw")


def variable_of(statement: str) -> str | None:
    """The one that it defines."""
    found = re.match(r"(\w+) = ", statement)
    return found[1] if found else None


@lru_cache(maxsize=20_000)
def callee(statement: str) -> str:
    """What it calls, whichever object of a class it is on: "cache.get"."""
    node = parse(statement)
    words = ast.unparse(call.func) if (call := call_in(node)) else statement.partition(" = ")[0]
    return re.sub(r"^(\w+?)\d*\b", r"\1", words)


def form_of(call: Call) -> tuple[object, ...]:
    """Which arguments its last statement is given, whatever their values are."""
    found = call_in(parse(call[-1]))
    return (len(found.args), *sorted(str(one.arg) for one in found.keywords)) if found else ()


@lru_cache(maxsize=20_000)
def as_code(statement: str) -> str:
    """With operators for special methods, since Python has more ways than one to find those."""
    if "__" not in statement or not (call := call_in(node := parse(statement))):
        return statement
    if not isinstance(method := call.func, ast.Attribute) or not method.attr.startswith("__"):
        return statement
    if method.attr == "__call__":
        call.func = method.value
        return ast.unparse(node)
    form = _OPERATORS.get(method.attr.strip("_"), "")
    operands = [f"({ast.unparse(one)})" for one in (method.value, *call.args)]
    if form.count("{") != len(operands):
        return statement
    code = parse(form.format(*operands))
    if isinstance(node, ast.Assign) and isinstance(code, ast.Expr):
        node.value, code = code.value, node
    return ast.unparse(code)


def shown(call: Call) -> str:
    return _THAWED.sub(r"<\1>", _NAMED.sub(r"\1", "; ".join(map(as_code, call))))


def size(call: Call) -> int:
    return sum(map(len, call))
