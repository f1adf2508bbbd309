"""Immutable versions of a target's files, named by their content."""

import hashlib
import json
import os
import stat
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from quarantine.errors import QuarantineError
from quarantine.git.ignore import Ignored, ignored_by, ignored_in
from quarantine.paths import is_private, is_withheld, path_fault

MAX_BYTES = 100 * 1024 * 1024
MAX_FILES = 20_000
_INSTALLED = ("pyvenv.cfg", "conda-meta")  # the marks of an environment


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

    @cached_property
    def ignores(self) -> Ignored:
        """Whether its own .gitignore files would keep a new path out of the next snapshot."""
        return ignored_by(lambda path: self.files.get(path, File(b"")).data)

    def changed(self, changes: Changes) -> "Snapshot":
        merged = {**self.files, **changes}
        return Snapshot({path: file for path, file in merged.items() if file is not None})

    def changes_from(self, base: "Snapshot") -> dict[str, File | None]:
        paths = sorted({*base.files, *self.files})
        return {p: self.files.get(p) for p in paths if self.files.get(p) != base.files.get(p)}


def take_snapshot(
    folder: Path,
    withheld: Sequence[str] = (),
    skip: Sequence[Path] = (),
    include: Sequence[str] = (),
) -> Snapshot:
    """The regular files of `folder`, without ignored, private and `withheld` ones.

    Copies of withheld files are left out too. `include` brings ignored and private files back.
    Links are not followed.
    Raises QuarantineError if the folder is too large or unreadable.
    """
    files: dict[str, File] = {}
    try:
        found = _within_limits(folder, _eligible(folder, withheld, skip, include))
        own = (folder / path for path in withheld if (folder / path).is_file())
        copies = [_withheld_content(path) for path in own]
        lines = {line for data in copies for line in data.splitlines()}
        for path, info in found.items():
            with open(os.open(folder / path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as stream:
                data = stream.read()
            if not data or not (data in copies or _repeats(data, lines)):
                files[path] = File(data, bool(info.st_mode & stat.S_IXUSR))
    except OSError as error:
        raise QuarantineError(
            f"Cannot read {error.filename}: {error.strerror}.", "Make it readable, or move it away."
        ) from error
    return Snapshot(files)


def walk(
    folder: Path, skip: Sequence[Path] = (), ignored: Ignored | None = None, prefix: str = ""
) -> Iterator[tuple[str, os.stat_result]]:
    """All that is no folder below `folder`, leaving out what is ignored, private or installed."""
    ignored = ignored or ignored_in(folder)
    for entry in sorted(folder.iterdir()):
        if is_private(entry.name) or entry in skip:
            continue
        info, path = entry.lstat(), prefix + entry.name
        if not stat.S_ISDIR(info.st_mode):
            if not ignored(path):
                yield path, info
        elif not ignored(f"{path}/") and not any((entry / mark).exists() for mark in _INSTALLED):
            yield from walk(entry, skip, ignored, f"{path}/")


def _eligible(
    folder: Path, withheld: Sequence[str], skip: Sequence[Path], include: Sequence[str]
) -> Iterator[tuple[str, os.stat_result]]:
    globs = (f"{glob}/*" if glob.endswith("**") else glob for glob in include)
    extra = (
        (str(path.relative_to(folder)), path.lstat())
        for glob in globs
        for path in folder.glob(glob)
        if ".git" not in path.parts
        and path.resolve() == folder.resolve() / path.relative_to(folder)
    )
    for path, info in chain(walk(folder, skip), extra):
        if stat.S_ISREG(info.st_mode) and not path_fault(path) and not is_withheld(path, withheld):
            yield path, info


def _within_limits(
    folder: Path, entries: Iterator[tuple[str, os.stat_result]]
) -> dict[str, os.stat_result]:
    """Judged by sizes alone, so that a large folder is refused before it is read."""
    found = dict(islice(entries, MAX_FILES + 1))
    if len(found) <= MAX_FILES and sum(info.st_size for info in found.values()) <= MAX_BYTES:
        return found
    weights: Counter[str] = Counter()
    for path, info in found.items():
        part = path if info.st_size > MAX_BYTES / 2 else path.partition("/")[0]
        weights[part] += 1 if len(found) > MAX_FILES else info.st_size
    raise QuarantineError(
        f"{folder} holds more than {MAX_BYTES >> 20} MB or {MAX_FILES:,} files; "
        f"the largest part is {weights.most_common(1)[0][0]}.",
        "List data and build output in .gitignore, or put coldframe.toml in a smaller folder.",
    )


def _withheld_content(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise QuarantineError(
            f"{path} is larger than {MAX_BYTES >> 20} MB, and by its name it may hold answers.",
            "Move it out of the folder.",
        )
    return path.read_bytes()


def _repeats(data: bytes, answers: set[bytes]) -> bool:
    """An editor's stale copy of the cases has another name, and most of the same lines."""
    lines = {line for line in data.splitlines() if len(line) > 3} if answers else set()
    shared = lines & answers
    records = sum(line.startswith(b"{") for line in shared)
    return records > 1 or (len(shared) > 2 and len(shared) > len(lines) / 2)
