"""Which dimension is worked on next. Times are in hours."""

import math
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass

_WEEK = 168


@dataclass(frozen=True)
class Drives:
    dissatisfaction: float
    deadline: float
    opportunity: float

    @property
    def largest(self) -> float:
        return max(self.dissatisfaction, self.deadline, self.opportunity)

    def __str__(self) -> str:
        ranked = sorted(asdict(self).items(), key=lambda item: -item[1])
        return ", ".join(f"{name} {value:.2f}" for name, value in ranked)


def dissatisfaction(gap: float, since_attempt: float | None) -> float:
    rested = 1 if since_attempt is None else 1 - math.exp(-max(0, since_attempt) / 24)
    return gap * (0.3 + 0.7 * rested)


def deadline(gap: float, left: float | None) -> float:
    return 0 if left is None else gap * math.exp(3 * min(1, max(0, 1 - left / _WEEK)))


def opportunity(gap: float, impact: float, since_opening: float | None) -> float:
    return 0 if since_opening is None else gap * impact * math.pow(2, -max(0, since_opening) / 12)


def choose(drives: Mapping[str, Drives], stalled: Collection[str]) -> str:
    """The largest drive among those that have not stalled, or among all if all have."""
    return max(drives, key=lambda name: (name not in stalled, drives[name].largest))
