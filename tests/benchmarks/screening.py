"""What screening saved and missed: each version of a search is afterwards run in full."""

from contextlib import contextmanager
from unittest.mock import patch

from supervisor.targets.evaluator import VisibleEvaluator


@contextmanager
def noting_screened():
    """Gives a dict that fills with each screened version, its rival and its screening."""
    screen, tried = VisibleEvaluator.screen, {}

    def noting(evaluator, snapshot, rival):
        screen(evaluator, snapshot, rival)
        tried.setdefault(snapshot.hash, (snapshot, rival, evaluator.first_run(snapshot)))

    with patch.object(VisibleEvaluator, "screen", noting):
        yield tried


def in_full(tried, visible):
    """`visible` has the search's kept results, so it pays only for what screening left out."""
    return [
        {
            "dropped": bool(batch.dropped),
            "passed": visible.first_run(snapshot).passed,
            "rival": visible.first_run(rival).passed,
            "tokens": batch.usage.tokens,
            "saved": visible.first_run(snapshot).usage.tokens,
        }
        for snapshot, rival, batch in tried.values()
    ]


def in_words(tried):
    spent, saved = (sum(one[key] for one in tried) for key in ("tokens", "saved"))
    kept = max(one["rival" if one["dropped"] else "passed"] for one in tried)
    return (
        f"dropped {sum(one['dropped'] for one in tried)} of {len(tried)} versions, and took "
        f"{spent:,} of {spent + saved:,} tokens. The best that it kept passes {kept}, and the "
        f"best of all {max(one['passed'] for one in tried)}."
    )
