"""Which column of a cases file is what, and a row as a case."""

import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from corpus.casefiles.cells import Cell, usable
from corpus.casefiles.coerce import argument
from corpus.casefiles.rows import EXAMPLE
from corpus.casefiles.signature import Signature
from corpus.casefiles.values import Record, canonical
from corpus.cases import Case, Split
from corpus.errors import BadLine, closest
from corpus.target import ScoreConfig
from corpus.text import fold
from quarantine.snapshot import sha256

LABELS = ("id", "group", "source", "split", "pinned")
_KEYS = ("input", "args", "expected", "raises", *LABELS)
_PROGRAM_WORDS = {"stdin": "input", "stdout": "expected", "output": "expected", "exitcode": "exit"}
_ANY = frozenset[str]()
_HALF = re.compile("[\ud800-\udfff]")  # which no page or database can hold
_RAISES = re.compile(r"(?:raises? )?([A-Z]\w*(?:Error|Exception))")


class _Layout(NamedTuple):
    """What follows from a row's keys alone."""

    names: Sequence[str]
    labels: Sequence[str]
    inputs: Sequence[str]


@dataclass(frozen=True)
class Columns:
    config: ScoreConfig
    signature: Signature

    @cached_property
    def fields(self) -> dict[str, str]:
        """The column of each field, where the expected value is a record."""
        expected = self.config.expected
        if isinstance(expected, list):
            return {column: column for column in expected}
        return expected if isinstance(expected, dict) else {}

    @cached_property
    def types(self) -> dict[str, frozenset[str]]:
        if self.config.traits.cells_are_text:
            return dict.fromkeys(["input", *self._mapped], frozenset(["text"]))
        return {fold(name): frozenset([kind]) for name, kind in self.config.types.items()}

    @cached_property
    def declared(self) -> dict[str, frozenset[str]]:
        """What the result is said to be made of: by `types`, or else by annotations."""
        places = {"": self._answer} | {f".{name}": name for name in self.config.types}
        for index, (name, column) in enumerate(self.fields.items()):
            places |= {f".{name}": column, f"[{index}]": column}
        typed = {
            p: self.types[fold(name)] for p, name in places.items() if fold(name) in self.types
        }
        return {**self.signature.returns, **typed}

    def lacks(self, names: Collection[str]) -> list[str]:
        names = {self._meaning(name) for name in names}
        needed = [*self._inputs(names), *(self.fields.values() or [self._answer])]
        optional = {"expected"} if names & {"raises", "exit"} else set()
        return [name for name in needed if self._meaning(fold(name)) not in {*names, *optional}]

    def case(self, line: int, row: Mapping[str, Any]) -> tuple[Case, bool]:
        """The case, and whether its row chooses its side. Raises BadLine."""
        if (layout := self._layouts.get(keys := tuple(row))) is None:
            layout = self._layouts[keys] = self._layout(line, row)
        given = _Given(line, dict(zip(layout.names, row.values(), strict=True)))
        is_program = self._is_program
        args = self._program_args(given) if is_program else self._args(given, layout.inputs)
        expected, raises = self._output(given) if is_program else self._expected(given)
        labels = {key: given.label(key) for key in layout.labels}
        if (labels or raises) and _HALF.search("".join(filter(None, [raises, *labels.values()]))):
            raise BadLine(line, "a label holds half of a character", r"Remove its \ud... escape.")
        chosen = (labels.get("split") or "").lower()
        if chosen not in ("", "visible", "hidden"):
            remedy = 'Write "visible" or "hidden", or leave it out.'
            raise BadLine(line, f'"split" is {labels["split"]!r}', remedy)
        case = Case(
            id=labels.get("id") or f"line {line}",
            args=args,
            expected=expected,
            raises=raises,
            split=_split(chosen, args),
            pinned="pinned" in labels and given.flag("pinned"),
            group=labels.get("group"),
            source=labels.get("source"),
            exit_code=given.exit_code() if is_program else 0,
            line=line,
        )
        return case, bool(chosen)

    @cached_property
    def _is_program(self) -> bool:
        return self.config.traits.rows_are_commands

    @cached_property
    def _layouts(self) -> dict[tuple[str, ...], _Layout]:
        return {}

    def _layout(self, line: int, row: Mapping[str, Any]) -> _Layout:
        names = [self._meaning(fold(key)) for key in row]
        if len(set(names)) < len(row) and not isinstance(next(iter(row.values())), Cell):
            raise BadLine(line, "two keys mean the same", "Remove one.")
        self._check_keys(line, dict(zip(row, names, strict=True)))
        labels = [key for key in LABELS if key in names and key not in self._mapped]
        return _Layout(names, labels, self._inputs(names))

    @cached_property
    def _answer(self) -> str:
        return self.config.expected if isinstance(self.config.expected, str) else "expected"

    @cached_property
    def _markers(self) -> dict[str, str]:
        return {word.lower(): meaning for word, meaning in self.config.markers.items()}

    @cached_property
    def _mapped(self) -> set[str]:
        return set(map(fold, [*self.config.args, *self.fields.values(), self._answer]))

    def _meaning(self, name: str) -> str:
        is_alias = self._is_program and name not in self._mapped
        return _PROGRAM_WORDS.get(name, name) if is_alias else name

    def _inputs(self, names: Collection[str]) -> Sequence[str]:
        """As configured; else "args" or "input"; else the columns named like the parameters."""
        if self.config.args or "args" in names or "input" in names:
            return self.config.args or ["args" if "args" in names else "input"]
        named = []
        for parameter in self.signature.names:
            if fold(parameter) not in names:
                break
            named.append(parameter)
        return named if len(named) >= max(1, self.signature.required) else ["input"]

    def _check_keys(self, line: int, names: Mapping[str, str]) -> None:
        for key, name in names.items():
            if name in _KEYS or name in self._mapped:
                continue
            meant = _typo_for(name)
            is_parameter = name in map(fold, self.signature.names)
            if meant and meant not in names.values() and not is_parameter and not self.config.args:
                raise BadLine(line, f"{key!r} is not a known key", f'Did you mean "{meant}"?')

    def _args(self, given: "_Given", inputs: Sequence[str]) -> list[Any]:
        names, line = list(inputs), given.line
        is_plain = not self.config.args and names in (["input"], ["args"])
        if is_plain and ("input" in given.values) == ("args" in given.values):
            remedy = 'Give "input" for one argument, or "args" for a list of them.'
            raise BadLine(line, 'a case needs exactly one of "input" and "args"', remedy)
        values = [given.needed(name) for name in names]
        if is_plain and names == ["args"]:
            values = argument(values[0], ["list"], "args", line)
            if not isinstance(values, list):
                problem = f'"args" is {canonical(values)[:60]}'
                raise BadLine(line, problem, "Make it a list of arguments.")
            names *= len(values)
        takes = [*self.signature.takes, *[_ANY] * len(names)]
        return [
            argument(value, self.types.get(fold(name)) or kinds, name, line)
            for name, value, kinds in zip(names, values, takes, strict=False)
        ]

    def _expected(self, given: "_Given") -> tuple[Any, str | None]:
        raises = given.optional("raises", str, 'an exception\'s name, such as "ValueError"')
        if self.fields:
            value: Any = Record("", {key: given.needed(name) for key, name in self.fields.items()})
            parts = list(value.fields.values())
        else:
            value = usable(given.values.get(fold(self._answer)))
            parts = [value]
        filled = [p for p in parts if (p.text.strip() if isinstance(p, Cell) else p is not None)]
        is_given = self.fields or fold(self._answer) in given.values
        if (raises and filled) or not (raises or is_given):
            problem = f'a case needs exactly one of "{self._answer}" and "raises"'
            raise BadLine(given.line, problem, EXAMPLE)
        if filled and isinstance(filled[0], (Cell, str)):
            if meaning := self._markers.get(str(filled[0]).strip().lower()):
                return None, None if meaning == "None" else meaning
            if isinstance(filled[0], Cell) and (named := _RAISES.fullmatch(str(filled[0]).strip())):
                return (value, None) if fold(self._answer) in self.types else (None, named[1])
        return (None, raises) if raises else (value, None)

    def _program_args(self, given: "_Given") -> list[Any]:
        """The arguments, and last the standard input."""
        if missing := self.lacks(given.values):
            remedy = 'Write one like {"args": ["-n"], "input": "b\\na\\n", "expected": "a\\nb\\n"}.'
            raise BadLine(given.line, f'the case has no "{missing[0]}"', remedy)
        words = [given.text(fold(name)) for name in self.config.args] or given.values.get("args")
        try:
            if isinstance(words, str | Cell):
                words = shlex.split(given.text("args"))
            words = words or []
            if not all(type(word) in (str, int, float) and "\0" not in str(word) for word in words):
                raise TypeError
        except (ValueError, TypeError):
            remedy = "Make it a list of texts, or one text with its quotes paired."
            raise BadLine(given.line, '"args" cannot be read', remedy) from None
        return [*map(str, words), "" if "input" in self._mapped else given.text("input")]

    def _output(self, given: "_Given") -> tuple[str | None, None]:
        name = fold(self._answer)
        return (given.text(name) if given.values.get(name) is not None else None), None


