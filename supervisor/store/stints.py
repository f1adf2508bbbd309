"""Which model gave which of a cycle's replies, since a cycle may go on with another."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow, Event

_KIND = "stint"


@dataclass(frozen=True)
class Stint:
    """A stretch of a cycle with the same models."""

    cycle: CycleRow
    model: dict[str, Any]
    vision: dict[str, Any] | None
    after: int = 0  # events' ids
    until: int | None = None

    def events(self, *kinds: str) -> list[Any]:
        """The conditions that select them."""
        found = [Event.run == self.cycle.id, col(Event.kind).in_(kinds), Event.id > self.after]
        return [*found, Event.id < self.until] if self.until else found


def models_of(cycle: CycleRow) -> dict[str, Any]:
    return {"model": cycle.model, "vision": (cycle.operating or {}).get("model")}


def end_stint(home: Home, cycle: CycleRow, earlier: dict[str, Any]) -> None:
    """If the cycle no longer has the `earlier` models, note that its replies so far are theirs."""
    if earlier != models_of(cycle):
        words = f"The model so far was {earlier['model']['name']}."
        home.save(Event(run=cycle.id, kind=_KIND, text=words, details=earlier))


def stints_of(home: Home, cycles: Sequence[CycleRow]) -> Iterator[Stint]:
    query = select(Event).where(
        col(Event.run).in_([cycle.id for cycle in cycles]),
        col(Event.attempt).is_(None),
        Event.kind == _KIND,
    )
    ends = defaultdict[str, list[Event]](list)
    for event in home.all(query.order_by(col(Event.id))):
        ends[event.run].append(event)
    for cycle in cycles:
        after = 0
        for end in ends[cycle.id]:
            yield Stint(cycle, **end.details, after=after, until=end.id)
            after = end.id
        yield Stint(cycle, **models_of(cycle), after=after)


def stints_that_replied(
    home: Home, cycle: CycleRow, attempts: Collection[int] | None = None
) -> list[Stint]:
    """In any attempt, or in one of these."""
    among = [] if attempts is None else [col(Event.attempt).in_(attempts)]
    return [
        stint
        for stint in stints_of(home, [cycle])
        if home.first(select(Event.id).where(*stint.events("reply"), *among))
    ]
