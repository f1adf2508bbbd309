"""Give cells, and the text that stands for a date or a Decimal in JSON, their types.

The types are those that the function deals in today. Once an expected value is a date, only a
date equals it, so no change can gain by returning strings instead.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any

from corpus.casefiles.cells import Cell, Column
from corpus.casefiles.compare import NOTHING
from corpus.casefiles.values import Kinds, Printed, Record
from corpus.text import fold

_RICH = ("date", "datetime", "time", "decimal")
_ORDER = (*_RICH, "number", "float", "boolean", "list", "dict", "json", "printed", "record", "text")
_EMPTY = ("", "none", "null")


def argument(value: Any, kinds: Collection[str], name: str, line: int) -> Any:
    """`kinds` are what the parameter is declared to take."""
    if isinstance(value, Cell):
        if not kinds and (kind := value.column.odd_cells.get(value.text)):
            what = "JSON" if kind == "json" else f"a plain {kind}"
            raise value.fault(
                f"is not {what} like the others, which would make the whole column text",
                f"{value.on_units * (kind == 'number')}Write it like the others, or add types = "
                f'{{ "{value.column.name}" = "{kind}" }} under [score]; or "text", if the function '
                "takes text.",
            )
        return _read(value, kinds or [value.column.apparent_kind], fallback=False)
    if kinds and set(kinds) <= set(_RICH) and type(value) in (str, int, float):
        return _read(Cell(str(value), line, Column(name, ".")), kinds, fallback=False)
    return value


def result(value: Any, declared: Kinds, seen: Kinds, line: int, place: str = "") -> Any:
    """`declared` comes from coldframe.toml and annotations, `seen` from running today's source."""
    kinds = declared.get(place) or seen.get(place) or frozenset()

    def part(item: Any, step: str) -> Any:
        return result(item, declared, seen, line, place + step)

    if isinstance(value, Cell):
        value = _expected_cell(value, kinds, is_declared=bool(declared.get(place)))
    elif type(value) in (str, int, float):
        return _expected_json(value, kinds, line)
    if isinstance(value, list):
        if "printed set" in kinds:
            return Printed("set", f"{{{', '.join(sorted(map(repr, value)))}}}")
        steps = (f"[{n}]" if seen.get(f"{place}[{n}]") else "[]" for n in range(len(value)))
        return [part(item, step) for item, step in zip(value, steps, strict=True)]
    name = min((k.removeprefix("record ") for k in kinds if k.startswith("record ")), default="")
    if isinstance(value, dict):
        fields = {key: part(item, f".{key}") for key, item in value.items()}
        return Record(name, fields) if name else fields
    if not isinstance(value, Record):
        return value
    if all(not str(cell).strip() for cell in value.fields.values()):  # columns, all of them empty
        return None
    if "list" in kinds:
        return [part(cell, f"[{n}]") for n, cell in enumerate(value.fields.values())]
    known = {fold(other[1:]): other[1:] for other in (*seen, *declared) if other.count(".") == 1}
    cells = {known.get(fold(key), key): cell for key, cell in value.fields.items()}
    fields = {key: part(cell, f".{key}") for key, cell in cells.items()}
    return Record(name or ("dict" if "dict" in kinds else ""), fields)


def _expected_cell(cell: Cell, kinds: frozenset[str], *, is_declared: bool) -> Any:
    plain = kinds <= {"number", "boolean", "text"} and not is_declared
    if not kinds:
        kinds = frozenset([cell.column.apparent_kind])
    elif plain and cell.column.has_leading_zeros:
        kinds = frozenset(["text"])  # dropping the zeros may be the very bug
    if "text" in kinds and not cell.text:
        return NOTHING
    # A function that has only ever returned numbers may be wrong in just that: it owes a "Fizz".
    return _read(cell, kinds, fallback=plain and not re.search(r"\d", cell.text))


def _expected_json(value: Any, kinds: frozenset[str], line: int) -> Any:
    wanted = _written_as_text(kinds)
    if wanted and not isinstance(value, str):
        wanted &= {"decimal"}
    if not wanted:
        return value
    cell = Cell(str(value), line, Column("expected", "."))
    return _read(cell, wanted, fallback="text" in kinds)


@lru_cache(maxsize=1024)
def _written_as_text(kinds: frozenset[str]) -> frozenset[str]:
    return frozenset(k for k in kinds if k in _RICH or k.startswith("printed ")) - {"printed set"}


def _read(cell: Cell, kinds: Collection[str], *, fallback: bool) -> Any:
    """As the first kind that fits, text last."""
    text = cell.text.strip()
    if "text" not in kinds and text.lower() in _EMPTY:
        return None
    ranked = sorted(kinds, key=lambda kind: (_rank(kind), kind))
    for kind in ranked:
        family, _, name = kind.partition(" ")
        if family == "printed" and name != "set":
            return Printed(name, text.removeprefix(f"{name}."))
        with suppress(ValueError, ArithmeticError):
            return cell.read({"record": "dict", "printed": "list"}.get(family, kind))
    if fallback:
        return cell.read("text")
    problem = f"is not a {' or '.join(kind.removeprefix('record ') for kind in ranked)}"
    if {"date", "datetime"} & set(kinds) and re.search(r"\d", text):
        remedy = 'Write it as 2024-01-31, or add its form under [score]: date_format = "%Y%m%d".'
        raise cell.fault(problem, remedy)
    units = cell.on_units if {"number", "float", "decimal"} & set(kinds) else ""
    raise cell.fault(
        problem,
        f"{units}Correct it. If it stands for an error or for None, add markers = "
        f'{{ "{text[:30]}" = "ValueError" }} under [score]; `types` there sets what a column '
        "holds.",
    )


def _rank(kind: str) -> int:
    family = kind.partition(" ")[0]
    return _ORDER.index(family) if family in _ORDER else 0
