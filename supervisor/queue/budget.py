"""How a night's time and tokens are shared, decided from the rows alone."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlmodel import col, func, select

from supervisor.cycles.plan import CycleOptions
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, Examination
from supervisor.store.tables.queue import Night, QueueEntry

USUAL_SECONDS = 8 * 3600  # a cycle waits out an outage only if it has a deadline


@dataclass(frozen=True)
class Spent:
    seconds: float
    tokens: int


@dataclass(frozen=True)
class Share:
    seconds: float
    tokens: int | None


def spent_by(home: Home, entries: Iterable[QueueEntry]) -> Spent:
    """The examiner's tokens count too."""
    seconds = {entry.cycle: entry.seconds for entry in entries}
    queries = (
        select(func.sum(Attempt.tokens)).where(col(Attempt.run).in_(seconds)),
        select(func.sum(Examination.tokens)).where(col(Examination.id).in_(seconds)),
    )
    return Spent(sum(seconds.values()), sum(int(home.first(query) or 0) for query in queries))


def is_used_up(night: Night, spent: Spent) -> bool:
    most_seconds, most_tokens = night.max_seconds or math.inf, night.max_tokens or math.inf
    return spent.seconds >= most_seconds or spent.tokens >= most_tokens


def next_share(night: Night, spent: Spent, queue: Sequence[CycleOptions]) -> Share:
    """For the first cycle of `queue`, after those before it have `spent` so much."""
    seconds, tokens = queue[0].seconds or USUAL_SECONDS, queue[0].tokens
    if night.max_seconds:
        seconds = _even_part(night.max_seconds - spent.seconds, [one.seconds for one in queue])
    if night.max_tokens:
        part = _even_part(night.max_tokens - spent.tokens, [one.tokens for one in queue])
        tokens = max(1, math.floor(part))
    return Share(seconds, tokens)


def _even_part(left: float, limits: Sequence[float | None]) -> float:
    """The first one's. What a cycle's own limit keeps it from using goes to the others."""
    ascending = sorted(limit or math.inf for limit in limits)
    while ascending[1:] and ascending[0] < left / len(ascending):
        left -= ascending.pop(0)
    return max(0, min(limits[0] or math.inf, left / len(ascending)))
