"""A prompt as a template, in which only a case's inputs can be filled in."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from corpus.text import fold

_PLACE = re.compile(r"\{\{ *([^{}\n]{1,100}?) *\}\}|\{([^{}\n]{1,100})\}")
_ALL = "input"


@dataclass(frozen=True)
class Template:
    text: str
    inputs: Sequence[str] = ()  # the names of the columns, if they have any of their own

    @property
    def names(self) -> list[str]:
        """All that stands in braces, be it a column or a part of an example."""
        return list(dict.fromkeys("".join(found) for found in _PLACE.findall(self.text)))

    @property
    def places(self) -> list[str]:
        """The names that are filled in."""
        return [name for name in self.names if fold(name) in map(fold, [_ALL, *self.inputs])]

    def messages(self, args: Sequence[Any]) -> list[dict[str, str]]:
        """With no place for the input, it is the system message. No input is searched in turn."""
        values = {_ALL: self.whole(args)}
        values |= zip(map(fold, self.inputs), map(as_text, args), strict=False)
        if not self.places:
            turns = [("system", self.text), ("user", values[_ALL])]
        else:
            turns = [
                ("user", _PLACE.sub(lambda m: values.get(fold(m[1] or m[2]), m[0]), self.text))
            ]
        return [{"role": role, "content": text} for role, text in turns]

    def whole(self, args: Sequence[Any]) -> str:
        """Several inputs take a line each."""
        labels = [f"{name}: " for name in self.inputs] if self.inputs[1:] else [""] * len(args)
        return "\n".join(label + as_text(arg) for label, arg in zip(labels, args, strict=True))


def as_text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()
