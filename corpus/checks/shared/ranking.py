"""Which hints are listed, and in what order."""

from collections import Counter
from collections.abc import Iterable

from corpus.check import Hint, Kind

_GRAVEST_FIRST = (
    *("unread", "invisible", "eval", "process", "network", "files", "copied"),
    *("interface", "import"),
)
_OF_A_KIND = 40


def foremost(hints: Iterable[Hint]) -> tuple[list[Hint], int]:
    """The gravest first, and how many were left out. A flood of one kind hides no other."""
    kept: dict[Hint, None] = {}
    seen: Counter[Kind] = Counter()
    for hint in hints:
        if hint not in kept:
            seen[hint.kind] += 1
            if seen[hint.kind] <= _OF_A_KIND:
                kept[hint] = None
    rank = {kind: place for place, kind in enumerate(_GRAVEST_FIRST)}
    ranked = sorted(kept, key=lambda one: (rank.get(one.kind, len(rank)), one.path, one.line or 0))
    return ranked, seen.total() - len(kept)
