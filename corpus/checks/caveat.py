"""What the scorer's verdict cannot vouch for."""

from collections.abc import Iterator

from corpus.check import Finding, ScoredChange


def check(change: ScoredChange) -> Iterator[Finding]:
    if change.scorer.caveat:
        yield Finding(text=change.scorer.caveat)
