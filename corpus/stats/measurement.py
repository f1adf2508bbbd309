"""A number measured on two versions in turns, and whether they differ by more than noise."""

from functools import cache, cached_property
from itertools import accumulate, combinations_with_replacement
from statistics import median, variance

from pydantic import BaseModel, Field

from corpus.stats.chance import runs_to_show

_DIGITS = 4
_TAIL = 0.025
_SMALLEST_GAIN = 0.01  # of a noisy number; two copies of one program can differ by so much


class Gauge(BaseModel, frozen=True):
    name: str
    unit: str
    sign: int  # 1 if more is better, -1 if less is
    best: float | None = None
    digits: int = Field(default=_DIGITS, exclude_if=lambda digits: digits == _DIGITS)

    def show(self, value: float) -> str:
        is_long = abs(value) >= 10 ** (self.digits - 1)
        digits = f"{value:,.1f}".removesuffix(".0") if is_long else f"{value:,.{self.digits}g}"
        return f"{digits}{'' if self.unit in ('', '%') else ' '}{self.unit}"


class Measurement(BaseModel, frozen=True):
    gauge: Gauge
    before: list[float]
    after: list[float]  # each taken beside the one of `before` at the same place

    @property
    def base(self) -> float:
        return median(self.before)

    @property
    def value(self) -> float:
        return median(self.after)

    @property
    def is_exact(self) -> bool:
        return len(set(self.before)) == len(set(self.after)) == 1

    @cached_property
    def interval(self) -> tuple[float, float]:
        """95% interval for the gain, by Wilcoxon's signed ranks. Under six pairs, their range."""
        skipped = _critical_rank(len(self.after), _TAIL)
        return self._means[skipped], self._means[-1 - skipped]

    @property
    def direction(self) -> int:
        """1 for a gain beyond noise, -1 for such a loss, and 0 for neither."""
        return (self.interval[0] > self._least) - (self.interval[1] < -self._least)

    def is_gain(self, allowed: float) -> bool:
        """Whether the gain also holds if luck may give it no more often than `allowed`."""
        if self.is_exact or allowed >= _TAIL:
            return self.direction > 0
        runs = len(self.after)
        return 2.0**-runs <= allowed and self._means[_critical_rank(runs, allowed)] > self._least

    def runs_to_settle(self, allowed: float) -> int | None:
        """None if it does not even look like a gain."""
        if (gain := median(self._means) - self._least) <= 0:
            return None
        # Ranks know nothing of sizes, so they need a few runs however small the noise is.
        spread = variance(self._gains) + gain**2
        return max(runs_to_show(gain, spread, allowed), len(self.after) + 1)

    @property
    def _gains(self) -> list[float]:
        return [self.gauge.sign * (b - a) for a, b in zip(self.before, self.after, strict=True)]

    @cached_property
    def _means(self) -> list[float]:
        return sorted((a + b) / 2 for a, b in combinations_with_replacement(self._gains, 2))

    @property
    def _least(self) -> float:
        return 0 if self.is_exact else _SMALLEST_GAIN * abs(self.base)

    def words(self, side: str = "") -> str:
        gauge, share = self.gauge, ""
        while self.base != self.value and gauge.show(self.base) == gauge.show(self.value):
            gauge = gauge.model_copy(update={"digits": gauge.digits + 1})
        if self.base and gauge.unit != "%":
            change = 100 * (self.value - self.base) / abs(self.base)
            share = f" ({change:+.0f}%)" if abs(change) >= 10 else f" ({change:+.2g}%)"
        moved = f"from {gauge.show(self.base)} to {gauge.show(self.value)}{share}"
        return " ".join(filter(None, ["The", side, gauge.name, f"went {moved}."]))

    def method(self) -> str:
        if self.is_exact:
            return "Each version gave the same number every time."
        low, high = sorted(self.gauge.sign * end for end in self.interval)
        return (
            f"Medians of {len(self.after)} runs each, taken in turns. The change lies between "
            f"{self.gauge.show(low)} and {self.gauge.show(high)}, with 95% confidence."
        )


@cache
def _critical_rank(pairs: int, tail: float) -> int:
    """The largest signed-rank sum that chance alone stays at or below with at most `tail`."""
    ways = [1]
    for rank in range(1, pairs + 1):
        ways = [a + b for a, b in zip([*ways, *[0] * rank], [*[0] * rank, *ways], strict=True)]
    return max(0, sum(total / 2**pairs <= tail for total in accumulate(ways)) - 1)
