"""The interface of every role: what a model may see, and what it may write."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

View = Literal["task", "source", "visible cases", "change"]
"""What a model can be shown. There is no view of the hidden cases."""

Material = Mapping[View, Mapping[str, object]]
"""The values for a prompt's fields, each under the view that it belongs to."""


@dataclass(frozen=True)
class Role:
    name: str  # also its key under [models] in config.toml
    prompt: str  # with {fields}
    sees: frozenset[View]
    gives: Literal["answer", "change"]  # words, or ZenCode's work on the editable files

    def render(self, material: Material) -> str:
        """Raises KeyError if the prompt has a field from a view that the role does not see."""
        seen = (fields for view, fields in material.items() if view in self.sees)
        return self.prompt.format_map({key: one[key] for one in seen for key in one})
