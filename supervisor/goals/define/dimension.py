"""A dimension as a goal keeps it: a threshold, bound to its source."""

import json
from typing import Any

from quarantine.snapshot import sha256
from supervisor.agents.catalogue import AGENTS, CONTAINED
from supervisor.goals.rules.gap import Threshold, Value, as_number
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal


class Dimension(Threshold, frozen=True):
    name: str
    source: dict[str, Any]  # its kind and options
    described: str  # the source, in words
    on_target: bool  # it measures a version of the goal's target
    every: float  # seconds between observations
    unit: str = ""
    impact: float = 1
    after: tuple[str, ...] = ()  # dimensions that it waits on
    proposed: bool = False  # by a model, so it is not read until the person accepts the goal
    datasource: str | None = None  # the one that `source` was copied from; None if not recorded

    @property
    def kind(self) -> str:
        return str(self.source["kind"])

    @property
    def link(self) -> str:
        """The name of its data source; "" if it has none by name."""
        if self.proposed or self.kind in ("score", "metric"):
            return ""
        return self.name if self.datasource is None else self.datasource

    def key(self, target: str | None) -> str:
        """Names what is read, so that goals that read the same thing share its history."""
        return sha256(json.dumps([self.source, self.on_target and target], sort_keys=True).encode())

    def show(self, value: Value | None) -> str:
        if value is None:
            return "unknown"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if (number := as_number(value)) is None:
            return f"unknown ({value!r} is no number)" if self.is_numeric else repr(value)
        digits = f"{number:,.2f}".removesuffix(".00") if abs(number) >= 1000 else f"{number:.4g}"
        if not self.holds(number) and self.holds(digits.replace(",", "")):
            digits = repr(number)  # rounded, it would look as if it were met
        return f"{digits}{'' if self.unit in ('', '%') else ' '}{self.unit}"

    @property
    def aim(self) -> str:
        if self.min is not None and self.max is not None:
            return f"from {self.show(self.min)} to {self.show(self.max)}"
        if self.min is not None:
            return f"at least {self.show(self.min)}"
        if self.max is not None:
            return f"at most {self.show(self.max)}"
        return "present" if self.present else f"equal to {self.show(self.match)}"

    @property
    def flag(self) -> str:
        """As `--dim` takes it."""
        if self.min is not None and self.max is not None:
            return f"{self.name}:range:{self.min:.12g}:{self.max:.12g}"
        if self.min is not None:
            return f"{self.name}:min:{self.min:.12g}"
        if self.max is not None:
            return f"{self.name}:max:{self.max:.12g}"
        match = str(self.match).lower() if isinstance(self.match, bool) else self.match
        return f"{self.name}:present" if self.present else f"{self.name}:match:{match}"


def dimensions_of(goal: Goal) -> list[Dimension]:
    return [Dimension.model_validate(fields) for fields in goal.dimensions]


def works_on(home: Home, goal: Goal, dimension: Dimension) -> bool:
    """Whether tasks change files and are checked at once. Otherwise the dimension is watched."""
    if not dimension.on_target:
        return False
    return goal.agent in CONTAINED or bool(AGENTS.find(home.folder, goal.agent).edits)
