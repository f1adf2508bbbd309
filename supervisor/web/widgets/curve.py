"""A cycle's curve: the best visible result so far, attempt by attempt."""

import math
from collections.abc import Sequence
from dataclasses import replace

from corpus.stats.measurement import Gauge
from supervisor.store.tables.core import Attempt, CycleRow
from supervisor.web.widgets.chart import Chart, Mark, draw

_MOST_DOTS = 100  # of attempts that gained nothing


def curve_of(cycle: CycleRow, attempts: Sequence[Attempt]) -> Chart | None:
    """None until two attempts have a result. One with a flaw has none."""
    if len(scored := [one for one in attempts if not one.flaw]) < 2:
        return None
    gains, others = list[Attempt](), list[Attempt]()
    for one in scored:
        is_gain = cycle.score(one) > cycle.score(gains[-1] if gains else None)
        (gains if is_gain else others).append(one)
    others = others[:: -max(1, math.ceil(len(others) / _MOST_DOTS))]

    def mark(attempt: Attempt | None) -> Mark:
        value = cycle.score(attempt) * (cycle.gauge["sign"] if cycle.gauge else 1)
        number, name = (attempt.number, f"Attempt {attempt.number}") if attempt else (0, "The base")
        return Mark(number, value, f"{name}: {cycle.words(attempt)}")

    series = {"best": [mark(one) for one in (None, *gains)], "others": [*map(mark, others)]}
    if cycle.gauge:
        chart = draw(series, Gauge(**cycle.gauge).show)
    else:
        chart = draw(series, "{:,.0f}".format, covering=[0, cycle.visible_cases or 1])
    return replace(chart, began="The base", ended=f"Attempt {scored[-1].number}")
