"""Trust in an agent, and when it must ask first."""

from collections.abc import Iterable

_STEPS = {"pass": 3, "fail": -10}
_LIMIT = 100
ENOUGH_TRUST = 20
ENOUGH_CONFIDENCE = 0.5


def trust_after(results: Iterable[str]) -> int:
    """From the results of its tasks, oldest first."""
    trust = 0
    for result in results:
        trust = max(-_LIMIT, min(_LIMIT, trust + _STEPS.get(result, 0)))
    return trust


def why_ask(*, contained: bool, irreversible: bool, trust: int, confidence: float) -> str | None:
    """Why the person is asked before a task; None if they need not be."""
    if irreversible:
        return "It acts outside this machine, and that cannot be undone."
    if contained:
        return None
    if trust < ENOUGH_TRUST:
        return f"It is uncontained, and its trust is {trust}, below {ENOUGH_TRUST}."
    if confidence < ENOUGH_CONFIDENCE:
        return "It is uncontained, and the evidence for this dimension is weak."
    return None
