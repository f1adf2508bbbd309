"""Failing tests in words, for the agent."""

from collections.abc import Sequence

from corpus.scorer import Observation
from corpus.scorers.shared.suite import function_of

NEW_TESTS_PASS = "Not every new test passes"
_DETAILS = 12_000  # characters of tracebacks in one message
_NAMES = 20_000


def objection_to(new_failures: Sequence[Observation]) -> str | None:
    return f"{NEW_TESTS_PASS}.\n{describe_tests(new_failures, 10)}" if new_failures else None


def describe_tests(failures: Sequence[Observation], most: int) -> str:
    """Every failing test by name, and tracebacks from as many different files as there is room."""
    lines, room = [f"Failing tests ({len(failures)}):"], _NAMES
    for number, failure in enumerate(failures):
        if room < 0:
            lines.append(f"- and {len(failures) - number} more; run pytest to see them")
            break
        outcome = f" {failure.outcome[:200]}" if room > _NAMES / 2 else ""
        lines.append(f"- {failure.case.id}{' (passed before)' * failure.case.pinned}{outcome}")
        room -= len(lines[-1])
    one_a_function = {function_of(f.case.id): f for f in reversed(failures) if f.details}
    room = _DETAILS * most // 10
    for failure in list(one_a_function.values())[::-1][:most]:
        if room <= 0:
            break
        lines.append(f"\n{failure.case.id}:\n{failure.details}")
        room -= len(failure.details)
    return "\n".join(lines)
