"""The targets that a home knows: the person's own, and copies of the examples."""

import shutil
import tempfile
from pathlib import Path

from sqlmodel import select

import corpus
from corpus.errors import CorpusError, closest
from corpus.target import CONFIG
from quarantine.paths import matches
from supervisor.errors import NotFound, SupervisorError
from supervisor.store.basis import read_basis
from supervisor.store.home import Home
from supervisor.store.tables import Registration

EXAMPLES = Path(corpus.__file__).parent / "examples"


def example_names() -> list[str]:
    return sorted(path.parent.name for path in EXAMPLES.glob(f"*/{CONFIG}"))


def add_target(home: Home, folder: Path) -> Registration:
    """Check the folder and register it. Adding it again is harmless."""
    folder = folder.expanduser().resolve()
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
        if known and known.folder != str(folder) and Path(known.folder, CONFIG).exists():
            raise SupervisorError(
                f"The name {name} is taken by the target in {known.folder}.",
                f"Choose another `name` in {folder / CONFIG}.",
            )
        registration = known or Registration(name=name, folder="")
        if registration.folder != str(folder):
            registration.folder, registration.example = str(folder), False
            home.save(registration)
    return registration


def find_target(home: Home, name: str) -> Registration:
    """An example is copied into the home on first use, so that Apply never edits the package."""
    with home.lock("targets"):
        known = _registered(home, name)
        if known and (not known.example or Path(known.folder).exists()):
            return known
        if name in example_names():
            return _copy_example(home, known or Registration(name=name, folder="", example=True))
    names = [target.name for target in list_targets(home)]
    meant = closest(name, names)
    raise NotFound(
        f"There is no target {name!r}.",
        f"Did you mean {meant}?"
        if meant
        else f"Name one of {', '.join(names)}, or a folder that has a {CONFIG}.",
    )


def find_or_add_target(home: Home, name_or_folder: str) -> Registration:
    path = Path(name_or_folder).expanduser()
    is_folder = "/" in name_or_folder or name_or_folder in (".", "..") or (path / CONFIG).exists()
    if is_folder and not _registered(home, name_or_folder):
        return add_target(home, path)
    return find_target(home, name_or_folder)


def list_targets(home: Home) -> list[Registration]:
    """The person's own first. An example that was never used still lies in the package."""
    known = {
        name: Registration(name=name, folder=str(EXAMPLES / name), example=True)
        for name in example_names()
    }
    known |= {row.name: row for row in home.all(select(Registration))}
    return sorted(known.values(), key=lambda row: (row.example, row.name))


def _registered(home: Home, name: str) -> Registration | None:
    return home.first(select(Registration).where(Registration.name == name))


def _copy_example(home: Home, registration: Registration) -> Registration:
    folder = home.folder / "examples" / registration.name
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "copy")
            draft.mkdir()
            for file in (EXAMPLES / registration.name).iterdir():
                if file.is_file():
                    shutil.copyfile(file, draft / file.name)
            draft.rename(folder)
    registration.folder = str(folder)
    home.save(registration)
    return registration
