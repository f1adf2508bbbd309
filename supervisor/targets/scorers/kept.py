"""Visible results that cost a model's tokens, kept for later searches. No verdict reads them."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from corpus.cases import Case
from corpus.scorer import Observation
from quarantine.snapshot import sha256


@dataclass(frozen=True)
class KeptResults:
    """One file, with a line for each case. Its name stands for all else that a result rests on."""

    path: Path

    @classmethod
    def under(cls, folder: Path, *conditions: object) -> "KeptResults":
        return cls(folder / f"{sha256(repr(conditions).encode())}.jsonl")

    def of(self, cases: Sequence[Case]) -> dict[str, Observation]:
        """The newest of each, by the case's id."""
        wanted, found = {_key(case): case for case in cases}, {}
        with suppress(FileNotFoundError), self.path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError):  # torn by a crash or a full disk
                    key, *result = json.loads(line)
                    if case := wanted.get(key):
                        found[case.id] = Observation(case, *result)
        return found

    def add(self, observations: Sequence[Observation]) -> None:
        rows = ([_key(o.case), o.value, o.outcome, o.details, o.gist] for o in observations)
        self.path.parent.mkdir(exist_ok=True)
        with self.path.open("ab", buffering=0) as lines:
            lines.write("".join(f"\n{json.dumps(row)}" for row in rows).encode())


def _key(case: Case) -> str:
    return sha256(repr((case.id, case.key, case.expected)).encode())
