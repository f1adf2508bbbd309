"""The targets that a home knows: the person's own, and copies of the shipped ones."""

import os
from pathlib import Path

from sqlmodel import select

from corpus.errors import CorpusError, closest
from corpus.target import CONFIG
from quarantine.paths import matches
from quarantine.snapshot import Snapshot
from supervisor.errors import NotFound, SupervisorError
from supervisor.store.basis import current_basis, read_basis
from supervisor.store.home import Home
from supervisor.store.shipped import BUILT_IN, SHIPPED, copy_shipped, needs_copying
from supervisor.store.tables import Registration


def add_target(home: Home, folder: Path) -> Registration:
    """Check the folder and register it. Adding it again is harmless."""
    folder = Path(os.path.expanduser(folder)).resolve()
    basis = read_basis(home, folder)
    name, editable = basis.target.name, basis.target.editable
    _ = basis.corpus  # a bad case line is an error now, not at the first cycle
    if not any(matches(path, editable) for path in basis.base.files):
        some = ", ".join(list(basis.base.files)[:10])
        raise CorpusError(
            f"{folder / CONFIG}: `editable` ({', '.join(editable)}) matches no file.",
            f"Name files by their path from that folder. It has: {some}.",
        )
    with home.lock("targets"):
        known = _registered(home, name)
        taken = known and known.folder != str(folder) and Path(known.folder, CONFIG).exists()
        if taken or (name in BUILT_IN and not known):
            raise SupervisorError(
                f"The name {name} is taken by {known.folder if known else 'a built-in target'}.",
                f"Choose another `name` in {folder / CONFIG}.",
            )
        registration = known or Registration(name=name, folder="")
        if registration.folder != str(folder):
            registration.folder, registration.example = str(folder), False
            home.save(registration)
    return registration


def find_target(home: Home, name: str) -> Registration:
    """A shipped target is copied into the home on first use."""
    with home.lock("targets"):
        known = _registered(home, name)
        if name in SHIPPED and (known is None or known.example):
            known = known or Registration(name=name, folder="", example=True)
            known.folder = str(home.folder / "examples" / name)
            if needs_copying(known):
                copy_shipped(known)
            home.save(known)
        if known:
            return known
    names = [target.name for target in list_targets(home)]
    meant = closest(name, names)
    raise NotFound(
        f"There is no target {name!r}.",
        f"Did you mean {meant}?"
        if meant
        else f"Name one of {', '.join(names)}, or a folder that has a {CONFIG}.",
    )


def find_or_add_target(home: Home, name_or_folder: str) -> Registration:
    path = Path(os.path.expanduser(name_or_folder))
    is_folder = "/" in name_or_folder or name_or_folder in (".", "..") or (path / CONFIG).exists()
    if is_folder and not _registered(home, name_or_folder):
        return add_target(home, path)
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
    return current_basis(home, find_target(home, name)).base
