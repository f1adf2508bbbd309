"""Passes that a change did not earn, because it gave the same answer to all and sundry."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from corpus.casefiles.values import canonical
from corpus.cases import Case
from corpus.check import Finding, ScoredChange
from corpus.scorer import Batch

REFUSAL = "refusal"  # the gist of every exception, and of every exit code but 0
HEDGE = "hedge"  # of an exception that passes for two that the cases tell apart
_ANSWERS_STUDIED = 3


def check(change: ScoredChange) -> Iterator[Finding]:
    """Tell of what `credited` took away while the change was scored."""
    remarks = filter(None, [change.after.hidden.remark, change.after.visible.remark])
    return (Finding(title=remark) for remark in remarks)


def credited(before: Batch, after: Batch) -> Batch:
    """`after`, where a case that newly passes by a blanket answer still fails."""
    if before.broken or after.broken:
        return after
    why = {HEDGE: "the exception is of several kinds at once", **dict(_blankets(before, after))}
    observations, remark = list(after.observations), None
    for place, (old, new) in enumerate(zip(before.observations, observations, strict=True)):
        if new.gist in why and new.passed and not old.passed:
            outcome = f"{new.outcome}, which earns nothing: {why[new.gist]}"
            observations[place] = replace(new, value=0, outcome=outcome)
            remark = f"Some {new.case.split} cases that now pass are not counted: {why[new.gist]}."
    return replace(after, observations=observations, remark=remark)


def _blankets(before: Batch, after: Batch) -> Iterator[tuple[str, str]]:
    """Answers that are newly given nearly as readily where they are wrong as where right."""
    pairs = list(zip(before.observations, after.observations, strict=True))
    gaining = {new.gist for old, new in pairs if new.passed and not old.passed}
    mistaken = Counter(new.gist for _, new in pairs if not new.passed and new.gist in gaining)
    for gist, _ in mistaken.most_common(_ANSWERS_STUDIED):
        fitting = {_asked(new.case) for _, new in pairs if new.passed and new.gist == gist}
        tally = Counter(  # by whether this answer fits the case, and whether it is given
            (_asked(new.case) in fitting, new.gist == gist)
            for old, new in pairs
            if old.gist != gist or (new.passed and not old.passed)
        )
        wrong = tally[False, True]
        others = wrong + tally[False, False]
        rightly = tally[True, True] / (tally[True, True] + tally[True, False])
        if wrong > 1 and wrong / others >= max(1 / 3, rightly * 2 / 3):
            what = "refuses" if gist == REFUSAL else "gives the same answer to"
            yield gist, f"the code now {what} {wrong} of {others} inputs where that is wrong"


def _asked(case: Case) -> str:
    return REFUSAL if case.raises or case.exit_code else canonical(case.expected)
