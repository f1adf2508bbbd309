"""The tokens, time and money that a target's newest cycles took."""

from dataclasses import dataclass

from sqlmodel import col, func, select

from supervisor.store.costs import cost_of
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, CycleRow
from supervisor.web.widgets.paging import newest

_MOST_CYCLES = 100


@dataclass(frozen=True)
class Spending:
    cycles: int
    attempts: int
    tokens: int
    seconds: float
    dollars: float | None  # None if no model has a price
    unpriced: list[str]  # models that may have cost something

    @property
    def is_partial(self) -> bool:
        return self.cycles == _MOST_CYCLES


def spending_on(home: Home, target: str) -> Spending | None:
    cycles = newest(home, CycleRow, [CycleRow.target == target], _MOST_CYCLES)
    sums = select(func.count(), func.sum(Attempt.tokens), func.sum(Attempt.seconds))
    with home.transaction() as session:
        query = sums.where(col(Attempt.run).in_([cycle.id for cycle in cycles]))
        attempts, tokens, seconds = session.exec(query).one()
    if not attempts:
        return None
    cost = cost_of(home, cycles)
    return Spending(len(cycles), attempts, tokens, seconds, cost.dollars, cost.unpriced)
