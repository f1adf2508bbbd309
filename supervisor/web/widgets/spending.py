"""The tokens, time and money that a target's newest cycles took."""

from dataclasses import dataclass

from sqlmodel import col, func, select

from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, CycleRow, Event
from supervisor.web.widgets.paging import newest

_MOST_CYCLES = 100
_FREE = ("served", "found", "replay")  # on this machine, or no model at all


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
    prices = home.settings.prices
    sums = select(func.count(), func.sum(Attempt.tokens), func.sum(Attempt.seconds))
    with home.transaction() as session:
        query = sums.where(col(Attempt.run).in_([cycle.id for cycle in cycles]))
        attempts, tokens, seconds = session.exec(query).one()
    if not attempts:
        return None
    costs, unpriced = [], set()
    for cycle in cycles:
        models = {
            ("reply",): cycle.model,
            ("frame", "unread"): (cycle.operating or {}).get("model"),
        }
        for kinds, model in models.items():
            if model and model["name"] in prices and not cycle.replay:
                costs.append(_cost(home, cycle, kinds, *prices[model["name"]]))
            elif model and model["origin"] not in _FREE:
                unpriced.add(model["name"] or "the workers' models")
    dollars = sum(costs) if costs else None
    return Spending(len(cycles), attempts, tokens, seconds, dollars, sorted(unpriced))


def _cost(
    home: Home, cycle: CycleRow, kinds: tuple[str, ...], read: float, written: float
) -> float:
    query = select(Event).where(Event.run == cycle.id, col(Event.kind).in_(kinds))
    replies = filter(None, (event.details.get("reply") for event in home.all(query)))
    millionths = (read * r["prompt_tokens"] + written * r["completion_tokens"] for r in replies)
    return float(sum(millionths)) / 10**6
