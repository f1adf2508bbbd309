"""What has become of an applied change in its folder, and what would take it out again."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from quarantine.archive import Archive
from quarantine.errors import Conflict
from quarantine.folder import parent_of
from quarantine.journal import Journal
from quarantine.merge import holds, merged
from quarantine.snapshot import MAX_BYTES, Changes, File, Snapshot, sha256, walk


@dataclass(frozen=True)
class Reversal:
    """The change's files as they are now, and what Undo would write."""

    now: Snapshot
    changes: Changes
    is_exact: bool  # no file was edited after the Apply, so there is nothing new to review

    @property
    def hash(self) -> str:
        return sha256(self.now.index + self.now.changed(self.changes).index)


@dataclass(frozen=True)
class AppliedChange:
    """The files that an Apply touched, as it found them and as it left them."""

    before: Snapshot
    after: Snapshot

    @classmethod
    def of(cls, journal: Journal, archive: Archive) -> "AppliedChange":
        before, after = {}, {}
        for entry in journal.plan.entries:
            if entry.before:
                before[entry.path] = _file(journal.backup.get(entry.before), entry.mode_before)
            if written := archive.changes.get(entry.path):
                after[entry.path] = _file(written.data, entry.mode_after)
        return cls(Snapshot(before), Snapshot(after))

    @property
    def paths(self) -> list[str]:
        return sorted({*self.before.files, *self.after.files})

    def is_in(self, now: Snapshot) -> bool:
        return holds(now, self.after.changes_from(self.before), self.before)

    def is_gone_from(self, now: Snapshot) -> bool:
        return holds(now, self.before.changes_from(self.after), self.after)

    def reversal(self, now: Snapshot) -> Reversal:
        """Raises Conflict where a later edit overlaps the change."""
        back = self.before.changes_from(self.after)
        if _contents(now) == _contents(self.after):
            return Reversal(now, back, is_exact=True)
        changes, clashes = merged(back, self.after, now)
        if clashes:
            places = ", ".join(f"{path} ({where})" for path, where in clashes.items())
            raise Conflict(
                list(clashes),
                f"The change overlaps what changed in the meantime in {places}.",
                "Your edit is untouched. Undo cannot part the two, so take the change out by hand, "
                "with its diff as a guide; it then counts as undone.",
            )
        return Reversal(now, changes, is_exact=False)

    def renamed(self, root: Path, now: Snapshot) -> dict[str, str]:
        """For each of its files that is missing, another path with the same content, if any."""
        lost = {path: file.data for path, file in self.after.files.items() if path not in now.files}
        sizes, found = {len(data) for data in lost.values() if data}, dict[str, str]()
        for other, info in walk(root) if sizes else ():
            if stat.S_ISREG(info.st_mode) and info.st_size in sizes and other not in now.files:
                data = (root / other).read_bytes()
                found |= {path: other for path in lost if lost[path] == data}
        return found


def read_files(root: Path, paths: Iterable[str]) -> Snapshot:
    """Those that exist, ignored or not. Raises Conflict for a link or a folder in one's place."""
    os.stat(root)  # or every file would seem deleted
    files = {}
    for path in paths:
        with suppress(FileNotFoundError), parent_of(root, path) as (folder, name):
            if info := folder.info(name):
                if not stat.S_ISREG(info.st_mode) or info.st_size > MAX_BYTES:
                    raise Conflict(
                        [path],
                        f"{path} is now a link, a folder or a very large file.",
                        "Move that out of the way, or take the change out by hand.",
                    )
                files[path] = _file(folder.read(name), info.st_mode)
    return Snapshot(files)


def _file(data: bytes, mode: int | None) -> File:
    return File(data, bool((mode or 0) & stat.S_IXUSR))


def _contents(snapshot: Snapshot) -> dict[str, bytes]:
    return {path: file.data for path, file in snapshot.files.items()}
