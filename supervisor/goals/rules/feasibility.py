"""Whether a threshold can be reached by its deadline, at the pace seen so far."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_REALISTIC, _AMBITIOUS = 1.5, 2.5
_FEWEST = 3


@dataclass(frozen=True)
class Feasibility:
    distance: float
    rate: float  # distance gained in a second
    seconds_left: float

    @property
    def ratio(self) -> float:
        """The rate that is needed, over the one that was observed."""
        reach = self.rate * self.seconds_left if self.rate > 0 else 0
        return self.distance / reach if reach > 0 else math.inf

    @property
    def word(self) -> str:
        if self.ratio <= _REALISTIC:
            return "realistic"
        return "ambitious" if self.ratio <= _AMBITIOUS else "infeasible"

    @property
    def realistic_gain(self) -> float:
        return max(0, self.rate) * max(0, self.seconds_left) * _REALISTIC


def feasibility(
    history: Sequence[tuple[float, float]], seconds_left: float, shortest: float
) -> Feasibility | None:
    """From (time, distance), oldest first. None if it is met, or the history is too short."""
    if len(history) < _FEWEST:
        return None
    (began, first), (ended, last) = history[0], history[-1]
    if not last or ended - began < shortest or ended == began:
        return None
    return Feasibility(last, (first - last) / (ended - began), seconds_left)
