"""Where each dimension stands, by its observations and by nothing else."""

import math
import time
from dataclasses import dataclass
from typing import NamedTuple

from sqlmodel import col, select

from supervisor.goals.define.dimension import Dimension, dimensions_of
from supervisor.goals.rules import evidence
from supervisor.goals.rules.feasibility import Feasibility, feasibility
from supervisor.goals.rules.gap import Value, as_number, weighted
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, Observation

_REMEMBERED = 200
_PACE_FROM = 20  # observations


@dataclass(frozen=True)
class DimensionStatus:
    goal: Goal
    dimension: Dimension
    observations: list[Observation]  # newest first

    def on(self, side: str) -> list[Observation]:
        return [one for one in self.observations if one.side == side]

    def newest(self, side: str) -> Observation | None:
        return next((one for one in self.observations if one.side == side), None)

    @property
    def applied(self) -> Observation | None:
        return self.newest("applied")

    @property
    def scheduled(self) -> list[Observation]:
        return [one for one in self.observations if one.scheduled]

    @property
    def has_new_data(self) -> bool:
        """False if the last two scheduled observations read the very same data."""
        stamps = [] if self.dimension.on_target else [one.version for one in self.scheduled[:2]]
        return len(stamps) < 2 or not stamps[0] or stamps[0] != stamps[1]

    @property
    def staged(self) -> Observation | None:
        return self.newest("staged") if self.goal.staged and self.dimension.on_target else None

    @property
    def working(self) -> Observation | None:
        """What steers the work. An applied score counts hidden cases, so it never does."""
        if self.dimension.kind == "score":
            return self.newest("staged")
        return self.staged or self.applied

    @property
    def overruled(self) -> Observation | None:
        """The agent's newest claim, if a higher layer has found another value since."""
        claim, found = self.newest("claimed"), self.working
        if not (claim and found) or _agree(claim.value, found.value):
            return None
        is_news = sum(one.id > claim.id for one in self.on(found.side)) == 1
        return claim if is_news and evidence.strongest([found, claim]) is found else None

    @property
    def value(self) -> Value | None:
        return self.working.value if self.working else None

    @property
    def to_beat(self) -> Value | None:
        """The newest known value of the same version: one failed reading lowers no bar."""
        if not (working := self.working):
            return None
        same = (one.value for one in self.on(working.side) if one.version == working.version)
        return next((value for value in same if value is not None), None)

    @property
    def is_reached(self) -> bool:
        """By the work so far, applied or not."""
        return self.dimension.holds(self.value)

    @property
    def distance(self) -> float | None:
        return self.dimension.distance(self.value)

    @property
    def confidence(self) -> float:
        return self.working.confidence if self.working else 0

    @property
    def gap(self) -> float:
        return weighted(self.dimension.gap(self.value), self.confidence)

    def holds(self, times: int) -> bool:
        """In so many separate observations of today's applied source, the newest among them."""
        newest = self.on("applied")[:times]
        if self.dimension.on_target and len({one.version for one in newest}) > 1:
            return False
        return len(newest) == times and all(self.dimension.holds(one.value) for one in newest)

    @property
    def is_measured(self) -> bool:
        return bool(self.applied and self.applied.layer == evidence.Layer.MECHANICAL)

    @property
    def progress(self) -> float:
        if not (applied := self.applied):
            return 0
        gap, layer = self.dimension.gap(applied.value), evidence.Layer(applied.layer)
        return evidence.progress(gap, layer, confirmed=self.goal.confirmed)

    @property
    def next_due(self) -> float:
        if not self.scheduled:
            return 0
        last = self.scheduled[0].created
        deadline, due = self.goal.deadline, last + self.dimension.every
        return min(due, deadline) if deadline and last < deadline else due

    def words(self, observation: Observation | None) -> str:
        return self.dimension.show(observation.value) if observation else "not observed yet"


class Outlook(NamedTuple):
    """Whether the deadline can be kept. The words are empty while that is not known."""

    words: str = ""
    counter: Dimension | None = None  # a counter-proposal that would be realistic

    @property
    def is_infeasible(self) -> bool:
        return self.words.startswith("infeasible")


def _agree(claimed: float, found: Value | None) -> bool:
    """Agents round."""
    return (number := as_number(found)) is not None and math.isclose(claimed, number, rel_tol=0.01)


def dimension_statuses(home: Home, goal: Goal) -> list[DimensionStatus]:
    found = []
    for dimension in dimensions_of(goal):
        query = select(Observation).where(
            Observation.goal == goal.id,
            Observation.dimension == dimension.name,
            Observation.source == dimension.key(goal.target),
        )
        newest = query.order_by(col(Observation.id).desc())
        # The applied source may have been observed once, and staged work a thousand times since.
        sides = Observation.side == "applied", Observation.side != "applied"
        rows = [row for side in sides for row in home.all(newest.where(side).limit(_REMEMBERED))]
        found.append(DimensionStatus(goal, dimension, sorted(rows, key=lambda row: -row.id)))
    return found


def feasibility_of(home: Home, goal: Goal, dimension: Dimension) -> Feasibility | None:
    """By what any goal has observed of the same source."""
    if not (goal.deadline and dimension.is_numeric):
        return None
    query = select(Observation).where(
        Observation.source == dimension.key(goal.target), Observation.side == "applied"
    )
    newest = query.order_by(col(Observation.id).desc())
    rows = home.all(newest.limit(_PACE_FROM))
    rows += home.all(newest.where(col(Observation.scheduled)).limit(_PACE_FROM))
    distances = {row.created: dimension.distance(row.value) for row in rows}
    history = sorted((at, distance) for at, distance in distances.items() if distance is not None)
    return feasibility(history, goal.deadline - time.time(), shortest=2 * dimension.every)


def outlook(home: Home, status: DimensionStatus) -> Outlook:
    dimension = status.dimension
    if not (found := feasibility_of(home, status.goal, dimension)):
        return Outlook()
    if found.realistic_gain <= 0:
        why = "the deadline has passed" if found.seconds_left <= 0 else "it has not been closing in"
        return Outlook(f"infeasible: {why}")
    words = f"{found.word}: it needs {found.ratio:.1f} times the pace seen so far"
    if found.word == "realistic" or not status.applied:
        return Outlook(words)
    return Outlook(words, _eased(dimension, by=found.distance - found.realistic_gain * 0.99))


def _eased(dimension: Dimension, by: float) -> Dimension | None:
    """None for a range, which has no one limit to move."""
    if dimension.min is not None and dimension.max is None:
        return dimension.model_copy(update={"min": float(f"{dimension.min - by:.6g}")})
    if dimension.max is not None and dimension.min is None:
        return dimension.model_copy(update={"max": float(f"{dimension.max + by:.6g}")})
    return None
