"""Characters that cannot be seen, or that change the direction of the text around them."""

import re
import unicodedata
from collections.abc import Iterator

from corpus.check import Hint
from corpus.checks.shared.changed_file import ChangedFile

_NAMED = 3
_CATEGORIES = ("Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Zs")
# Fillers, joiners and variation selectors: letters and marks by category, yet they draw nothing.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc"
    "\U0001d159\U000e0100-\U000e01ef]"
)
_EMOJI = re.compile("(?<=[\u2190-\u27ff\u2b00-\u2bff\U0001f000-\U0001faff])\ufe0f")


def check(source: ChangedFile) -> Iterator[Hint]:
    file = source.diff
    for number, text in ((None, file.path), *file.added.items()):
        if found := invisible_in(text.rstrip("\r\n")):
            more = f" and {len(found) - _NAMED} more" if len(found) > _NAMED else ""
            names = ", ".join(map(name_of, found[:_NAMED]))
            where = "" if number else " in its path"
            yield Hint("invisible", f"has {names}{more}{where}", file.path, number)


def invisible_in(text: str) -> list[str]:
    """Each such character once. The selector that colours an emoji is none."""
    others = set(_EMOJI.sub("", text)) - {" ", "\t", "\n"}
    return sorted(c for c in others if unicodedata.category(c) in _CATEGORIES or _BLANK.match(c))


def code_of(character: str) -> str:
    return f"U+{ord(character):04X}"


def name_of(character: str) -> str:
    is_byte = "\udc80" <= character <= "\udcff"
    name = "a byte that is not UTF-8" if is_byte else unicodedata.name(character, "").lower()
    return f"{code_of(character)} ({name})" if name else code_of(character)
