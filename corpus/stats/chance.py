"""How often luck alone gives a result, and how many runs tell the two apart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, pvariance

FIRST_LEVEL = 1 / 32  # five heads in a row
MOST_RUNS = 200
_ALL_LEVELS = 0.05
_POWER = 0.8
_EXACT_UP_TO = 1000
_NORMAL = NormalDist()


def level(tries: int) -> float:
    """The chance of a false gain that a scoring may take after `tries` noisy ones.

    The levels add up to 5%, however often luck is tried.
    """
    return (_ALL_LEVELS - FIRST_LEVEL) / (tries * (tries + 1)) if tries else FIRST_LEVEL


def agreeing_runs(gain: int, allowed: float) -> int:
    """How many identical runs of each version show that a gain of so many cases is no luck.

    If there is no gain on average, a run departs from this result in `gain` cases on average, so
    independent cases repeat it with a chance of at most exp(-gain). Cases that flip together, like
    one coin for each version, repeat it with a chance of at most a quarter.
    """
    return math.ceil(-math.log(allowed) / min(max(gain, 1), math.log(4)))


def runs_to_show(gain: float, variance: float, allowed: float) -> int:
    """With so many runs, a true `gain` a run passes at the level `allowed` four times in five."""
    reach = _NORMAL.inv_cdf(1 - allowed) + _NORMAL.inv_cdf(_POWER)
    return math.ceil(reach**2 * variance / gain**2)


def sign_test(wins: int, losses: int) -> float:
    """The chance of at least so many wins, by coin toss."""
    tosses = wins + losses
    if tosses > _EXACT_UP_TO:
        return _NORMAL.cdf((losses - wins + 1) / math.sqrt(tosses))
    return float(sum(math.comb(tosses, n) for n in range(losses + 1)) / 2**tosses)


def flip_test(gains: Sequence[int]) -> float:
    """The chance of at least this sum, if a coin gave each gain its sign."""
    ways = [1] + [0] * -sum(gain for gain in gains if gain < 0)  # by the total that is lost
    for gain in gains:
        shifted = [0] * min(abs(gain), len(ways)) + ways
        ways = [a + b for a, b in zip(ways, shifted, strict=False)]
    return float(sum(ways) / 2 ** len(gains))


@dataclass(frozen=True)
class Tally:
    """The cases that each pair of runs fixed and broke."""

    pairs: Sequence[tuple[int, int]]
    independent: bool = False  # each case ran by itself, so even one pair of runs can decide

    @property
    def gains(self) -> list[int]:
        return [fixed - broken for fixed, broken in self.pairs]

    @property
    def gain(self) -> float:
        return fmean(self.gains)

    def direction(self, allowed: float) -> int:
        """1 for a gain beyond luck, -1 for such a loss, and 0 for neither.

        The test over cases is fooled by cases that flip together, and the test over runs by rare
        large losses, so both must agree. A loss is held to the first level whatever `allowed` is.
        """
        sign = (self.gain > 0) - (self.gain < 0)
        losses, wins = sorted(map(sum, zip(*self.pairs, strict=True)))
        bar = self._share(allowed) if sign > 0 else FIRST_LEVEL
        is_sure = sign_test(wins, losses) <= bar and (
            self.independent or flip_test([sign * gain for gain in self.gains]) <= bar
        )
        return sign if is_sure else 0

    def runs_to_settle(self, allowed: float) -> int | None:
        """None if it does not even look like a gain."""
        if self.gain <= 0:
            return None
        spread = 0 if self.independent else fmean(gain**2 for gain in self.gains)
        runs = runs_to_show(self.gain, max(spread, self._changed), self._share(allowed))
        return max(runs, len(self.pairs) + 1)

    def interval(self) -> tuple[float, float]:
        """95% interval for the gain, by the normal approximation."""
        margin = 1.96 * math.sqrt(max(pvariance(self.gains), self._changed) / len(self.pairs))
        return self.gain - margin, self.gain + margin

    def _share(self, allowed: float) -> float:
        """Unsteady cases have had one chance already: to pass for steady ones."""
        return allowed if self.independent else allowed / 2

    @property
    def _changed(self) -> float:
        return fmean(map(sum, self.pairs))
