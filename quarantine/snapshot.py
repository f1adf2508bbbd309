"""Immutable versions of a target's files, named by their content."""

import hashlib
import json
import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from quarantine.errors import QuarantineError
from quarantine.paths import is_private, is_withheld, path_fault

MAX_BYTES = 100 * 1024 * 1024
MAX_FILES = 20_000


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class File(NamedTuple):
    data: bytes
    executable: bool = False


Changes = Mapping[str, File | None]
"""New content by path; None deletes."""


@dataclass(frozen=True)
class Snapshot:
    files: Mapping[str, File]

    def __post_init__(self) -> None:
        object.__setattr__(self, "files", MappingProxyType(dict(sorted(self.files.items()))))

    @cached_property
    def index(self) -> bytes:
        entries = {path: [sha256(file.data), file.executable] for path, file in self.files.items()}
        return json.dumps(entries, separators=(",", ":")).encode()

    @property
    def hash(self) -> str:
        return sha256(self.index)

    def changed(self, changes: Changes) -> "Snapshot":
        merged = {**self.files, **changes}
        return Snapshot({path: file for path, file in merged.items() if file is not None})

    def changes_from(self, base: "Snapshot") -> dict[str, File | None]:
        paths = sorted({*base.files, *self.files})
        return {p: self.files.get(p) for p in paths if self.files.get(p) != base.files.get(p)}


def take_snapshot(
    folder: Path, withheld: Sequence[str] = (), skip: Sequence[Path] = ()
) -> Snapshot:
    """The regular files of `folder`, without private and `withheld` ones or copies of those.

    Links are not followed. Raises QuarantineError if the folder is too large or unreadable.
    """
    files: dict[str, File] = {}
    size = 0
    try:
        secret = {(folder / path).read_bytes() for path in withheld if (folder / path).is_file()}
        records = {line for data in secret for line in data.splitlines() if line.startswith(b"{")}
        for path, info in walk(folder, skip):
            if not stat.S_ISREG(info.st_mode) or path_fault(path) or is_withheld(path, withheld):
                continue
            size += info.st_size
            if size > MAX_BYTES or len(files) >= MAX_FILES:
                raise QuarantineError(
                    f"{folder} holds more than {MAX_BYTES >> 20} MB or {MAX_FILES:,} files.",
                    "Put coldframe.toml in a smaller folder, or move data and build output away.",
                )
            with open(os.open(folder / path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as stream:
                data = stream.read()
            # An editor's stale copy of the cases has another name, and most of the same lines.
            is_copy = data in secret or len(records.intersection(data.splitlines())) > 1
            if not data or not is_copy:
                files[path] = File(data, bool(info.st_mode & stat.S_IXUSR))
    except OSError as error:
        raise QuarantineError(
            f"Cannot read {error.filename}: {error.strerror}.", "Make it readable, or move it away."
        ) from error
    return Snapshot(files)


def walk(
    folder: Path, skip: Sequence[Path] = (), prefix: str = ""
) -> Iterator[tuple[str, os.stat_result]]:
    """All that is no folder below `folder`, leaving out private names and Python environments."""
    for entry in sorted(folder.iterdir()):
        if is_private(entry.name) or entry in skip:
            continue
        info = entry.lstat()
        if not stat.S_ISDIR(info.st_mode):
            yield prefix + entry.name, info
        elif not (entry / "pyvenv.cfg").exists():
            yield from walk(entry, skip, f"{prefix}{entry.name}/")
