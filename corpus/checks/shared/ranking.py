"""All the hints that the two versions of the changed files give."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from corpus.check import Hint, Kind
from corpus.checks.diff.functions import changed_functions
from corpus.checks.diff.invisible import invisible_in, name_of
from corpus.checks.diff.plain import plain_hints
from corpus.checks.diff.reach import new_reach
from corpus.checks.shared.source import Source, sources
from quarantine.diff import FileDiff

_OF_A_KIND = 40
_NAMED = 3


def hints_on(files: Sequence[FileDiff]) -> Iterator[Hint]:
    for source in sources(files):
        yield from _unread(source)
        yield from _invisible(source.diff)
        if source.new:
            yield from new_reach(source)
            yield from changed_functions(source)
        else:
            yield from plain_hints(source.diff)


def foremost(hints: Iterable[Hint]) -> tuple[list[Hint], int]:
    """The gravest first, and how many were left out. A flood of one kind hides no other."""
    kept: dict[Hint, None] = {}
    seen: Counter[Kind] = Counter()
    for hint in hints:
        if hint not in kept:
            seen[hint.kind] += 1
            if seen[hint.kind] <= _OF_A_KIND:
                kept[hint] = None
    rank = get_args(Kind).index
    ranked = sorted(kept, key=lambda hint: (rank(hint.kind), hint.path, hint.line or 0))
    return ranked, seen.total() - len(kept)


def _unread(source: Source) -> Iterator[Hint]:
    file = source.diff
    if file.after and (file.binary or file.too_large):
        why = "binary" if file.binary else "too large"
        yield Hint("unread", f"is {why}, so it is neither shown nor searched", file.path)
    elif source.trouble:
        yield Hint("unread", f"was searched as plain text only: {source.trouble}", file.path)


def _invisible(file: FileDiff) -> Iterator[Hint]:
    for number, text in ((None, file.path), *file.added.items()):
        if found := invisible_in(text.rstrip("\r\n")):
            more = f" and {len(found) - _NAMED} more" if len(found) > _NAMED else ""
            names = ", ".join(map(name_of, found[:_NAMED]))
            where = "" if number else " in its path"
            yield Hint("invisible", f"has {names}{more}{where}", file.path, number)
