"""A target's cases, and the side that each one is on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from corpus.casefiles.values import canonical
from quarantine.snapshot import sha256

Split = Literal["visible", "hidden"]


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
    exit_code: int = 0  # of a program
    line: int = 0

    @property
    def key(self) -> str:
        """Names it by its input, however the file is ordered or saved."""
        return sha256(canonical(self.args).encode())


@dataclass(frozen=True)
class Corpus:
    cases: Sequence[Case]
    name: str = field(default="the cases file", compare=False)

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

    def revealing(self, keys: Collection[str]) -> "Corpus":
        if not keys:
            return self
        cases = [replace(c, split="visible") if c.key in keys else c for c in self.cases]
        return replace(self, cases=cases)
