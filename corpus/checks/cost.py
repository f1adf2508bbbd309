"""What one case costs of a scoring model, before and after the change."""

from collections.abc import Iterator

from corpus.check import Finding, ScoredChange
from corpus.scorer import Usage


def check(change: ScoredChange) -> Iterator[Finding]:
    old, new = (one.visible.usage + one.hidden.usage for one in (change.before, change.after))
    if not (old.calls and new.calls):
        return
    cases = len(change.after.observations)
    unit = "call" if old.calls == new.calls == cases else "case"
    before, after = _figures(old, cases), _figures(new, cases)
    rows = [[f"For each {unit}", "Before", "After"]]
    rows += [[name, before[name], figure] for name, figure in after.items()]
    title = (
        f"Each {unit} takes {new.tokens / cases:,.0f} tokens on average, "
        f"against {old.tokens / cases:,.0f} before."
    )
    yield Finding(title=title, rows=rows if old.dollars or new.dollars else rows[:-1])


def _figures(usage: Usage, cases: int) -> dict[str, str]:
    return {
        "tokens read": f"{usage.read / cases:,.0f}",
        "tokens written": f"{usage.written / cases:,.0f}",
        "dollars": f"{usage.dollars / cases:.6f}",
    }
