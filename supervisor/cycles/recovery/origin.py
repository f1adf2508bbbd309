"""Who made a cycle's pick, which may rest on attempts from before a restart."""

from collections.abc import Iterable, Sequence

from supervisor.store.home import Home
from supervisor.store.stints import stints_of, stints_that_replied
from supervisor.store.tables.core import Attempt, CycleRow


def origin_of(home: Home, cycle: CycleRow, best: Attempt, attempts: Sequence[Attempt]) -> str:
    if best.worker:
        return f"ZenCode on the worker {best.worker}"
    stints = stints_that_replied(home, cycle, _built_on(cycle, best, attempts))
    stints = stints or [*stints_of(home, [cycle])][-1:]
    names = _once(stint.model["name"] for stint in stints)
    maker = f"ZenCode with the model{'s' * bool(names[1:])} {' and '.join(names)}"
    if eyes := _once(stint.vision["name"] for stint in stints if stint.vision):
        return f"{maker}, driven by an operator with {' and '.join(eyes)}"
    return f"{maker}, driven on its page" if cycle.via == "page" else maker


def _built_on(cycle: CycleRow, best: Attempt, attempts: Sequence[Attempt]) -> list[int]:
    """Its number, and those of the attempts whose files it began with."""
    if cycle.via == "page":  # each goes on from the one before
        return [attempt.number for attempt in attempts if attempt.number <= best.number]
    first = {one.snapshot: one for one in reversed(attempts) if one.snapshot != one.parent}
    chain = [best]
    while (earlier := first.get(chain[-1].parent)) and earlier.number < chain[-1].number:
        chain.append(earlier)
    return [attempt.number for attempt in chain]


def _once(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
