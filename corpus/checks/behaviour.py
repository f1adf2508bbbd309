"""What the behaviour check found: a regression where behaviour must stay, and else a sight."""

from collections.abc import Iterator

from corpus.check import Finding, ScoredChange
from corpus.verdict import Verdict

_BLIND = "No changed line was compared."
_OTHERS = " These are the smallest of each kind. Read the diff for what else it can affect."


def check(change: ScoredChange) -> Iterator[Finding]:
    found, scorer = change.behaviour, change.scorer
    if change.verdict == Verdict.BROKEN:
        return
    is_counted = scorer.traits.cases != "none"
    if found.is_blind if found else not is_counted:
        unseen = "The number alone cannot show that nothing broke: only the guard looked at that."
        yield Finding(title="" if is_counted else unseen, limit=_BLIND)
    if found and found.examples:
        lead = "It changes behaviour" if scorer.keeps_behaviour else "What it changes"
        others = _OTHERS if found.different > len(found.examples) else ""
        yield Finding(
            title=f"{lead}: {found.examples[0]}.",
            text=f"Of {found.extent}, {found.different} ended differently.{others}",
            rows=[
                ["Call", "Before", "After"],
                *([e.call, e.before, e.after] for e in found.examples),
            ],
            verdict="regressed" if scorer.keeps_behaviour else None,
        )
    elif found and found.compared:
        yield Finding(title=f"No difference in {found.extent}.")
