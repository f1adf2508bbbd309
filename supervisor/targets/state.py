"""What a verdict rests on: a target's configuration, its cases and its source."""

import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypedDict

from sqlmodel import col, select

from corpus.casefiles.reading import parse_cases, read_cases_file
from corpus.casefiles.signature import signature_of
from corpus.cases import Corpus
from corpus.errors import CorpusError
from corpus.scorers.shared.twin import reserved_paths
from corpus.target import CONFIG, Target, parse_target
from corpus.text import read_bytes
from quarantine.archive import Rules
from quarantine.blobs import Blobs
from quarantine.journal import recover
from quarantine.paths import is_withheld, matches
from quarantine.snapshot import File, Snapshot, sha256, take_snapshot
from sandbox.packages import Packages
from supervisor.errors import SupervisorError
from supervisor.store.home import Home
from supervisor.store.log import database_faults, decision_of, log_conflict
from supervisor.store.sharing import note_database
from supervisor.store.tables.core import CycleRow, Registration, Reveal, Scoring


class Columns(TypedDict):
    base: str
    config: str
    cases: str
    revealed: str | None


@dataclass(frozen=True)
class TargetState:
    config: bytes
    cases: bytes  # the cases file; for a test suite or a metric, its hidden files as JSON
    base: Snapshot
    cases_name: str = ""
    revealed: frozenset[str] = frozenset()  # keys of cases, or paths of test files
    packages: Packages = Packages()

    @cached_property
    def target(self) -> Target:
        return parse_target(self.config)

    @cached_property
    def corpus(self) -> Corpus:
        """As the cases file has it, if there is one. A scorer's `prepare` completes it."""
        config = self.target.score
        if not config.has_cases_file:
            return Corpus([])
        signature = signature_of(config.entry, self.base) if config.entry else None
        corpus = parse_cases(self.cases, self.cases_name or config.cases, config, signature)
        return corpus.revealing(self.revealed)

    @cached_property
    def hidden_files(self) -> Snapshot:
        texts = json.loads(self.cases) if self.target.score.hidden else {}
        return Snapshot({path: File(text.encode("latin-1")) for path, text in texts.items()})

    @cached_property
    def rules(self) -> Rules:
        target = self.target
        kept = *target.withheld, *self.hidden_files.files, *(target.sandbox.dependencies or ())
        if target.score.hidden_command:
            kept = *kept, *reserved_paths(target.score.hidden, self.hidden_files, self.base)
        return Rules(target.name, target.editable, kept)

    @property
    def columns(self) -> Columns:
        revealed = sha256(self._revealed) if self.revealed else None
        config, cases = sha256(self.config), sha256(self.cases)
        return {"base": self.base.hash, "config": config, "cases": cases, "revealed": revealed}

    def differences(self, row: CycleRow | Scoring) -> list[str]:
        """In words, what is no longer as it was when `row` was written."""
        now = self.columns
        pairs = {
            "the source": (row.base, now["base"]),
            CONFIG: (row.config, now["config"]),
            "the cases": ((row.cases, row.revealed), (now["cases"], now["revealed"])),
        }
        return [what for what, (then, today) in pairs.items() if then != today]

    def keep(self, blobs: Blobs) -> Columns:
        """Store it, and return the columns that name it."""
        blobs.put_snapshot(self.base)
        for data in (self.config, self.cases, self._revealed):
            blobs.put(data)
        return self.columns

    @classmethod
    def kept(cls, home: Home, target: str, columns: Mapping[str, Any]) -> "TargetState":
        blobs, revealed = home.blobs, columns["revealed"]
        return cls(
            blobs.get(columns["config"]),
            blobs.get(columns["cases"]),
            blobs.get_snapshot(columns["base"]),
            revealed=frozenset(json.loads(blobs.get(revealed)) if revealed else ()),
            packages=packages_of(home.get(Registration, target)),
        )

    @property
    def _revealed(self) -> bytes:
        return json.dumps(sorted(self.revealed)).encode()


@contextmanager
def source_lock(home: Home, target: str) -> Iterator[None]:
    """Keep other writers off the source, after settling any write that a crash left half done."""
    with database_faults(), ExitStack() as locks:
        for name in _sharing_files(home, target):
            locks.enter_context(home.lock(f"target-{name}"))
            _recover(home, name)
        yield


