"""The targets that come with Coldframe, and their copies in the home.

Apply writes to the copy, never to the package.
"""

import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import corpus
import operators
import zencode
from quarantine.snapshot import sha256

if TYPE_CHECKING:  # completion reads the names here, and the tables are slow to import
    from supervisor.store.tables.core import Registration

EXAMPLES = Path(corpus.__file__).parent / "examples"
_PARSER = Path(operators.__file__).parent / "parser"

BUILT_IN = {"action-parser": _PARSER, "zencode": Path(zencode.__file__).parent / "agent"}
SHIPPED = {
    path.parent.name: path.parent for path in sorted(EXAMPLES.glob("*/coldframe.toml"))
} | BUILT_IN


def kind_of(registration: "Registration") -> str | None:
    if not registration.example:
        return None
    return "built in" if registration.name in BUILT_IN else "example"


def shipped_files(name: str) -> dict[str, bytes]:
    files = _files_in(SHIPPED[name])
    if name == "naive-parser":
        files["cases.jsonl"] = (_PARSER / "cases.jsonl").read_bytes()
    return files


def fingerprint(files: dict[str, bytes]) -> str:
    return sha256(repr(sorted((name, sha256(data)) for name, data in files.items())).encode())


def is_outdated(registration: "Registration") -> bool:
    """Whether this release ships another version than the one that was copied."""
    shipped = registration.example and registration.shipped and registration.name in SHIPPED
    return bool(shipped) and registration.shipped != fingerprint(shipped_files(registration.name))


def needs_copying(registration: "Registration") -> bool:
    """A copy that is missing is made, and one that nobody has changed follows the release."""
    folder = Path(registration.folder)
    if not folder.exists():
        return True
    if not is_outdated(registration):
        return False
    return fingerprint(_files_in(folder)) == registration.shipped


def copy_shipped(registration: "Registration") -> None:
    folder, files = Path(registration.folder), shipped_files(registration.name)
    folder.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "copy")
        draft.mkdir()
        for name, data in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    registration.shipped = fingerprint(files)


def _files_in(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(paths)}
