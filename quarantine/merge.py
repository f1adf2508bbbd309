"""Carry a change over to a source that has moved on, by a three-way merge of lines."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from quarantine.errors import QuarantineError
from quarantine.snapshot import Changes, File, Snapshot

_Edit = tuple[int, int, tuple[bytes, ...]]
"""The old lines from and to, and what stands in their place."""


class _Clash(Exception):
    pass


def carry_over(changes: Changes, then: Snapshot, now: Snapshot) -> Changes:
    """What to change in `now` for the effect that `changes` had on `then`.

    Raises QuarantineError that names each conflict.
    """
    merged, conflicts = {}, []
    for path, changed in changes.items():
        try:
            merged[path] = _merge(then.files.get(path), now.files.get(path), changed)
        except _Clash as where:
            conflicts.append(f"{path} ({where})")
    if conflicts:
        raise QuarantineError(
            f"It conflicts with what changed since in {', '.join(conflicts)}.",
            "Your edit is untouched. Run a new cycle, or merge the candidate's patch by hand.",
        )
    if not (left := now.changed(merged).changes_from(now)):
        raise QuarantineError("The source has this change already.", "Reject the candidate.")
    return left


def _merge(old: File | None, yours: File | None, theirs: File | None) -> File | None:
    if yours in (old, theirs):
        return theirs
    if old is None:
        raise _Clash("both added it")
    if yours is None or theirs is None:
        raise _Clash("one deleted it and the other changed it")
    versions = [file.data for file in (old, yours, theirs)]
    if any(b"\0" in data for data in versions) and len(set(versions)) == 3:
        raise _Clash("a binary file")
    executable = yours.executable if theirs.executable == old.executable else theirs.executable
    return File(_merge_lines(*(data.splitlines(keepends=True) for data in versions)), executable)


def _merge_lines(old: Sequence[bytes], yours: Sequence[bytes], theirs: Sequence[bytes]) -> bytes:
    """Like git, it takes two edits that touch for a conflict, even if they do not overlap."""
    own, lines, reached = _edits(old, yours), list[bytes](), -1
    for start, end, new in sorted(own | _edits(old, theirs)):
        if start <= reached:
            moved = sum(len(text) - (to - at) for at, to, text in own if to < start)
            raise _Clash(f"near line {start + moved + 1}")
        lines += [*old[max(reached, 0) : start], *new]
        reached = end
    return b"".join([*lines, *old[max(reached, 0) :]])


def _edits(old: Sequence[bytes], new: Sequence[bytes]) -> set[_Edit]:
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return {(i1, i2, tuple(new[j1:j2])) for tag, i1, i2, j1, j2 in steps if tag != "equal"}
