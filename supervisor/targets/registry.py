"""The targets that a home knows: the person's own, and copies of the shipped ones."""

import os
import tempfile
from itertools import count
from pathlib import Path

from sqlmodel import select

from corpus.errors import CorpusError
from corpus.project.manifests import packages_for
from corpus.target import CONFIG
from quarantine.git.checkout import committed_links, tagged_version
from quarantine.paths import matches, write_fault
from quarantine.snapshot import Snapshot
from sandbox.packages import Packages
from supervisor.errors import NotFound, SupervisorError, did_you_mean
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.targets.built_in import BUILT_IN, SHIPPED, copy_shipped, needs_copying
from supervisor.targets.state import (
    TargetState,
    current_state,
    packages_of,
    read_state,
    registered_state,
)


def add_target(home: Home, folder: Path, *, anew: bool = True) -> Registration:
    """Check the folder and register it. Unless `anew`, a known target keeps its packages."""
    folder = Path(os.path.expanduser(folder)).resolve()
    state = check_target(home, folder)
    with home.lock("targets"):
        _claim_name(home, state.target.name, folder)
        registration = _registered(home, state.target.name)
        registration = registration or Registration(name=state.target.name, folder="")
        if registration.folder != str(folder):
            registration.folder, registration.example, anew = str(folder), False, True
        if anew:
            registration.config = None
            _take_packages(registration, state)
            home.save(registration)
    return registration


def add_derived_target(home: Home, folder: Path, config: str) -> Registration:
    """A target whose configuration lies in the home, so that nothing is written to the folder."""
    state = check_target(home, folder, config.encode())
    registration = Registration(name=state.target.name, folder=str(folder), config=config)
    with home.lock("targets"):
        _take_packages(registration, state)
        with home.transaction() as session:
            session.merge(registration)
    return registration


def check_target(home: Home, folder: Path, config: bytes | None = None) -> TargetState:
    """Raises CorpusError for what would otherwise stop the first cycle."""
    state = read_state(home, folder, config=config)
    _ = state.corpus
    rules, may_be_empty = state.rules, state.target.score.traits.writes_tests
    faults = {p: write_fault(p, rules.editable, rules.withheld) for p in state.base.files}
    if all(faults.values()) and not may_be_empty:
        named = [f"{p} {fault}" for p, fault in faults.items() if matches(p, rules.editable)]
        why = f" that may change: {named[0]}" if named else ""
        raise CorpusError(
            f"{folder / CONFIG}: `editable` ({', '.join(rules.editable)}) matches no file{why}.",
            f"Name files by their path from that folder. It has: {', '.join(list(faults)[:10])}.",
        )
    _claim_name(home, rules.target, folder)
    return state


def renew_packages(home: Home, registration: Registration) -> None:
    """Read the project's dependencies again, and let the next image take their newest releases."""
    with home.lock("targets"):
        _take_packages(registration, current_state(home, registration), step=1)
        home.save(registration)


def packages_warning(state: TargetState) -> str | None:
    """Only a person's add or rebuild changes the image, so it can fall behind the project."""
    unread = state.packages.model_dump(include={"edition", "version", "links"})
    if packages_for(state.target, state.base).model_copy(update=unread) == state.packages:
        return None
    return (
        "The image was not made from the dependencies that the project declares today. "
        f"Run `coldframe target rebuild {state.target.name}` to take them in."
    )


def declared_by(state: TargetState, folder: Path) -> Packages:
    packages = packages_for(state.target, state.base, tagged_version(folder))
    return packages.model_copy(update={"links": committed_links(folder)})


def free_name(home: Home, name: str, folder: Path) -> str:
    """`name`, or a numbered one if a shipped target or another folder has it."""
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(n for n in names if n not in SHIPPED and not _holder(home, n, folder))


def _take_packages(registration: Registration, state: TargetState, step: int = 0) -> None:
    edition = packages_of(registration).edition + step
    packages = declared_by(state, Path(registration.folder))
    registration.packages = packages.model_dump() | {"edition": edition}


def _claim_name(home: Home, name: str, folder: Path) -> None:
    if holder := _holder(home, name, folder):
        remedy = f"Choose another `name` in {folder / CONFIG}."
        raise SupervisorError(f"The name {name} is taken by {holder}.", remedy)


def _holder(home: Home, name: str, folder: Path) -> str | None:
    if not (known := _registered(home, name)):
        return "a built-in target" if name in BUILT_IN else None
    is_there = Path(known.folder, "" if known.config else CONFIG).exists()
    return known.folder if is_there and known.folder != str(folder) else None


def find_target(home: Home, name: str) -> Registration:
    """A shipped target is copied into the home on first use."""
    with home.lock("targets"):
        known = peek_target(home, name)
        if _is_copy(known):
            if needs_copying(known):
                copy_shipped(known)
            home.save(known)
        return known


def peek_target(home: Home, name: str) -> Registration:
    """As `find_target` gives it, but nothing is copied or saved."""
    known = _registered(home, name)
    if name in SHIPPED and (known is None or known.example):
        known = known or Registration(name=name, folder="", example=True)
        known.folder = str(home.folder / "examples" / name)
    if known:
        return known
    names = [target.name for target in list_targets(home)]
    remedy = f"Name one of {', '.join(names)}. `coldframe init DIR` adds a project."
    raise NotFound(f"There is no target {name!r}.", did_you_mean(name, names) or remedy)


def peek_state(home: Home, registration: Registration) -> TargetState:
    """What the next use would find. A shipped target that is still to be copied stays so."""
    if not (_is_copy(registration) and needs_copying(registration)):
        return current_state(home, registration)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Registration(**registration.model_dump())
        draft.folder = f"{scratch}/copy"
        copy_shipped(draft)
        return registered_state(home, draft)


def _is_copy(registration: Registration) -> bool:
    return registration.example and registration.name in SHIPPED


def find_or_add_target(home: Home, name_or_folder: str) -> Registration:
    path = Path(os.path.expanduser(name_or_folder))
    is_folder = "/" in name_or_folder or name_or_folder in (".", "..") or (path / CONFIG).exists()
    if is_folder and not _registered(home, name_or_folder):
        return add_target(home, path, anew=False)
    return find_target(home, name_or_folder)


def list_targets(home: Home) -> list[Registration]:
    """The person's own first. An example that was never used still lies in the package."""
    known = {
        name: Registration(name=name, folder=str(path), example=True)
        for name, path in SHIPPED.items()
    }
    known |= {row.name: row for row in home.all(select(Registration))}
    return sorted(known.values(), key=lambda row: (row.example, row.name in BUILT_IN, row.name))


def _registered(home: Home, name: str) -> Registration | None:
    return home.first(select(Registration).where(Registration.name == name))


def source_of(home: Home, name: str) -> Snapshot:
    """Today's version of a target that Coldframe itself runs, such as ZenCode."""
    return current_state(home, find_target(home, name)).base
