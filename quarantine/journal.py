"""The record of one write to a source folder, and how to settle it after a crash.

A write is in doubt while its `pending` mark exists. Whether it counts is decided by the
caller's own record: `recover` keeps a write that was recorded and rolls back any other.
The journal of a write that counts is kept, because Undo is made from it; so is one with a conflict.
"""

import errno
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from quarantine.blobs import Blobs, sync_folder, write_durably
from quarantine.errors import Conflict, QuarantineError
from quarantine.folder import Folder, parent_of

_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EIO)


class Entry(BaseModel):
    path: str
    before: str | None  # SHA-256, or None where there is no file
    after: str | None
    mode_before: int | None
    mode_after: int | None

    def mode_undone(self, found: int | None) -> int:
        """The mode from before, with each bit that a person has changed since as it is `found`."""
        before = 0o644 if self.mode_before is None else self.mode_before
        theirs = 0 if found is None or self.mode_after is None else found ^ self.mode_after
        return before & ~theirs | (found or 0) & theirs


class Plan(BaseModel):
    format: Literal[1] = 1
    root: Path
    entries: list[Entry]
    folders_made: list[str]
    folders_emptied: list[str] = []  # by an Undo, of those that its Apply made
    subject: str = ""  # the caller's name for what is written
    branch: str = ""  # that git had checked out
    reviewed: str = ""  # the hash of a reversal that kept later edits


Witness = Callable[["Journal", list[str]], None]
"""Told of the paths that a person edited meanwhile, before the write stops being in doubt."""


@dataclass(frozen=True)
class Journal:
    folder: Path
    subject: str = ""
    witness: Witness | None = None

    @property
    def backup(self) -> Blobs:
        return Blobs(self.folder / "backup")

    @property
    def plan(self) -> Plan:
        path = self.folder / "plan.json"
        try:
            return Plan.model_validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError) as error:
            raise QuarantineError(
                f"The journal {path} is missing or damaged, or a newer Coldframe wrote it.",
                f"Restore it from a backup. The earlier files are in {self.backup.folder}.",
            ) from error

    def spare_names(self, index: int) -> tuple[str, str]:
        """Where, beside the file, its new content waits and its old content steps aside."""
        return self._spare(index, "new"), self._spare(index, "old")

    def begin(self, plan: Plan) -> None:
        """The plan comes last and goes first: a journal without one has touched nothing."""
        write_durably(self.folder / "pending", b"")
        write_durably(self.folder / "plan.json", plan.model_dump_json(indent=1).encode())

    def drop(self) -> None:
        (self.folder / "plan.json").unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def commit_or_roll_back(self, *, keep: bool) -> list[str]:
        """Finish or roll back; safe to repeat. Returns the paths that hold a person's edit."""
        plan, conflicts, faults = self.plan, [], []
        if not plan.root.is_dir():
            raise QuarantineError(
                f"An Apply or Undo in {plan.root} was interrupted, and that folder is gone.",
                "Put it back, or name its new place with `coldframe target move`, so that it can "
                f"be repaired; or delete {self.folder / 'pending'}.",
            )
        for index, entry in enumerate(plan.entries):
            try:
                conflicts += self._finish_file(plan.root, index, entry, keep)
            except FileNotFoundError:  # its folder was never made, or a person took it away
                if entry.before and not keep:
                    conflicts.append(entry.path)
            except Conflict:
                conflicts.append(entry.path)
            except OSError as fault:  # the other files can still be put right
                faults.append(fault)
        _remove_if_empty(plan.root, plan.folders_emptied if keep else plan.folders_made)
        if faults:
            raise faults[0]
        if conflicts and self.witness:
            self.witness(self, conflicts)
        if keep or conflicts:
            (self.folder / "pending").unlink(missing_ok=True)
            sync_folder(self.folder)
        else:
            self.drop()
        return conflicts

    def _finish_file(self, root: Path, index: int, entry: Entry, keep: bool) -> list[str]:
        new, old = self.spare_names(index)
        out = self._spare(index, "out")  # where the new content steps aside in a rollback
        conflicts = []
        with parent_of(root, entry.path) as (folder, name):
            folder.remove(new)
            if not keep and not _roll_back(folder, name, old, out, entry):
                conflicts.append(entry.path)
            # An editor that had the file open may have written to it after it stepped aside.
            saved = f"{name.encode()[:200].decode(errors='ignore')}.your-edit-{self.folder.name}"
            for spare, ours, own in ((old, entry.before, saved), (out, entry.after, f"{saved}-2")):
                if folder.digest(spare) in (None, ours):
                    folder.remove(spare)
                else:
                    folder.rename_if_free(spare, own)
                if folder.info(own):
                    conflicts.append(entry.path.removesuffix(name) + own)
            folder.sync()
        return conflicts

    def _spare(self, index: int, ending: str) -> str:
        return f".coldframe-{self.folder.name}-{index}.{ending}"


def recover(
    journals: Path, recorded: Callable[[str], bool], witness: Witness | None = None
) -> dict[str, list[str]]:
    """Settle each write in doubt. Returns the rolled-back ones, with their conflicts."""
    rolled_back = {}
    for folder in sorted(journals.glob("*/")):
        journal, names = Journal(folder, witness=witness), os.listdir(folder)
        if "plan.json" not in names:
            if not recorded(folder.name):
                journal.drop()
        elif "pending" in names:
            keep = recorded(folder.name)
            conflicts = journal.commit_or_roll_back(keep=keep)
            if not keep:
                rolled_back[folder.name] = conflicts
    return rolled_back


def follow_move(journals: Path, root: Path) -> None:
    """The source folder has moved to `root`, so a write in doubt is settled there."""
    for pending in journals.glob("*/pending"):
        if (pending.parent / "plan.json").exists():
            journal = Journal(pending.parent)
            journal.begin(journal.plan.model_copy(update={"root": root}))


def _remove_if_empty(root: Path, folders: list[str]) -> None:
    for path in sorted(folders, reverse=True):
        try:
            with suppress(Conflict), parent_of(root, path) as (folder, name):
                os.rmdir(name, dir_fd=folder.descriptor)
        except OSError as error:
            if error.errno in _DISK_FAULTS:
                raise


def _roll_back(folder: Folder, name: str, old: str, out: str, entry: Entry) -> bool:
    """Whether the file is as before. As on the way in, it is checked after it has stepped aside."""
    displaced = folder.info(old) is not None
    if (displaced or not entry.before) and entry.after and folder.digest(name) == entry.after:
        if displaced and (mode := folder.mode(name)) != entry.mode_after:
            folder.chmod(old, entry.mode_undone(mode))
        folder.rename(name, out)
    if folder.digest(out) not in (None, entry.after):
        folder.rename_if_free(out, name)
    if displaced:
        folder.rename_if_free(old, name)
    return folder.digest(name) == entry.before
