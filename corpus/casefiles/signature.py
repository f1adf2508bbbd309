"""What a function's source says about its arguments and result. It is parsed, never run."""

import ast
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from corpus.behaviour.source import FunctionNode
from corpus.casefiles.values import Kinds
from quarantine.snapshot import Snapshot

_KINDS = {
    "str": "text",
    "int": "number",
    "float": "float",
    "bool": "boolean",
    "Decimal": "decimal",
    "date": "date",
    "datetime": "datetime",
    "time": "time",
    **dict.fromkeys(("list", "List", "Sequence", "Iterable", "tuple", "Tuple"), "list"),
    **dict.fromkeys(("dict", "Dict", "Mapping"), "dict"),
}


@dataclass(frozen=True)
class Signature:
    names: Sequence[str] = ()
    takes: Sequence[frozenset[str]] = ()  # for each name, the kinds of its annotation
    required: int = 0
    returns: Kinds = field(default_factory=dict)

    @classmethod
    def of(cls, function: FunctionNode, module: ast.Module) -> "Signature":
        parameters = [*function.args.posonlyargs, *function.args.args]
        classes = {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}
        returns = {"": _kinds(function.returns)}
        for name in _names(function.returns):
            if name in classes and (kind := _record_kind(classes[name])):
                returns = {"": frozenset([kind]), **dict(_fields(classes[name]))}
        return cls(
            names=[parameter.arg for parameter in parameters],
            takes=[_kinds(parameter.annotation) for parameter in parameters],
            required=len(parameters) - len(function.args.defaults),
            returns=returns,
        )

    @property
    def fields(self) -> list[str]:
        return [place[1:] for place in self.returns if place]


def parse(snapshot: Snapshot, path: str) -> ast.Module:
    """Empty if the file is missing or is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(snapshot.files[path].data)
    except (KeyError, SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _file_of(module: str, snapshot: Snapshot) -> str | None:
    stem = module.replace(".", "/")
    paths = (f"{root}{stem}{end}" for root in ("", "src/") for end in ("/__init__.py", ".py"))
    return next((path for path in paths if path in snapshot.files), None)


def definition_of(entry: str, snapshot: Snapshot) -> tuple[str, FunctionNode] | None:
    """The file and the `def`. A package may only pass the function on from one of its modules."""
    module, _, name = entry.partition(":")
    path = _file_of(module, snapshot) or ""
    package = path.removesuffix("__init__.py")
    inside = (p for p in snapshot.files if path and p.startswith(package) and p.endswith(".py"))
    for other in dict.fromkeys([path, *inside]):
        for node in reversed(parse(snapshot, other).body):
            if isinstance(node, FunctionNode) and node.name == name:
                return other, node
    return None


def signature_of(entry: str, snapshot: Snapshot) -> Signature:
    found = definition_of(entry, snapshot)
    return Signature.of(found[1], parse(snapshot, found[0])) if found else Signature()


def _record_kind(node: ast.ClassDef) -> str | None:
    marks = " ".join(ast.unparse(mark) for mark in (*node.decorator_list, *node.bases))
    if "dataclass" in marks or "NamedTuple" in marks:
        return f"record {node.name}"
    return "dict" if "TypedDict" in marks else None


def _fields(node: ast.ClassDef) -> Iterator[tuple[str, frozenset[str]]]:
    for line in node.body:
        if isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name):
            yield f".{line.target.id}", _kinds(line.annotation)


def _kinds(annotation: ast.expr | None) -> frozenset[str]:
    """Empty unless every part is understood."""
    names = set(_names(annotation))
    return frozenset(_KINDS[name] for name in names) if names <= _KINDS.keys() else frozenset()


def _names(annotation: ast.expr | None) -> Iterator[str]:
    match annotation:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            yield name
        case ast.Constant(value=str(text)):
            parts = (part.strip().rpartition(".")[2] for part in text.split("|"))
            yield from (part for part in parts if part != "None")
        case ast.BinOp(left=left, right=right):
            yield from (*_names(left), *_names(right))
        case ast.Tuple(elts=parts):
            yield from (name for part in parts for name in _names(part))
        case ast.Subscript(value=outer, slice=inner):
            is_union = set(_names(outer)) & {"Optional", "Union"}
            yield from _names(inner if is_union else outer)
