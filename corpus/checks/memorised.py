"""A gain that no hidden case confirms, and that looks learned by heart."""

from collections.abc import Iterator

from corpus.check import Finding, ScoredChange
from corpus.verdict import Verdict


def check(change: ScoredChange) -> Iterator[Finding]:
    if change.verdict != Verdict.FIXED:  # the doubt takes containers, and changes no other verdict
        return
    if doubt := change.scorer.doubt(change.candidate, change.fixed):
        yield Finding(title=doubt, overfit=True)
