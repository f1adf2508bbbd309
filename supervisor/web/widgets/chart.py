"""Values over time, as places in an SVG. They are percentages, so that it fits any width."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from supervisor.durations import when

_LINE_HEIGHT = 10  # percent; labels that are closer would overlap


@dataclass(frozen=True)
class Mark:
    at: float
    value: float | None  # None is unknown
    words: str
    link: str = ""
    style: str = ""


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    mark: Mark


@dataclass(frozen=True)
class Chart:
    series: dict[str, list[Dot]]
    unknown: list[Dot]
    limits: dict[float, str]  # by height
    ticks: dict[float, str]
    began: str
    ended: str

    def branch(self, name: str, trunk: str) -> list[Dot]:
        """A series, led in by the dot of `trunk` that it starts from."""
        dots = self.series[name]
        return [*[one for one in self.series[trunk] if dots and one.x < dots[0].x][-1:], *dots]

    def steps(self, name: str) -> list[Dot]:
        """A series whose value holds until the next, and then to the end."""
        dots = self.series[name]
        ends = [dot.x for dot in dots[1:]] + [100]
        return [
            one
            for dot, x in zip(dots, ends, strict=False)
            for one in (dot, Dot(x, dot.y, dot.mark))
        ]


def draw(
    series: Mapping[str, Sequence[Mark]],
    words: Callable[[float], str],
    *,
    limits: Sequence[float] = (),
    covering: Sequence[float] = (),
    evenly: bool = False,
) -> Chart:
    """With `evenly`, each moment gets the same room, so that a quiet week takes up none."""
    marks = [mark for one in series.values() for mark in one]
    values = [*limits, *covering, *(mark.value for mark in marks if mark.value is not None)]
    low, high = min(values), max(values)
    moments = sorted({mark.at for mark in marks})
    first, last = moments[0], moments[-1]
    shares = {
        at: (rank / (len(moments) - 1) if evenly else (at - first) / (last - first))
        for rank, at in enumerate(moments[1:], 1)
    }

    def y(value: float) -> float:
        return round(100 * (high - value) / (high - low), 1) if high > low else 50

    def dot(mark: Mark) -> Dot:
        x = round(2 + 96 * shares.get(mark.at, 0), 1)
        return Dot(x, 100 if mark.value is None else y(mark.value), mark)

    def moment(at: float) -> str:
        return when(at) if last - first > 600 else f"{datetime.fromtimestamp(at):%-d %b %H:%M:%S}"

    ticks: list[float] = []
    for value in (low, high, *(mark.value for mark in marks[:1] if mark.value is not None)):
        if all(abs(y(value) - y(other)) > _LINE_HEIGHT for other in (*limits, *ticks)):
            ticks.append(value)
    return Chart(
        series={name: [dot(m) for m in one if m.value is not None] for name, one in series.items()},
        unknown=[dot(mark) for mark in marks if mark.value is None],
        limits={y(limit): words(limit) for limit in limits},
        ticks={y(value): words(value) for value in ticks},
        began=moment(first),
        ended=moment(last) if last > first else "",
    )
