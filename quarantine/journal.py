"""The record of one write to a source folder, and how to settle it after a crash.

A write is in doubt while its `pending` mark exists. Whether it counts is decided by the
caller's own record: `recover` keeps a write that was recorded and rolls back any other.
The journal outlives the write, because Undo is made from it.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from quarantine.blobs import Blobs, sync_folder, write_durably
from quarantine.errors import Conflict, QuarantineError
from quarantine.folder import Folder, parent_of


class Entry(BaseModel):
    path: str
    before: str | None  # SHA-256, or None where there is no file
    after: str | None
    mode_before: int | None
    mode_after: int | None


class Plan(BaseModel):
    format: Literal[1] = 1
    root: Path
    entries: list[Entry]
    folders_made: list[str]


@dataclass(frozen=True)
class Journal:
    folder: Path

    @property
    def backup(self) -> Blobs:
        return Blobs(self.folder / "backup")

    @property
    def plan(self) -> Plan:
        return Plan.model_validate_json((self.folder / "plan.json").read_bytes())

    def spare_names(self, index: int) -> tuple[str, str]:
        """Where, beside the file, its new content waits and its old content steps aside."""
        stem = f".coldframe-{self.folder.name}-{index}"
        return f"{stem}.new", f"{stem}.old"

    def begin(self, plan: Plan) -> None:
        write_durably(self.folder / "plan.json", plan.model_dump_json(indent=1).encode())
        write_durably(self.folder / "pending", b"")

    def settle(self, *, keep: bool) -> list[str]:
        """Finish or roll back; safe to repeat. Returns the paths left as a person edited them."""
        plan, conflicts = self.plan, []
        if not plan.root.is_dir():
            raise QuarantineError(
                f"An Apply or Undo in {plan.root} was interrupted, and that folder is gone.",
                f"Put it back, so that it can be repaired; or delete {self.folder / 'pending'}.",
            )
        for index, entry in enumerate(plan.entries):
            try:
                with parent_of(plan.root, entry.path) as (folder, name):
                    new, old = self.spare_names(index)
                    if not keep and not _roll_back(folder, name, old, entry):
                        conflicts.append(entry.path)
                    self._discard(folder, old, entry)
                    folder.remove(new)
                    folder.sync()
            except FileNotFoundError:
                continue  # the write never got as far as making this folder
            except Conflict:
                conflicts.append(entry.path)
        if not keep:
            remove_empty_folders(plan)
        (self.folder / "pending").unlink(missing_ok=True)
        sync_folder(self.folder)
        return conflicts

    def _discard(self, folder: Folder, old: str, entry: Entry) -> None:
        # An editor that had the file open may have written to it after it stepped aside.
        if folder.digest(old) not in (None, entry.before):
            name = entry.path.rpartition("/")[2]
            folder.rename_if_free(old, f"{name}.your-edit-{self.folder.name}")
        else:
            folder.remove(old)


def recover(journals: Path, recorded: Callable[[str], bool]) -> dict[str, list[str]]:
    """Settle each write in doubt. Returns the rolled-back ones, with their conflicts."""
    rolled_back = {}
    for mark in sorted(journals.glob("*/pending")):
        name = mark.parent.name
        keep = recorded(name)
        conflicts = Journal(mark.parent).settle(keep=keep)
        if not keep:
            rolled_back[name] = conflicts
    return rolled_back


def remove_empty_folders(plan: Plan) -> None:
    for path in sorted(plan.folders_made, reverse=True):
        with suppress(OSError, Conflict), parent_of(plan.root, path) as (folder, name):
            os.rmdir(name, dir_fd=folder.descriptor)


def _roll_back(folder: Folder, name: str, old: str, entry: Entry) -> bool:
    found, displaced = folder.digest(name), folder.info(old) is not None
    if not displaced and entry.before is not None:
        return found == entry.before  # not reached yet, or rolled back already
    if found is not None and found == entry.after:
        folder.remove(name)
    elif found is not None:
        return found == entry.before
    return not displaced or folder.rename_if_free(old, name)
