"""Snapshots, archives and other content on disk, each under its SHA-256."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from quarantine.errors import QuarantineError
from quarantine.snapshot import File, Snapshot, sha256


@dataclass(frozen=True)
class Blobs:
    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest

    def put(self, data: bytes) -> str:
        digest = sha256(data)
        path = self.path(digest)
        if not path.exists() or path.read_bytes() != data:
            write_durably(path, data)
        return digest

    def get(self, digest: str) -> bytes:
        """Raises QuarantineError unless the content still has that hash."""
        path = self.path(digest)
        if path.exists() and sha256(data := path.read_bytes()) == digest:
            return data
        raise QuarantineError(
            f"The stored file {path} is missing or no longer matches its SHA-256.",
            "Restore it from a backup, or make the candidate again.",
        )

    def put_snapshot(self, snapshot: Snapshot) -> str:
        for file in snapshot.files.values():
            self.put(file.data)
        return self.put(snapshot.index)

    def get_snapshot(self, digest: str) -> Snapshot:
        index = json.loads(self.get(digest))
        return Snapshot({path: File(self.get(blob), x) for path, (blob, x) in index.items()})


def write_durably(path: Path, data: bytes) -> None:
    """After a crash, `path` is either whole or as it was."""
    make_folder_durably(path.parent)
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.draft")
    try:
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def make_folder_durably(folder: Path) -> None:
    if not folder.is_dir():
        make_folder_durably(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
