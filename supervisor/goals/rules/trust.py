"""Trust in an agent, and when it must ask first."""

from collections.abc import Iterable

_STEPS = {"pass": 3, "fail": -10}
_LIMIT = 100
ENOUGH_TRUST = 20
ENOUGH_CONFIDENCE = 0.5


def trust_after(verdicts: Iterable[str]) -> int:
    """From the verdicts on its tasks, oldest first."""
    trust = 0
    for verdict in verdicts:
        trust = max(-_LIMIT, min(_LIMIT, trust + _STEPS.get(verdict, 0)))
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