def _sharing_files(home: Home, target: str) -> list[str]:
    """It, and the targets in, above or below its folder, in the one order of taking locks."""
    with home.transaction() as session:
        folders = dict(session.exec(select(Registration.name, Registration.folder)).all())
    own = f"{folders.get(target)}/"
    nested = (n for n, f in folders.items() if own.startswith(f"{f}/") or f.startswith(own))
    return sorted({target, *nested})


def _recover(home: Home, target: str) -> None:
    def recorded(journal: str) -> bool:
        return decision_of(home, journal) is not None

    journals = home.journals(target)
    for journal, conflicts in recover(journals, recorded, partial(log_conflict, home)).items():
        if conflicts:
            raise SupervisorError(
                f"An interrupted Apply or Undo on {target} was rolled back, except for "
                f"{', '.join(conflicts)}, edited since then and left as found.",
                f"Check that file, then try again. What it held before is under "
                f"{journals / journal}.",
            )


def current_state(home: Home, registration: Registration, cases: Path | None = None) -> TargetState:
    note_database(home)
    with source_lock(home, registration.name):
        return registered_state(home, registration, cases)


def registered_state(
    home: Home, registration: Registration, cases: Path | None = None
) -> TargetState:
    """The caller holds `source_lock`."""
    folder, config = folder_of(registration), registration.config
    state = read_state(home, folder, cases, config.encode() if config else None)
    if config and (folder / CONFIG).exists():  # what the folder's own target hides stays hidden
        state = replace(state, base=read_state(home, folder).base)
    if state.target.name != registration.name:
        raise CorpusError(
            f"The target {registration.name} now calls itself {state.target.name} in its {CONFIG}.",
            f"Change the name back, or run `coldframe target add {registration.folder}`.",
        )
    return replace(state, packages=packages_of(registration))


def folder_of(registration: Registration) -> Path:
    """Raises CorpusError if it is gone."""
    name, folder = registration.name, Path(registration.folder)
    if not folder.is_dir():
        raise CorpusError(
            f"The folder of {name} is gone: {folder}.",
            f"If it has moved, run `coldframe target move {name} NEW_FOLDER`; otherwise "
            f"`coldframe target remove {name}`. The target's page can do both.",
        )
    return folder


def packages_of(registration: Registration) -> Packages:
    return Packages.model_validate(registration.packages or {})


def reveals_of(home: Home, target: str) -> list[Reveal]:
    return home.all(select(Reveal).where(Reveal.target == target).order_by(col(Reveal.id)))


def read_config(folder: Path) -> tuple[bytes, Target]:
    if not folder.is_dir():
        raise CorpusError(f"There is no folder {folder}.", "Check the path.")
    config = read_bytes(folder / CONFIG, f"Run `coldframe init {folder}` to have one written.")
    return config, parse_target(config, str(folder / CONFIG))


def read_state(
    home: Home, folder: Path, other_cases: Path | None = None, config: bytes | None = None
) -> TargetState:
    """With `config`, as if that stood in the folder's coldframe.toml."""
    config, target = (config, parse_target(config)) if config else read_config(folder)
    revealed = frozenset(key for row in reveals_of(home, target.name) for key in row.cases)
    cases, path = b"", other_cases or folder / target.score.cases
    if target.score.has_cases_file:
        remedy = "Check the path." if other_cases else f"Create it, or correct `cases` in {CONFIG}."
        cases = read_cases_file(path, remedy)
    elif other_cases:
        problem = f"{target.name} is scored by its {target.score.kind}, not on a file of cases."
        raise CorpusError(problem, "Leave out --cases.")
    withheld = (*target.withheld, *([str(other_cases.resolve())] if other_cases else []))
    base = take_snapshot(folder, withheld, [home.folder, home.settings.cache], target.include)
    if target.score.hidden:
        base, cases = _hide(base, target, revealed)
    return TargetState(config, cases, base, str(path), revealed)


def _hide(whole: Snapshot, target: Target, revealed: frozenset[str]) -> tuple[Snapshot, bytes]:
    for glob in target.score.hidden:
        if not any(matches(path, [glob]) for path in whole.files):
            raise CorpusError(
                f"{CONFIG}: `hidden` has {glob!r}, which matches no file.",
                "Name files by their path from that folder. If git ignores them, add them to "
                "`include` as well.",
            )
    paths = tuple(p for p in whole.files if matches(p, target.score.hidden) and p not in revealed)
    texts = {path: whole.files[path].data.decode("latin-1") for path in paths}
    gone = dict.fromkeys(path for path in whole.files if is_withheld(path, paths))
    return whole.changed(gone), json.dumps(texts).encode()
