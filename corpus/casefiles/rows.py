"""What a cases file of any format is read into: rows, each with its line and values by column."""

from typing import Any

from corpus.errors import CorpusError

MAX_CASES = 100_000
EXAMPLE = 'Write one JSON object a line, such as {"input": "A b", "expected": "a-b"}.'

Row = tuple[int, dict[str, Any]]


def too_many(name: str) -> CorpusError:
    return CorpusError(f"{name} has more than {MAX_CASES:,} cases.", f"Keep at most {MAX_CASES:,}.")
