"""A server may repeat the key that it was sent, also in a reply that is then stored and shown."""

import re
from collections.abc import Iterable


def without_keys(text: str, keys: Iterable[str | None]) -> str:
    """JSON stays valid, and a key is also found as JSON escapes it, once or twice."""
    for key in keys:
        if key and not _is_placeholder(key):
            text = re.sub("".join(map(_spellings, key)), "[key]", text)
    return text


def redact(text: str, key: str | None) -> str:
    """For text that is only shown, such as an error. Here even a short key goes."""
    return without_keys(text, [key]).replace(key, "[key]") if key else text


def _is_placeholder(key: str) -> bool:
    """Local servers take any key, such as "x" or "ollama", and code has such words in it too."""
    return len(key) < 8 or (len(key) < 16 and (key.isalpha() or key.isdigit()))


def _spellings(character: str) -> str:
    if character.isalnum():
        return character
    return rf"(?:\\{{0,3}}{re.escape(character)}|\\{{1,2}}u(?i:{ord(character):04x}))"
