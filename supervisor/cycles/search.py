"""What to try next, decided from the finished attempts alone, so a restart decides the same."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count

from corpus.stats.screening import DROPPED
from operators.endings import OperatorEnding
from supervisor.cycles.attempt import ALL_THINKING, ANSWERED, CUT_OFF, EMPTY, NOT_COUNTED
from supervisor.store.tables.core import Attempt, CycleRow
from zencode.session import Ending, Style

_HOPELESS_AFTER = 3
_ALIKE_AFTER = 12  # attempts, where only time or tokens would end the cycle
_MODEL_FAULTS = (EMPTY, ALL_THINKING, Ending.CONTEXT, Ending.FAILED)
_RIVALS = 3
_STALLED_AFTER = 2  # attempts without a gain
_REMEDIES = {
    EMPTY: "Check that the server has a chat model loaded, or choose another model.",
    CUT_OFF: "Raise COLDFRAME_REPLY_TOKENS; a model that thinks first needs more.",
    ALL_THINKING: "Raise COLDFRAME_REPLY_TOKENS or the server's context size, or choose a model "
    "that thinks less.",
    Ending.FAILED: "Look at the server's log, or choose another model.",
    Ending.CRASHED: "Read an attempt's transcript. If you applied a change to ZenCode, undo it.",
    Ending.CONTEXT: "Raise the server's context size, or lower COLDFRAME_REPLY_TOKENS.",
    Ending.STEPS: "Raise COLDFRAME_ATTEMPT_STEPS.",
    Ending.TOKENS: "Raise COLDFRAME_ATTEMPT_TOKENS.",
    OperatorEnding.STEPS: "Raise COLDFRAME_OPERATOR_STEPS.",
    OperatorEnding.TIME: "Give it longer, with --for or COLDFRAME_OPERATOR_SECONDS.",
    OperatorEnding.STUCK: "Look at its filmstrip. `coldframe doctor --calibrate` tests its aim.",
    OperatorEnding.UNREADABLE: "Look at its filmstrip. Use a model that can point at a screen, or "
    "teach the parser on the dashboard.",
    Ending.TIME: "Give it longer, with --for or COLDFRAME_ATTEMPT_SECONDS.",
}


def counted(attempts: Sequence[Attempt]) -> list[Attempt]:
    """A fault uses up no attempt."""
    return [attempt for attempt in attempts if not (attempt.flaw or "").startswith(NOT_COUNTED)]


def used_up(cycle: CycleRow, attempts: Sequence[Attempt]) -> list[Attempt]:
    """Those that count towards the cycle's limit. A person goes on with theirs until they ship."""
    return [attempt for attempt in counted(attempts) if attempt.shipped or cycle.via != "page"]


def best(cycle: CycleRow, attempts: Sequence[Attempt]) -> Attempt | None:
    """The earliest flawless attempt that does best, if that is better than the base does."""
    gains = [a for a in attempts if not a.flaw and cycle.score(a) > cycle.score(None)]
    return max(gains, key=cycle.score, default=None)


def pick(cycle: CycleRow, attempts: Sequence[Attempt]) -> Attempt | None:
    """What goes into quarantine: the best, or else the last that was shipped on ZenCode's page."""
    return best(cycle, attempts) or next((a for a in reversed(attempts) if a.shipped), None)


def next_number(attempts: Sequence[Attempt], under_way: Collection[int] = ()) -> int:
    """The lowest that is free, so that an attempt that was cut short is made again."""
    taken = {*under_way, *(attempt.number for attempt in attempts)}
    return next(number for number in count(1) if number not in taken)


def next_start(
    cycle: CycleRow,
    attempts: Sequence[Attempt],
    origin: str | None = None,
    number: int | None = None,
) -> str:
    """Build on the best so far. Once that stalls, give every other attempt to a branch.

    A branch begins at the source, and is followed for as long as each step beats the last.
    """
    leader, source = best(cycle, attempts), cycle.start or cycle.base
    trunk, led_at = (leader.snapshot, leader.number) if leader else (source, 0)
    without_gain = (number or next_number(attempts)) - led_at - 1
    if without_gain < _STALLED_AFTER or (without_gain - _STALLED_AFTER) % 2:
        return trunk
    branch = [one for one in counted(attempts) if one.number > led_at and one.parent != trunk]
    if branch and not (tip := branch[-1]).flaw:
        parent = next((one for one in attempts if one.snapshot == tip.parent), None)
        if cycle.score(tip) > cycle.score(parent):
            return tip.snapshot
    return origin or source


def is_repeating(cycle: CycleRow, attempts: Sequence[Attempt]) -> bool:
    """Whether the latest change gained nothing, and came to just what another one did."""
    changes = [one for one in counted(attempts) if one.snapshot != one.parent]
    if not changes or changes[-1] is best(cycle, attempts):
        return False
    *others, latest = ((one.flaw, one.passing, one.value) for one in changes)
    return latest in others


def rivals(cycle: CycleRow, attempts: Sequence[Attempt]) -> list[str]:
    """The best attempts that, between them, pass the most different cases."""
    covered, found = 0, []
    for attempt in sorted(attempts, key=cycle.score, reverse=True):
        passing = int(attempt.passing or "0", 16)
        if not (cycle.gauge or attempt.flaw) and passing & ~covered:
            covered |= passing
            found.append(attempt.snapshot)
    return found[:_RIVALS]


