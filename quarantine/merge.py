"""Carry a change over to a source that has moved on, by a three-way merge of lines."""

from collections.abc import Sequence

from quarantine.errors import QuarantineError
from quarantine.matching import Allowance, Matcher
from quarantine.snapshot import Changes, File, Snapshot

_Edit = tuple[int, int, tuple[bytes, ...]]
"""The old lines from and to, and what stands in their place."""


class _Clash(Exception):
    pass


def carry_over(changes: Changes, then: Snapshot, now: Snapshot) -> Changes:
    """What to change in `now` for the effect that `changes` had on `then`.

    Raises QuarantineError that names each conflict.
    """
    merged, conflicts, allowance = {}, [], Allowance()
    for path, changed in changes.items():
        try:
            merged[path] = _merge(then.files.get(path), now.files.get(path), changed, allowance)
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


def _merge(
    old: File | None, yours: File | None, theirs: File | None, allowance: Allowance
) -> File | None:
    if yours in (old, theirs):
        return theirs
    if old is None:
        raise _Clash("both added it")
    if yours is None or theirs is None:
        raise _Clash("one deleted it and the other changed it")
    executable = yours.executable if theirs.executable == old.executable else theirs.executable
    return File(_merge_data(old.data, yours.data, theirs.data, allowance), executable)


def _merge_data(old: bytes, yours: bytes, theirs: bytes, allowance: Allowance) -> bytes:
    if yours in (old, theirs):
        return theirs
    if theirs == old:
        return yours
    if any(b"\0" in data for data in (old, yours, theirs)):
        raise _Clash("a binary file")
    if not allowance.take_lines(old, yours, theirs):
        raise _Clash("too many lines to merge")
    lines = old.splitlines(keepends=True)
    return _edited(lines, _edits(lines, yours, allowance), _edits(lines, theirs, allowance))


def _edited(old: Sequence[bytes], yours: set[_Edit], theirs: set[_Edit]) -> bytes:
    """Like git, it takes two edits that touch for a conflict, even if they do not overlap."""
    lines, reached = list[bytes](), -1
    for start, end, new in sorted(yours | theirs):
        if start <= reached:
            moved = sum(len(text) - (to - at) for at, to, text in yours if to < start)
            raise _Clash(f"near line {start + moved + 1}")
        lines += [*old[max(reached, 0) : start], *new]
        reached = end
    return b"".join([*lines, *old[max(reached, 0) :]])


def _edits(old: Sequence[bytes], data: bytes, allowance: Allowance) -> set[_Edit]:
    new = data.splitlines(keepends=True)
    opcodes = Matcher(old, new, allowance).get_opcodes()
    return {(i1, i2, tuple(new[j1:j2])) for tag, i1, i2, j1, j2 in opcodes if tag != "equal"}
