"""A gain that no hidden case confirms, and that looks learned by heart."""

from collections.abc import Iterator

from corpus.check import Finding, ScoredChange
from corpus.checks.shared.copying import is_a_table
from corpus.text import count
from corpus.verdict import Verdict, is_lopsided


def check(change: ScoredChange) -> Iterator[Finding]:
    if change.verdict != Verdict.FIXED:  # the doubt takes containers, and changes no other verdict
        return
    scorer, candidate, fixed = change.scorer, change.candidate, change.fixed
    # Hidden cases of other groups may just be about other things, so this needs a second sign.
    if is_lopsided(change.before, len(fixed)) and scorer.remarks(candidate):
        title = f"It gains {count(len(fixed), 'visible case')} and no unseen one, by suspect means."
        yield Finding(title=title, verdict="overfit")
    elif is_a_table(change.before.visible, change.base, candidate):
        return
    elif doubt := scorer.doubt(candidate, fixed):
        yield Finding(title=doubt, verdict="overfit")
