"""A dimension over time against its threshold, as coordinates for an SVG."""

from dataclasses import dataclass
from datetime import datetime

from supervisor.durations import when
from supervisor.goals.rules.gap import as_number
from supervisor.goals.standing import Standing
from supervisor.store.goal_tables import Observation

WIDTH, HEIGHT = 960, 220
LEFT, RIGHT, TOP, BOTTOM = 84, 944, 16, 190


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    words: str


@dataclass(frozen=True)
class Chart:
    series: dict[str, list[Dot]]  # by side
    unknown: list[Dot]
    limits: list[Dot]
    ticks: list[Dot]
    began: str
    ended: str

    def path(self, side: str) -> str:
        """Staged work branches off the applied source."""
        dots = self.series[side]
        before = [one for one in self.series["applied"] if dots and one.x < dots[0].x][-1:]
        return " ".join(f"{dot.x},{dot.y}" for dot in (*before, *dots))


def chart_of(standing: Standing) -> Chart | None:
    dimension = standing.dimension
    applied = standing.on("applied")[::-1]
    bases = {one.version.partition(":")[0]: one.id for one in reversed(applied)}
    # A score has a staged side even with no work staged. That is not drawn.
    staged = [o for o in standing.on("staged")[::-1] if o.id < bases.get(o.version, o.id + 1)]
    if not (shown := [*applied, *staged]):
        return None

    def height(one: Observation) -> float | None:
        if dimension.is_numeric or one.value is None:
            return as_number(one.value)
        return float(dimension.holds(one.value))

    def words(number: float) -> str:
        return dimension.show(number) if dimension.is_numeric else "met" if number else "not met"

    limits = [n for n in (dimension.min, dimension.max) if n is not None] or [1]
    heights = [*limits, *(n for n in map(height, shown) if n is not None)]
    low, high = (min(heights), max(heights)) if dimension.is_numeric else (0, 1)
    first, last = min(o.created for o in shown), max(o.created for o in shown)

    def y(number: float | None) -> float:
        share = (number - low) / (high - low) if number is not None and high > low else 0.5
        return BOTTOM if number is None else round(BOTTOM - 12 - share * (BOTTOM - TOP - 12), 1)

    def dot(one: Observation) -> Dot:
        share = (one.created - first) / (last - first) if last > first else 0
        x = round(LEFT + 8 + share * (RIGHT - LEFT - 16), 1)
        return Dot(x, y(height(one)), f"{standing.words(one)}, {one.side}, {when(one.created)}")

    def moment(at: float) -> str:
        return when(at) if last - first > 600 else f"{datetime.fromtimestamp(at):%-d %b %H:%M:%S}"

    apart = [n for n in {low, high} if all(abs(y(n) - y(limit)) > 16 for limit in limits)]
    return Chart(
        series={
            side: [dot(one) for one in rows if height(one) is not None]
            for side, rows in (("applied", applied), ("staged", staged))
        },
        unknown=[dot(one) for one in shown if height(one) is None],
        limits=[Dot(LEFT, y(limit), words(limit)) for limit in limits],
        ticks=[Dot(LEFT, y(number), words(number)) for number in apart],
        began=moment(first),
        ended=moment(last) if last > first else "",
    )
