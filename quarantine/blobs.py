"""Snapshots, archives and other content on disk, each under its SHA-256."""

import fcntl
import json
import os
from contextlib import suppress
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
        """Content that is there already counts as new again, which keeps `remove_if_older` off."""
        digest = sha256(data)
        path = self.path(digest)
        with suppress(FileNotFoundError, PermissionError), path.open("rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH)
            os.utime(path)
            if stream.read() == data:
                return digest
        write_durably(path, data)
        return digest

    def remove_if_older(self, digest: str, moment: float) -> bool:
        """Remove it unless it was put after `moment`, even by a process that is doing so now."""
        path = self.path(digest)
        with suppress(FileNotFoundError), path.open("r+b") as stream:
            fcntl.flock(stream, fcntl.LOCK_EX)
            if path.stat().st_mtime < moment:
                path.unlink()
                return True
        return False

    def digests(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob(f"??/{'[0-9a-f]' * 64}"))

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


def write_durably(path: Path, data: bytes, *, private: bool = False) -> None:
    """After a crash, `path` is either whole or as it was. Only its owner reads a private one."""
    make_folder_durably(path.parent)
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.draft")
    try:
        if private:
            draft.touch(0o600)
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
