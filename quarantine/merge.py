"""Carry a change over to a source that has moved on, by a three-way merge of lines."""

from collections.abc import Sequence
from itertools import takewhile

from quarantine.errors import QuarantineError
from quarantine.matching import Allowance, Matcher
from quarantine.paths import is_changelog
from quarantine.snapshot import Changes, File, Snapshot

_Edit = tuple[int, int, tuple[bytes, ...]]
"""The old lines from and to, and what stands in their place."""


class _Clash(Exception):
    pass


def carry_over(changes: Changes, then: Snapshot, now: Snapshot) -> Changes:
    """What to change in `now` for the effect that `changes` had on `then`.

    Raises QuarantineError that names each conflict.
    """
    left, clashes = merged(changes, then, now, joins_changelogs=True)
    if clashes:
        places = ", ".join(f"{path} ({where})" for path, where in clashes.items())
        raise QuarantineError(
            f"It conflicts with what changed since in {places}.",
            "Your edit is untouched. Run a new cycle, or merge the candidate's patch by hand.",
        )
    if not left:
        raise QuarantineError("The source has this change already.", "Reject the candidate.")
    return left


def merged(
    changes: Changes, then: Snapshot, now: Snapshot, *, joins_changelogs: bool = False
) -> tuple[Changes, dict[str, str]]:
    """What is left to change in `now`, and where each file that cannot be merged clashes."""
    files, clashes, allowance = {}, {}, Allowance()
    for path, changed in changes.items():
        versions = then.files.get(path), now.files.get(path), changed
        try:
            files[path] = _merge(*versions, allowance, joins_changelogs and is_changelog(path))
        except _Clash as where:
            clashes[path] = str(where)
    return now.changed(files).changes_from(now), clashes


def holds(now: Snapshot, changes: Changes, then: Snapshot) -> bool:
    """Whether `now` has all that `changes` did to `then`, whatever else was edited around it."""
    left, clashes = merged(changes, then, now)
    return not left and all(
        _has_lines(then.files.get(path), changes[path], now.files.get(path)) for path in clashes
    )


def _has_lines(old: File | None, new: File | None, now: File | None) -> bool:
    """An edit right beside a change clashes with it, and yet leaves its lines as they are."""
    allowance = Allowance()
    if not (old and new and now and allowance.take_lines(old.data, new.data, now.data)):
        return False
    lines = new.data.splitlines(keepends=True)
    changed, edited = (_edits(lines, file.data, allowance) for file in (old, now))
    return not any(
        (at < end and start < to) if start < end else at <= start <= to
        for start, end, _ in changed
        for at, to, _ in edited
    ) and not any(_times(gone, now.data) > _times(gone, new.data) for _, _, gone in changed)


def _times(lines: Sequence[bytes], data: bytes) -> int:
    return data.count(b"".join(lines)) if lines else 0


def _merge(
    old: File | None, yours: File | None, theirs: File | None, allowance: Allowance, joins: bool
) -> File | None:
    if yours in (old, theirs):
        return theirs
    if old is None:
        raise _Clash("both added it")
    if yours is None or theirs is None:
        raise _Clash("one deleted it and the other changed it")
    executable = yours.executable if theirs.executable == old.executable else theirs.executable
    return File(_merge_data(old.data, yours.data, theirs.data, allowance, joins), executable)


def _merge_data(
    old: bytes, yours: bytes, theirs: bytes, allowance: Allowance, joins: bool
) -> bytes:
    if yours in (old, theirs):
        return theirs
    if theirs == old:
        return yours
    if any(b"\0" in data for data in (old, yours, theirs)):
        raise _Clash("a binary file")
    if not allowance.take_lines(old, yours, theirs):
        raise _Clash("too many lines to merge")
    lines = old.splitlines(keepends=True)
    edits = _edits(lines, yours, allowance), _edits(lines, theirs, allowance)
    return _edited(lines, *(_joined(*edits) if joins else edits))


def _joined(yours: set[_Edit], theirs: set[_Edit]) -> tuple[set[_Edit], set[_Edit]]:
    """Most changes add an entry at the top of the changelog. Both go in, under one heading."""
    added = {start: new for start, end, new in yours if start == end}
    for start, end, new in sorted(theirs):
        if start == end and (first := added.get(start)) and first[-1].endswith(b"\n"):
            head = _shared(first, new)
            tail = _shared(first[head:][::-1], new[head:][::-1])
            entry, place = new[head : len(new) - tail], len(first) - tail
            entry = () if b"\n" + b"".join(entry) in b"\n" + b"".join(first) else entry
            both = start, end, (*first[:place], *entry, *first[place:])
            yours, theirs = yours - {(start, end, first)} | {both}, theirs - {(start, end, new)}
    return yours, theirs


def _shared(one: Sequence[bytes], other: Sequence[bytes]) -> int:
    """How many lines both begin with."""
    return sum(takewhile(bool, map(bytes.__eq__, one, other)))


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
