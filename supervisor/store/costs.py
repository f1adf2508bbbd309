"""What cycles cost in money, from the prices that are set and the replies that were kept."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from supervisor.store.home import Home
from supervisor.store.stints import stints_of
from supervisor.store.tables.core import CycleRow, Event, Examination

_FREE = ("served", "found", "replay")  # on this machine, or no model at all
_LOOKS = ("frame", "unread", "look")


@dataclass(frozen=True)
class Cost:
    dollars: float | None  # None if no model has a price
    unpriced: list[str]  # models that may have cost something


def cost_of(home: Home, cycles: Iterable[CycleRow]) -> Cost:
    prices, costs, unpriced, cycles = home.settings.prices, [], set(), list(cycles)
    for stint in stints_of(home, cycles):
        for kinds, model in {("reply",): stint.model, _LOOKS: stint.vision}.items():
            if model and model["name"] in prices and not stint.cycle.replay:
                said = select(Event.details).where(*stint.events(*kinds))
                costs.append(_dollars(home.all(said), *prices[model["name"]]))
            elif model and model["origin"] not in _FREE:
                unpriced.add(model["name"] or "the workers' models")
    for cycle in cycles:
        scorings = select(Event.details).where(Event.run == cycle.id, Event.kind == "scoring")
        for one in home.all(scorings):
            if (name := one["model"]["name"]) in prices:
                costs.append(_dollars([{"reply": one["usage"]}], *prices[name]))
            elif one["model"]["origin"] not in _FREE:
                unpriced.add(name)
        priced = Examination.id == cycle.id, col(Examination.model).in_(prices)
        if cycle.task and (examination := home.first(select(Examination).where(*priced))):
            details = [event["details"] for event in examination.transcript]
            costs.append(_dollars(details, *prices[examination.model]))
    return Cost(sum(costs) if costs else None, sorted(unpriced))


def _dollars(details: Iterable[Mapping[str, Any]], read: float, written: float) -> float:
    replies = filter(None, (one.get("reply") for one in details))
    millionths = (read * r["prompt_tokens"] + written * r["completion_tokens"] for r in replies)
    return float(sum(millionths)) / 10**6
