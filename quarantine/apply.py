"""Write a change to a source folder, wholly or not at all, and take it back.

The caller holds the target's lock. Both operations are context managers: the body records
that the write happened, and if the body fails the write is rolled back. A body that cannot tell
whether it recorded the write raises InDoubt, which leaves the write to recovery.
"""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from quarantine.archive import Archive
from quarantine.errors import Conflict, InDoubt, QuarantineError
from quarantine.folder import parent_of
from quarantine.journal import Entry, Journal, Plan
from quarantine.reversal import Reversal
from quarantine.snapshot import Snapshot, sha256


@dataclass(frozen=True)
class _Edit:
    path: str
    expected: str | None  # SHA-256 of the file that must be there now
    data: bytes | None
    mode: Callable[[int | None], int]  # from that of the file that is there


@contextmanager
def applying(
    archive: Archive, root: Path, journal: Journal, base: Snapshot | None = None, branch: str = ""
) -> Iterator[None]:
    """Raises Conflict if a file is not the one that the archive replaces.

    A mode that the archive has as `base` has it stays as it is found.
    """
    edits = []
    for path, file in archive.changes.items():
        old = base.files.get(path) if base else None
        sets_mode = file and not (old and old.executable == file.executable)
        mode = partial(_mode, executable=file.executable if file and sets_mode else None)
        expected = archive.manifest.replaces.get(path)
        edits.append(_Edit(path, expected, file.data if file else None, mode))
    with _writing(edits, root, journal, branch=branch):
        yield


@contextmanager
def undoing(
    applied: Journal, root: Path, journal: Journal, reversal: Reversal | None = None
) -> Iterator[None]:
    """Raises Conflict if a file is no longer as Apply left it, or else as `reversal` found it."""
    plan, edits = applied.plan, []
    merge = reversal if reversal and not reversal.is_exact else None
    for entry in plan.entries:
        if not merge:
            data = applied.backup.get(entry.before) if entry.before else None
            edits.append(_Edit(entry.path, entry.after, data, entry.mode_undone))
        elif entry.path in merge.changes:
            old, new = merge.now.files.get(entry.path), merge.changes[entry.path]
            expected = sha256(old.data) if old else None
            edits.append(_Edit(entry.path, expected, new.data if new else None, entry.mode_undone))
    reviewed = merge.hash if merge else ""
    with _writing(edits, root, journal, folders_emptied=plan.folders_made, reviewed=reviewed):
        yield


@contextmanager
def _writing(
    edits: Sequence[_Edit], root: Path, journal: Journal, **more: object
) -> Iterator[None]:
    """`more` are further fields of the plan."""
    try:
        with _disk_faults(root):
            plan = _plan(edits, root, journal).model_copy(update=more)
            journal.begin(plan)
    except BaseException:
        with suppress(OSError):
            journal.drop()
        raise
    try:
        with _disk_faults(root):
            _stage(edits, plan, journal)
            _swap(plan, journal)
        yield
    except InDoubt:
        raise
    except BaseException:
        try:
            journal.commit_or_roll_back(keep=False)
        except OSError as error:
            raise InDoubt(f"Writing to {root} failed: {error.strerror}.") from error
        raise
    # The write is recorded. If tidying up fails, the next recovery finishes it.
    with suppress(Exception):
        journal.commit_or_roll_back(keep=True)


def _plan(edits: Sequence[_Edit], root: Path, journal: Journal) -> Plan:
    """Compare every file with what is expected, and back it up, before any is touched."""
    entries, conflicts = [], []
    for edit in edits:
        found = mode = None
        with suppress(FileNotFoundError), parent_of(root, edit.path) as (folder, name):
            found = folder.digest(name)
            if found == edit.expected and (mode := folder.mode(name)) is not None:
                found = journal.backup.put(folder.read(name))
        if found != edit.expected:
            conflicts.append(edit.path)
        entries.append(
            Entry(
                path=edit.path,
                before=edit.expected,
                after=None if edit.data is None else sha256(edit.data),
                mode_before=mode,
                mode_after=None if edit.data is None else edit.mode(mode),
            )
        )
    if conflicts:
        raise Conflict(conflicts)
    parents = {str(parent) for edit in edits for parent in PurePosixPath(edit.path).parents}
    missing = sorted(parent for parent in parents if not os.path.lexists(root / parent))
    return Plan(root=root, entries=entries, folders_made=missing, subject=journal.subject)


def _mode(found: int | None, executable: bool | None) -> int:
    mode = 0o644 if found is None else found
    if executable is None or executable == bool(mode & stat.S_IXUSR):
        return mode
    if executable:
        return mode | (mode & 0o444) >> 2  # whoever may read it may run it
    return mode & ~0o111


def _stage(edits: Sequence[_Edit], plan: Plan, journal: Journal) -> None:
    """All that needs disk space happens here, while the source is still whole."""
    for index, (edit, entry) in enumerate(zip(edits, plan.entries, strict=True)):
        if edit.data is not None and entry.mode_after is not None:
            with parent_of(plan.root, edit.path, create=True) as (folder, name):
                new, _ = journal.spare_names(index)
                folder.create(new, edit.data, entry.mode_after, owner=folder.info(name))


def _swap(plan: Plan, journal: Journal) -> None:
    """A file is checked after it has stepped aside, so no edit slips in behind the check."""
    for index, entry in enumerate(plan.entries):
        new, old = journal.spare_names(index)
        with parent_of(plan.root, entry.path) as (folder, name):
            if entry.before:
                with suppress(FileNotFoundError):
                    folder.rename(name, old)
                if (folder.digest(old), folder.mode(old)) != (entry.before, entry.mode_before):
                    raise Conflict([entry.path])
            if entry.after and not folder.rename_if_free(new, name):
                raise Conflict([entry.path])
            folder.sync()


@contextmanager
def _disk_faults(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise QuarantineError(
            f"Writing to {root} failed: {error.strerror}. The change was not made.",
            "Check the free space and the folder's permissions, then try again.",
        ) from error
