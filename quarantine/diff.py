"""What differs between two snapshots, line by line."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from quarantine.snapshot import File, Snapshot

_CONTEXT = 3


@dataclass(frozen=True)
class Line:
    old: int | None  # numbers count from 1; None on the side that lacks the line
    new: int | None
    text: str  # with its line ending

    @property
    def kind(self) -> Literal["added", "removed", "same"]:
        return "added" if self.old is None else "removed" if self.new is None else "same"

    @property
    def ending(self) -> str:
        """The line ending in words, unless it is a plain line feed."""
        names = {"\r\n": "CRLF", "\n": "", "\r": "CR", "": "no line ending"}
        return next(name for ending, name in names.items() if self.text.endswith(ending))


@dataclass(frozen=True)
class FileDiff:
    path: str
    before: File | None
    after: File | None
    hunks: tuple[tuple[Line, ...], ...]
    binary: bool

    def count(self, kind: str) -> int:
        return sum(line.kind == kind for hunk in self.hunks for line in hunk)

    @property
    def notes(self) -> list[str]:
        """All that changed and that the lines do not show."""
        was, now = (bool(file and file.executable) for file in (self.before, self.after))
        facts = {
            "new file": self.before is None,
            "deleted": self.after is None,
            "binary content, not shown": self.binary,
            "now executable": now and not was,
            "no longer executable": was and not now and self.after is not None,
        }
        return [note for note, holds in facts.items() if holds]


def diff(base: Snapshot, candidate: Snapshot) -> list[FileDiff]:
    changes = candidate.changes_from(base)
    return [_file_diff(path, base.files.get(path), file) for path, file in changes.items()]


def lines_of(file: File | None) -> list[str]:
    """Split where Python does. Bytes that are not UTF-8 come back as escapes, never dropped."""
    raw = file.data.splitlines(keepends=True) if file else []
    return [line.decode(errors="surrogateescape") for line in raw]


def _file_diff(path: str, before: File | None, after: File | None) -> FileDiff:
    if after and b"\0" in after.data:
        return FileDiff(path, before, after, (), binary=True)
    old, new = lines_of(before), lines_of(after)
    hunks = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        hunk: list[Line] = []
        for tag, i1, i2, j1, j2 in group:
            if tag == "equal":
                hunk += (Line(i + 1, j1 + i - i1 + 1, old[i]) for i in range(i1, i2))
            else:
                hunk += (Line(i + 1, None, old[i]) for i in range(i1, i2))
                hunk += (Line(None, j + 1, new[j]) for j in range(j1, j2))
        hunks.append(tuple(hunk))
    return FileDiff(path, before, after, tuple(hunks), binary=False)
