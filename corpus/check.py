"""One thing to look at, and where it is."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "unread", "invisible", "eval", "process", "network", "files", "copied", "interface", "import"
]
"""The gravest first."""


@dataclass(frozen=True)
class Hint:
    kind: Kind
    text: str
    path: str
    line: int | None = None  # None for the whole file
    is_old: bool = False  # the line is the base's


def quote(text: str, longest: int = 80) -> str:
    text = text[: longest + 1].encode(errors="backslashreplace").decode()
    text = text.replace("`", "'").replace("\n", "\\n")
    return f"`{text[:longest]}{'…' * (len(text) > longest)}`"