class _Given(NamedTuple):
    """One row's values, by folded name."""

    line: int
    values: Mapping[str, Any]

    def needed(self, name: str) -> Any:
        if fold(name) not in self.values:
            meant = closest(fold(name), self.values)
            remedy = f'Did you mean "{meant}"?' if meant else "Add it, or correct coldframe.toml."
            raise BadLine(self.line, f'the case has no "{name}"', remedy)
        return usable(self.values[fold(name)])

    def optional(self, key: str, kind: type | tuple[type, ...], words: str) -> Any:
        if (value := self.values.get(key)) is None:
            return None
        if isinstance(usable(value), Cell):
            return value.text.strip() or None
        if not isinstance(value, kind):
            raise BadLine(self.line, f'"{key}" is {canonical(value)[:60]}', f"Make it {words}.")
        return value

    def label(self, key: str) -> str | None:
        value = self.optional(key, (str, int), "text")
        return None if value is None else str(value)

    def text(self, key: str) -> str:
        value = usable(self.values.get(key))
        return str(value.read("text")) if isinstance(value, Cell) else self.label(key) or ""

    def flag(self, key: str) -> bool:
        if isinstance(cell := self.values.get(key), Cell):
            return cell.text.strip().lower() == "x" or bool(argument(cell, ["boolean"], key, 0))
        return bool(self.optional(key, bool, "true or false, without quotes"))

    def exit_code(self) -> int:
        code = self.label("exit") or "0"
        if not (re.fullmatch("[0-9]{1,9}", code) and int(code) < 256):
            raise BadLine(self.line, f'"exit" is {code[:60]}', "Make it a number from 0 to 255.")
        return int(code)


def _split(chosen: str, args: list[Any]) -> Split:
    """Unless its row chooses, the half of all hashes that begin with 0 to 7 is hidden."""
    is_hidden = chosen == "hidden" if chosen else sha256(canonical(args).encode()) < "8"
    return "hidden" if is_hidden else "visible"


@lru_cache(maxsize=1024)
def _typo_for(name: str) -> str | None:
    return closest(name, _KEYS) or {"hidden": "split", "visible": "split"}.get(name)
