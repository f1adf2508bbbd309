"""A change as a deterministic tar.gz: `manifest.json`, and the new files under `files/`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from quarantine.errors import Conflict, Rejected
from quarantine.paths import clashes, write_fault
from quarantine.snapshot import Changes, File, Snapshot, sha256
from quarantine.tar import read_tar, write_tar

MANIFEST = "manifest.json"
_FILES = "files/"


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    format: Literal[1]
    target: str
    base: str
    files: dict[str, str]  # SHA-256 of each new content
    deletions: list[str]
    replaces: dict[str, str]  # SHA-256 of each file that is overwritten or deleted


@dataclass(frozen=True)
class Rules:
    """What a target lets an archive touch."""

    target: str
    editable: Sequence[str]
    withheld: Sequence[str] = ()


@dataclass(frozen=True)
class Archive:
    manifest: Manifest
    changes: Changes

    def onto(self, base: Snapshot, then: Snapshot | None = None) -> Snapshot:
        """`base` with the change made. Raises Conflict if a file it touches has moved on.

        A mode is part of a file's version. The manifest has none, so they are compared with those
        of `then`, the source that the change was last scored on.
        """
        if moved := self._moved(base, then):
            raise Conflict(
                moved,
                remedy="Your edit is untouched. Reload the candidate's page, and press "
                "“Carry over and score” to merge the two.",
            )
        return base.changed(self.changes)

    def fits(self, base: Snapshot, then: Snapshot | None = None) -> bool:
        return not self._moved(base, then)

    def _moved(self, base: Snapshot, then: Snapshot | None) -> list[str]:
        found = {path: sha256(base.files[path].data) for path in self.changes if path in base.files}
        return [
            path
            for path in self.changes
            if found.get(path) != self.manifest.replaces.get(path)
            or (then and base.files.get(path) != then.files.get(path))
        ]


def pack(target: str, base: Snapshot, changes: Changes) -> bytes:
    written = {path: file for path, file in sorted(changes.items()) if file is not None}
    manifest = Manifest(
        format=1,
        target=target,
        base=base.hash,
        files={path: sha256(file.data) for path, file in written.items()},
        deletions=sorted(set(changes) - set(written)),
        replaces={p: sha256(base.files[p].data) for p in sorted(changes) if p in base.files},
    )
    entries = {_FILES + path: file for path, file in written.items()}
    return write_tar({MANIFEST: File(manifest.model_dump_json(indent=1).encode()), **entries})


def unpack(data: bytes) -> Archive:
    """Read an archive and compare it with its manifest. Raises Rejected."""
    entries = read_tar(data)
    manifest = _manifest(entries.pop(MANIFEST, File(b"")))
    listed = {_FILES + path: digest for path, digest in manifest.files.items()}
    found = {path: sha256(file.data) for path, file in entries.items()}
    faults = [
        f"{path!r} does not match the manifest."
        for path in sorted({*listed, *found})
        if listed.get(path) != found.get(path)
    ]
    faults += [
        f"{p!r} is both written and deleted." for p in manifest.deletions if p in manifest.files
    ]
    if faults:
        raise Rejected(faults)
    written = {path: entries[_FILES + path] for path in manifest.files}
    return Archive(manifest, {**written, **dict.fromkeys(manifest.deletions)})


def check(archive: Archive, rules: Rules, base: Snapshot) -> None:
    """Raises Rejected, with every reason, unless the target allows this change."""
    faults = [
        f"{path!r} {fault}."
        for path in archive.changes
        if (fault := write_fault(path, rules.editable, rules.withheld))
    ]
    new = [path for path in archive.changes if path not in base.files]
    faults += clashes(new, base.files if faults else [*base.files, *rules.withheld])
    if not faults:  # only plain paths are put to the ignore rules
        faults = [f"{path!r} is ignored by .gitignore." for path in new if base.ignores(path)]
    if archive.manifest.target != rules.target:
        faults.append(f"The archive is for the target {archive.manifest.target!r}.")
    if faults:
        raise Rejected(faults)


def _manifest(file: File) -> Manifest:
    try:
        return Manifest.model_validate_json(file.data)
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format",) and first["type"] == "literal_error":
            reason = f"The archive has format {first['input']!r}; upgrade Coldframe to read it."
        else:
            where = ".".join(map(str, first["loc"])) or "the whole"
            reason = f"The archive's {MANIFEST} is missing or damaged ({where}: {first['msg']})."
        raise Rejected([reason]) from error
