"""A goal's dimension over time, against its threshold."""

from supervisor.durations import when
from supervisor.goals.rules.gap import as_number
from supervisor.goals.status.values import DimensionStatus
from supervisor.store.tables.goals import Observation
from supervisor.web.widgets.chart import Chart, Mark, draw


def chart_of(status: DimensionStatus) -> Chart | None:
    dimension = status.dimension
    applied = status.on("applied")[::-1]
    bases = {one.version.partition(":")[0]: one.id for one in reversed(applied)}
    # A score has a staged side even with no work staged. That is not drawn.
    staged = [o for o in status.on("staged")[::-1] if o.id < bases.get(o.version, o.id + 1)]
    if not (applied or staged):
        return None

    def mark(one: Observation) -> Mark:
        is_plain = dimension.is_numeric or one.value is None
        value = as_number(one.value) if is_plain else float(dimension.holds(one.value))
        return Mark(one.created, value, f"{status.words(one)}, {one.side}, {when(one.created)}")

    def words(number: float) -> str:
        return dimension.show(number) if dimension.is_numeric else "met" if number else "not met"

    return draw(
        {"applied": list(map(mark, applied)), "staged": list(map(mark, staged))},
        words,
        limits=[n for n in (dimension.min, dimension.max) if n is not None] or [1],
        covering=() if dimension.is_numeric else (0, 1),
    )
