"""Read a text file as editors save it, compare and count words, and write values as TOML."""

import codecs
import json
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from corpus.errors import CorpusError

_LARGEST = 100 * 1024 * 1024


def read_bytes(path: Path, remedy: str, *, if_large: str = "Is it the right file?") -> bytes:
    """Raises CorpusError, with `remedy` if it is unreadable, and `if_large` if it is too large."""
    try:
        with path.open("rb") as stream:
            data = stream.read(_LARGEST + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise CorpusError(f"Cannot read {path}: {error.strerror}.", remedy) from error
    if len(data) > _LARGEST:
        raise CorpusError(f"{path} is larger than {_LARGEST >> 20} MB.", if_large)
    return data


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """A column's name without its letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\ufeff\u200b-]", "", unicodedata.normalize("NFKC", name)).casefold()


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], most: int = 5) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more} more" if more > 0 else "")


def to_toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{to_toml(key)} = {to_toml(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    text = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, list) and len(text) > 80:
        return "[\n{}]".format("".join(f"    {to_toml(item)},\n" for item in value))
    return text


def decode(data: bytes, name: str) -> str:
    """UTF-8, or UTF-16 and UTF-32 by their mark; every line ending becomes a line feed."""
    encoding = "utf-8-sig"
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise CorpusError(
            f"{name}, line {line}: the byte 0x{error.object[error.start]:02x} is not valid text.",
            "Save the file as UTF-8.",
        ) from error
