"""What one call of a model costs, before and after the change."""

from collections.abc import Iterator

from corpus.check import Finding, ScoredChange
from corpus.scorer import Usage


def check(change: ScoredChange) -> Iterator[Finding]:
    old, new = (one.visible.usage + one.hidden.usage for one in (change.before, change.after))
    if not (old.calls and new.calls):
        return
    before, after = (f"{one.tokens / one.calls:,.0f}" for one in (old, new))
    rows = [["For each call", "Before", "After"]]
    rows += [[name, _figures(old)[name], figure] for name, figure in _figures(new).items()]
    title = f"Each call takes {after} tokens on average, against {before} before."
    yield Finding(title=title, rows=rows if old.dollars or new.dollars else rows[:-1])


def _figures(usage: Usage) -> dict[str, str]:
    return {
        "tokens read": f"{usage.read / usage.calls:,.0f}",
        "tokens written": f"{usage.written / usage.calls:,.0f}",
        "dollars": f"{usage.dollars / usage.calls:.6f}",
    }
