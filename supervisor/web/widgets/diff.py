"""The part of a diff that fits on a page. Whatever is left out is counted, to be told."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from markupsafe import Markup

from corpus.check import Hint
from corpus.checks import hints_on
from corpus.checks.shared.ranking import foremost
from quarantine.diff import FileDiff, Line, diff
from quarantine.snapshot import File, Snapshot
from supervisor.web.widgets.highlight import Highlighter, visible

_FILE_LINES, _PAGE_LINES = 5000, 15_000
_LINE_CHARACTERS, _PAGE_CHARACTERS = 5000, 1_000_000


class Row(NamedTuple):
    line: Line
    html: Markup
    cut: int  # characters


def side_by_side(hunk: Sequence[Row]) -> Iterator[tuple[Row | None, Row | None]]:
    """Each run of removed lines stands beside the added ones that follow it."""
    for _, run in groupby(hunk, lambda row: row.line.kind == "same"):
        rows = list(run)
        yield from zip_longest((r for r in rows if r.line.old), (r for r in rows if r.line.new))


@dataclass(frozen=True)
class Listing:
    number: int
    file: FileDiff
    hunks: Sequence[Sequence[Row]]
    cut: int  # lines

    @property
    def is_whole(self) -> bool:
        is_unshown = self.file.binary or self.file.too_large
        return not (is_unshown or self.cut or any(row.cut for hunk in self.hunks for row in hunk))

    def anchor(self, line: Line | None = None) -> str:
        place = "" if not line else f"-{line.new}" if line.new else f"-old-{line.old}"
        return f"file-{self.number}{place}"


class Change(NamedTuple):
    """The changed files themselves, so that what is remembered for them cannot be out of date."""

    old: tuple[tuple[str, File], ...]
    new: tuple[tuple[str, File], ...]
    copied: tuple[Hint, ...]

    @classmethod
    def of(cls, base: Snapshot, candidate: Snapshot, copied: Sequence[Hint]) -> "Change":
        paths = candidate.changes_from(base)
        old, new = (
            tuple((p, s.files[p]) for p in paths if p in s.files) for s in (base, candidate)
        )
        return cls(old, new, tuple(copied))


@dataclass(frozen=True)
class DiffView:
    files: Sequence[Listing] = ()
    hints: Mapping[Hint, str] = field(default_factory=dict)  # with their anchors
    more_hints: int = 0


@lru_cache(maxsize=4)
def read(change: Change) -> DiffView:
    files = diff(Snapshot(dict(change.old)), Snapshot(dict(change.new)))
    shown = listings(files)
    hints, more = foremost(chain(hints_on(files), change.copied))
    return DiffView(shown, anchors(hints, shown), more)


def listings(files: Sequence[FileDiff]) -> list[Listing]:
    """The smallest get their room first, so that padding cannot push a small change out."""
    found, lines, characters, highlighter = [], _PAGE_LINES, _PAGE_CHARACTERS, Highlighter()
    for number, file in sorted(enumerate(files, 1), key=lambda pair: _length(pair[1])):
        shown: list[list[Line]] = []
        room = min(lines, _FILE_LINES)
        for hunk in file.hunks:
            shown.append([])
            for line in hunk[:room]:
                if characters > 0:
                    shown[-1].append(line)
                    characters -= min(len(line.text), _LINE_CHARACTERS)
            room -= len(shown[-1])
        total = sum(map(len, shown))
        lines -= total
        rows = _rows(file, list(filter(None, shown)), highlighter)
        found.append(Listing(number, file, rows, sum(map(len, file.hunks)) - total))
    return sorted(found, key=lambda listing: listing.number)


def anchors(hints: Sequence[Hint], shown: Sequence[Listing]) -> dict[Hint, str]:
    """Where each hint points: to its line, or to its file if the page does not have that line."""
    places: dict[tuple[str, bool, int | None], str] = {}
    for listing in shown:
        path = listing.file.path
        places[path, False, None] = listing.anchor()
        for line, _, _ in (row for hunk in listing.hunks for row in hunk):
            numbers = (True, line.old), (False, line.new)
            places |= {(path, is_old, n): listing.anchor(line) for is_old, n in numbers if n}
    return {
        hint: places.get((hint.path, hint.is_old, hint.line)) or places[hint.path, False, None]
        for hint in hints
    }


def _length(file: FileDiff) -> int:
    return sum(len(line.text) for hunk in file.hunks for line in hunk)


def _rows(file: FileDiff, hunks: list[list[Line]], highlighter: Highlighter) -> list[list[Row]]:
    lines = [line for hunk in hunks for line in hunk if len(line.text) <= _LINE_CHARACTERS]
    old = highlighter.lines(file.path, file.before, {one.old or 0 for one in lines if not one.new})
    new = highlighter.lines(file.path, file.after, {one.new for one in lines if one.new})

    def row(line: Line) -> Row:
        text = line.text.rstrip("\r\n")
        coloured = new.get(line.new) if line.new else old.get(line.old or 0)
        html = coloured or visible(text[:_LINE_CHARACTERS])
        return Row(line, html, max(0, len(text) - _LINE_CHARACTERS))

    return [list(map(row, hunk)) for hunk in hunks]
