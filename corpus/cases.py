"""A target's cases, and the side that each one is on."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from corpus.errors import CorpusError, closest
from corpus.text import decode
from quarantine.snapshot import sha256

Split = Literal["visible", "hidden"]

MAX_CASES = 100_000
_KEYS = ("input", "args", "expected", "raises", "id", "group", "source", "split", "pinned")
_EXAMPLE = 'Write one JSON object a line, such as {"input": "A b", "expected": "a-b"}.'


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    args: list[Any]
    expected: Any
    raises: str | None
    split: Split
    pinned: bool = False
    group: str | None = None
    source: str | None = None


@dataclass(frozen=True)
class Corpus:
    cases: Sequence[Case]

    @cached_property
    def visible(self) -> list[Case]:
        return [case for case in self.cases if case.split == "visible"]

    @cached_property
    def hidden(self) -> list[Case]:
        return [case for case in self.cases if case.split == "hidden"]

    @cached_property
    def hidden_hash(self) -> str:
        """Names the hidden set by its inputs, however the file is ordered or saved."""
        return sha256("".join(sorted(canonical(case.args) for case in self.hidden)).encode())


def canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def parse_cases(data: bytes, name: str) -> Corpus:
    """Raises CorpusError that names the line."""
    cases: list[Case] = []
    lines_by_id: dict[str, int] = {}
    answers: dict[str, tuple[str, int]] = {}
    sides: dict[str, tuple[Split, int]] = {}
    for number, line in _lines(decode(data, name), name):
        try:
            record = _record(line)
            case = _case(record, number)
            inputs, answer = canonical(case.args), canonical([case.expected, case.raises])
            if (other := lines_by_id.setdefault(case.id, number)) != number:
                raise CorpusError(f"line {other} has the id {case.id!r} too", "Rename one of them.")
            if (first := answers.setdefault(inputs, (answer, number)))[0] != answer:
                problem = f"line {first[1]} has the same input and another answer"
                raise CorpusError(problem, "Correct or remove one of them.")
            side = (case.split, number)
            if record.get("split") and (side := sides.setdefault(inputs, side))[0] != case.split:
                problem = f"line {side[1]} has the same input on the {side[0]} side"
                raise CorpusError(problem, "Put both on one side, or remove one.")
        except CorpusError as error:
            raise CorpusError(f"{name}, line {number}: {error}.", error.remedy) from None
        cases.append(case)
    if sides:  # a duplicate follows the twin whose side was chosen
        cases = [replace(c, split=sides.get(canonical(c.args), (c.split,))[0]) for c in cases]
    return Corpus(cases)


def _lines(text: str, name: str) -> Iterator[tuple[int, str]]:
    # Joining two files leaves the second one's byte order mark at the start of a line.
    lines = [line.strip().lstrip("\ufeff") for line in text.split("\n")]
    count = sum(map(bool, lines))
    if not count:
        raise CorpusError(f"{name} has no cases.", _EXAMPLE)
    if count > MAX_CASES:
        raise CorpusError(f"{name} has {count:,} cases.", f"Keep at most {MAX_CASES:,}.")
    return ((number, line) for number, line in enumerate(lines, 1) if line)


def _record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise CorpusError(f"not JSON ({error.msg}, column {error.colno})", _EXAMPLE) from None
    except (RecursionError, ValueError):
        raise CorpusError("a value is too long or nested too deeply", _EXAMPLE) from None
    if not isinstance(record, dict):
        raise CorpusError("not a JSON object", _EXAMPLE)
    for key in record.keys() - _KEYS:
        meant = closest(key.strip(), _KEYS) or {"hidden": "split", "visible": "split"}.get(key)
        if meant and meant not in record:
            raise CorpusError(f"{key!r} is not a known key", f'Did you mean "{meant}"?')
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise CorpusError(f"the key {max(keys, key=keys.count)!r} stands twice", "Remove one.")
    return record


def _case(record: dict[str, Any], number: int) -> Case:
    if ("input" in record) == ("args" in record):
        remedy = 'Give "input" for one argument, or "args" for a list of them.'
        raise CorpusError('a case needs exactly one of "input" and "args"', remedy)
    raises = _optional(record, "raises", str, 'an exception\'s name, such as "ValueError"')
    if (raises and record.get("expected") is not None) or not (raises or "expected" in record):
        raise CorpusError('a case needs exactly one of "expected" and "raises"', _EXAMPLE)
    args = record["args"] if "args" in record else [record["input"]]
    if not isinstance(args, list):
        raise CorpusError(f'"args" is {canonical(args)[:60]}', "Make it a list of arguments.")
    split: Split = record.get("split") or (
        "hidden" if sha256(canonical(args).encode()) < "8" else "visible"
    )
    if split not in ("visible", "hidden"):
        raise CorpusError(f'"split" is {split!r}', 'Write "visible" or "hidden", or leave it out.')
    labels = {key: _optional(record, key, (str, int), "text") for key in ("id", "group", "source")}
    text = {key: str(label) for key, label in labels.items() if label is not None}
    return Case(
        id=text.get("id") or f"line {number}",
        args=args,
        expected=record.get("expected"),
        raises=raises or None,
        split=split,
        pinned=bool(_optional(record, "pinned", bool, "true or false, without quotes")),
        group=text.get("group"),
        source=text.get("source"),
    )


def _optional(record: dict[str, Any], key: str, kind: type | tuple[type, ...], words: str) -> Any:
    value = record.get(key)
    if value is not None and not isinstance(value, kind):
        raise CorpusError(f'"{key}" is {canonical(value)[:60]}', f"Make it {words}.")
    return value
