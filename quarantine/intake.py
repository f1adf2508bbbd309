"""Turn a change made elsewhere, a folder or a tar.gz, into an archive."""

import glob
import stat
from collections.abc import Mapping
from pathlib import Path

from quarantine.archive import MANIFEST, Rules, pack
from quarantine.errors import QuarantineError, Rejected
from quarantine.paths import matches, write_fault
from quarantine.snapshot import File, Snapshot, take_snapshot, walk
from quarantine.tar import read_tar

_MARK_OF_A_WHOLE_COPY = "coldframe.toml"


def from_folder(folder: Path, source: Path, base: Snapshot, rules: Rules) -> bytes:
    """Raises Rejected for a link or special file that the source does not have."""
    special = [
        f"{path!r} is a link or a special file."
        for path, info in walk(folder)
        if not stat.S_ISREG(info.st_mode) and not _same_link(folder / path, source / path)
    ]
    if special:
        raise Rejected(special)
    # A file that the source tracks is no deletion merely because the copy's rules ignore it.
    copy = take_snapshot(folder, include=[glob.escape(path) for path in base.files])
    return _difference(copy.files, source, base, rules)


def from_tar(data: bytes, source: Path, base: Snapshot, rules: Rules) -> bytes:
    """An archive is taken byte for byte; a plain tar.gz is read like a folder. Raises Rejected."""
    files = read_tar(data, whole_copy_mark=_MARK_OF_A_WHOLE_COPY)
    if MANIFEST in files and (MANIFEST not in base.files or b'"replaces"' in files[MANIFEST].data):
        return data
    tops = {path.partition("/")[0] for path in files if not path.startswith("._")}
    inner = {path.partition("/")[2]: file for path, file in files.items() if "/" in path}
    known = {path.partition("/")[0] for path in base.files}
    editable = any(matches(path, rules.editable) for path in files)
    # `tar -czf change.tar.gz folder` puts everything below one name that means nothing here.
    meaningless = not tops & known and not editable and bool(inner)
    wrapped = len(tops) == 1 and (_MARK_OF_A_WHOLE_COPY in inner or meaningless)
    return _difference(inner if wrapped else files, source, base, rules)


def _difference(files: Mapping[str, File], source: Path, base: Snapshot, rules: Rules) -> bytes:
    """Changes to files that are not editable stay in, so that the checks name them."""
    whole = _MARK_OF_A_WHOLE_COPY in files
    changes: dict[str, File | None] = {
        path: file
        for path, file in files.items()
        if not _unchanged(path, file, source, base)
        and not _is_garbage(path)
        and not (whole and path not in base.files and base.ignores(path))
    }
    if whole:
        gone = (path for path in base.files if path not in files)
        changes |= {p: None for p in gone if not write_fault(p, rules.editable, rules.withheld)}
    if not changes:
        raise QuarantineError(
            f"Nothing submitted differs from the source of {rules.target}.",
            f"Edit a copy of {source}, and submit that copy.",
        )
    return pack(rules.target, base, changes)


def _unchanged(path: str, file: File, source: Path, base: Snapshot) -> bool:
    if path in base.files:
        return base.files[path] == file
    own = source / path
    return own.is_file() and own.stat().st_size == len(file.data) and own.read_bytes() == file.data


def _is_garbage(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.endswith(".pyc") or name.startswith(("._", ".DS_"))


def _same_link(one: Path, other: Path) -> bool:
    return one.is_symlink() and other.is_symlink() and one.readlink() == other.readlink()
