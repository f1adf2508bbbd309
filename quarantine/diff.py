"""What differs between two snapshots, line by line."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from quarantine.matching import Allowance, Matcher, line_count
from quarantine.snapshot import File, Snapshot

_CONTEXT = 3
_MOST_BYTES, _MOST_LINES = 8_000_000, 200_000  # that are shown, in all files together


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
    too_large: bool = False  # so it has no hunks
    coarse: bool = False  # some equal lines may be shown as removed and added again

    @property
    def size(self) -> int:
        return len(_data(self.before)) + len(_data(self.after))

    @cached_property
    def added(self) -> dict[int, str]:
        lines = (line for hunk in self.hunks for line in hunk)
        return {line.new: line.text for line in lines if line.new and not line.old}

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
            "too large, not shown": self.too_large,
            "compared coarsely": self.coarse,
            "now executable": now and not was,
            "no longer executable": was and not now and self.after is not None,
        }
        return [note for note, holds in facts.items() if holds]


def diff(base: Snapshot, candidate: Snapshot) -> list[FileDiff]:
    """The smallest files are compared first, so that padding cannot push a small change out."""
    changes = candidate.changes_from(base).items()
    files = [
        FileDiff(path, base.files.get(path), new, (), b"\0" in _data(new)) for path, new in changes
    ]
    size, lines, allowance, found = 0, 0, Allowance(), []
    for file in sorted(files, key=lambda file: file.size):
        if not file.binary:
            size += file.size
            lines += line_count(_data(file.before)) + line_count(_data(file.after))
            if size > _MOST_BYTES or lines > _MOST_LINES:
                file = replace(file, too_large=True)
            else:
                file = _compared(file, allowance)
        found.append(file)
    return sorted(found, key=lambda file: file.path)


def lines_of(file: File | None) -> list[str]:
    """Split where Python does. Bytes that are not UTF-8 come back as escapes, never dropped."""
    raw = file.data.splitlines(keepends=True) if file else []
    return [line.decode(errors="surrogateescape") for line in raw]


def _data(file: File | None) -> bytes:
    return file.data if file else b""


def _compared(file: FileDiff, allowance: Allowance) -> FileDiff:
    old, new = lines_of(file.before), lines_of(file.after)
    matcher, hunks = Matcher(old, new, allowance), []
    for group in matcher.get_grouped_opcodes(_CONTEXT):
        hunk: list[Line] = []
        for tag, i1, i2, j1, j2 in group:
            if tag == "equal":
                hunk += (Line(i + 1, j1 + i - i1 + 1, old[i]) for i in range(i1, i2))
            else:
                hunk += (Line(i + 1, None, old[i]) for i in range(i1, i2))
                hunk += (Line(None, j + 1, new[j]) for j in range(j1, j2))
        hunks.append(tuple(hunk))
    return replace(file, hunks=tuple(hunks), coarse=matcher.gave_up)
