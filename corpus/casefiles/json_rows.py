"""The rows of a JSON or JSON Lines file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from corpus.casefiles.rows import EXAMPLE, MAX_CASES, Row, too_many
from corpus.casefiles.values import DEEPEST, is_too_deep
from corpus.errors import BadLine
from corpus.text import decode


def json_rows(data: bytes, name: str) -> Iterator[Row]:
    """One object a line, or one list of objects, perhaps under "cases". Raises CorpusError."""
    text = decode(data, name)
    if start := re.match(r'\s*(?:\{(?:[^\[\]]*,)?\s*"cases"\s*:\s*)?\[\s*[{\]]', text):
        return _listed(text, start.end() - 1, name)
    # Joining two files leaves the second one's byte order mark at the start of a line.
    lines = [line.strip().lstrip("\ufeff") for line in text.split("\n")]
    if sum(map(bool, lines)) > MAX_CASES:
        raise too_many(name)
    return ((number, _whole_line(line, number)) for number, line in enumerate(lines, 1) if line)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise KeyError(max(keys, key=keys.count))
    return record


_NEXT = re.compile(r"[^\s,]")
_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _object(text: str, start: int, line: int) -> tuple[dict[str, Any], int]:
    try:
        record, end = _DECODER.raw_decode(text, start)
        if end - start > DEEPEST and is_too_deep(record):
            raise RecursionError
    except json.JSONDecodeError as error:
        line += text.count("\n", start, error.pos)
        raise BadLine(line, f"not JSON ({error.msg}, column {error.colno})", EXAMPLE) from None
    except KeyError as error:
        raise BadLine(line, f"the key {error} stands twice", "Remove one.") from None
    except (RecursionError, ValueError):
        raise BadLine(line, "a value is too long or nested too deeply", EXAMPLE) from None
    if not isinstance(record, dict):
        raise BadLine(line, "not a JSON object", EXAMPLE)
    return record, end


def _whole_line(text: str, line: int) -> dict[str, Any]:
    record, end = _object(text, 0, line)
    if end < len(text):
        raise BadLine(line, f"not JSON (Extra data, column {end + 1})", EXAMPLE)
    return record


def _listed(text: str, position: int, name: str) -> Iterator[Row]:
    line = text.count("\n", 0, position) + 1
    for _ in range(MAX_CASES + 1):
        if text.startswith("]", position):
            if re.search(r"[\[{]", text[position:]):
                raise BadLine(line, "more follows the list of cases", "Keep them in one list.")
            return
        record, end = _object(text, position, line)
        yield line, record
        end = after.start() if (after := _NEXT.search(text, end)) else len(text)
        line, position = line + text.count("\n", position, end), end
    raise too_many(name)