def next_style(attempts: Sequence[Attempt], *, tiny_model: bool) -> Style:
    """Offer tools until two attempts with them changed nothing, and none changed anything."""
    offered = [a.snapshot != a.parent for a in counted(attempts) if a.style == "tools"]
    return "fence" if tiny_model or (len(offered) >= 2 and not any(offered)) else "tools"


def repair_or_rewrite(cycle: CycleRow, attempts: Sequence[Attempt]) -> Style:
    """A tiny model tends to copy the code that it is shown, and may do better without it.

    Take the style that has found more for its tokens. A find beats the base, and does so on a
    set of cases that no attempt has passed before. Each style starts with one to its credit.
    """
    seen, finds, tokens = set(), Counter[str](), Counter[str]()
    for attempt in attempts:
        is_gain = not attempt.flaw and cycle.score(attempt) > cycle.score(None)
        finds[attempt.style] += is_gain and attempt.passing not in seen
        tokens[attempt.style] += attempt.tokens
        seen.add(attempt.passing)
    styles: tuple[Style, ...] = ("rewrite", "fence")
    return min(styles, key=lambda style: tokens[style] / (1 + finds[style]))


def seconds_left(cycle: CycleRow, attempts: Sequence[Attempt]) -> float:
    if cycle.max_seconds is None:
        return float("inf")
    return cycle.max_seconds - sum(attempt.seconds for attempt in attempts)


def seconds_to_go(cycle: CycleRow, attempts: Sequence[Attempt]) -> float | None:
    """Until the first of its budgets is spent, at the pace so far. None if that is not known."""
    spent, guesses = sum(attempt.seconds for attempt in attempts), [seconds_left(cycle, attempts)]
    for most, used in (
        (cycle.max_attempts, len(counted(attempts))),
        (cycle.max_tokens, tokens_of(attempts)),
    ):
        guesses += [spent / used * (most - used)] if most and used else []
    return max(0, min(guesses)) if min(guesses) < float("inf") else None


def tokens_of(attempts: Sequence[Attempt]) -> int:
    return sum(attempt.tokens for attempt in attempts)


def is_solved(cycle: CycleRow, attempts: Sequence[Attempt]) -> bool:
    wants_more = cycle.via == "page" and not used_up(cycle, attempts)  # than the cases ask
    return cycle.is_solved_by(best(cycle, attempts)) and not wants_more


def is_over(cycle: CycleRow, attempts: Sequence[Attempt], under_way: int = 0) -> bool:
    """Whether no further attempt is to begin."""
    flaws = [attempt.flaw for attempt in used_up(cycle, attempts)]
    if cycle.max_attempts is None:
        are_flawed = all(flaw and not flaw.startswith(DROPPED) for flaw in flaws)
        counted_out = len(flaws) >= _ALIKE_AFTER and are_flawed and len(set(flaws)) == 1
    else:
        counted_out = len(flaws) + under_way >= cycle.max_attempts
    if cycle.max_tokens is not None:  # an agent that never asks the model would never use them up
        is_mute = [a.tokens for a in attempts[-_HOPELESS_AFTER:]] == [0] * _HOPELESS_AFTER
        counted_out |= is_mute or tokens_of(attempts) >= cycle.max_tokens
    counted_out |= bool(answer_in(attempts))
    return is_solved(cycle, attempts) or counted_out or seconds_left(cycle, attempts) <= 0


def answer_in(attempts: Sequence[Attempt]) -> str | None:
    """The agent's question, or why no change is needed. Only the person can go on from there."""
    flaws = (attempt.flaw or "" for attempt in attempts)
    return next((flaw.removeprefix(ANSWERED) for flaw in flaws if flaw.startswith(ANSWERED)), None)


def patience(cycle: CycleRow) -> int:
    return min(_HOPELESS_AFTER, cycle.max_attempts or _HOPELESS_AFTER)


def model_fault(cycle: CycleRow, attempts: Sequence[Attempt]) -> tuple[str, str] | None:
    """The cause and remedy, if the latest attempts show that more of them are pointless."""
    window = patience(cycle)
    latest = [attempt.flaw for attempt in counted(attempts)[-window:]]
    for flaw in _MODEL_FAULTS:
        if latest.count(flaw) == window:
            return f"The last attempts all ended the same way: {flaw}.", _REMEDIES[flaw]
    return None


def why_no_candidate(cycle: CycleRow, attempts: Sequence[Attempt]) -> tuple[str, str]:
    if cycle.is_solved_by(None) and cycle.gauge:
        return f"The {cycle.gauge['name']} is {cycle.words(None)} already.", "Choose another aim."
    if cycle.is_solved_by(None):
        return (
            "No visible case fails, so there is nothing to work on.",
            'Add a case or a test that fails. With tests, --task "..." says what should change.',
        )
    if not (attempts := counted(attempts)):
        return "It was stopped before any attempt had finished.", "Start another cycle."
    if answer := answer_in(attempts):
        return f"The agent changed nothing, and says: {answer}", "Start again, with a fuller task."
    flaw, times = Counter(attempt.flaw for attempt in attempts).most_common(1)[0]
    where = "" if cycle.gauge else " on the visible cases"
    mostly = f" In {times} of {len(attempts)}: {flaw}." if flaw else ""
    return (
        f"No attempt did better than today's source{where}.{mostly}",
        _REMEDIES.get(flaw or "", "Give it more attempts, or choose a stronger model."),
    )
