"""What a verdict rests on: a target's configuration, its cases and its source."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypedDict

from sqlmodel import select

from corpus.cases import Corpus, parse_cases
from corpus.errors import CorpusError
from corpus.target import CONFIG, Target, parse_target
from corpus.text import read_bytes
from quarantine.archive import Rules
from quarantine.blobs import Blobs
from quarantine.journal import recover
from quarantine.snapshot import Snapshot, sha256, take_snapshot
from supervisor.errors import SupervisorError
from supervisor.store.home import Home
from supervisor.store.tables import Decision, Registration, Run, Scoring


class Columns(TypedDict):
    base: str
    config: str
    cases: str


@dataclass(frozen=True)
class Basis:
    config: bytes
    cases: bytes
    base: Snapshot
    cases_name: str = "the cases file"

    @cached_property
    def target(self) -> Target:
        return parse_target(self.config)

    @cached_property
    def corpus(self) -> Corpus:
        return parse_cases(self.cases, self.cases_name)

    @property
    def rules(self) -> Rules:
        return Rules(self.target.name, self.target.editable, self.target.withheld)

    def differences(self, row: Run | Scoring) -> list[str]:
        """In words, what is no longer as it was when `row` was written."""
        pairs = {
            "the source": (row.base, self.base.hash),
            CONFIG: (row.config, sha256(self.config)),
            "the cases": (row.cases, sha256(self.cases)),
        }
        return [what for what, (then, now) in pairs.items() if then != now]

    def keep(self, blobs: Blobs) -> Columns:
        """Store it, and return the columns that name it."""
        return {
            "base": blobs.put_snapshot(self.base),
            "config": blobs.put(self.config),
            "cases": blobs.put(self.cases),
        }

    @classmethod
    def kept(cls, blobs: Blobs, row: Run) -> "Basis":
        return cls(blobs.get(row.config), blobs.get(row.cases), blobs.get_snapshot(row.base))


@contextmanager
def source_lock(home: Home, target: str) -> Iterator[None]:
    """Keep other writers off the source, after settling any write that a crash left half done."""

    def recorded(journal: str) -> bool:
        return home.first(select(Decision).where(Decision.journal == journal)) is not None

    with home.lock(f"target-{target}"):
        for journal, conflicts in recover(home.journals(target), recorded).items():
            if conflicts:
                raise SupervisorError(
                    f"An interrupted Apply or Undo on {target} was rolled back, except for "
                    f"{', '.join(conflicts)}, edited since then and left as found.",
                    f"Check that file, then try again. What it held before is under "
                    f"{home.journals(target) / journal}.",
                )
        yield


def current_basis(home: Home, registration: Registration, cases: Path | None = None) -> Basis:
    with source_lock(home, registration.name):
        return registered_basis(home, registration, cases)


def registered_basis(home: Home, registration: Registration, cases: Path | None = None) -> Basis:
    """The caller holds `source_lock`."""
    basis = read_basis(home, Path(registration.folder), cases)
    if basis.target.name != registration.name:
        raise CorpusError(
            f"The target {registration.name} now calls itself {basis.target.name} in its {CONFIG}.",
            f"Change the name back, or run `coldframe target add {registration.folder}`.",
        )
    return basis


def read_config(folder: Path) -> tuple[bytes, Target]:
    config = read_bytes(
        folder / CONFIG, f"A target is a folder with a {CONFIG}; see docs/targets.md."
    )
    return config, parse_target(config, str(folder / CONFIG))


def read_basis(home: Home, folder: Path, other_cases: Path | None = None) -> Basis:
    config, target = read_config(folder)
    path = other_cases or folder / target.score.cases
    remedy = "Check the path." if other_cases else f"Create it, or correct `cases` in {CONFIG}."
    cases = read_bytes(path, remedy)
    withheld = (*target.withheld, *([str(other_cases.resolve())] if other_cases else []))
    base = take_snapshot(folder, withheld, skip=[home.folder, home.settings.cache])
    return Basis(config, cases, base, str(path))
