"""Goals from Python, one iteration a call. Nothing here can apply, or answer for the person.

with Goals() as goals:
    goal = goals.add("Get every case right", target="median", dims=["score:min:0.9"])
    while goal.status == "active":
        goal = goals.step(goal.id)
"""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from datetime import date
from pathlib import Path
from typing import Self

from supervisor.agents.agent import Agent, Delivery, Order
from supervisor.errors import SupervisorError
from supervisor.goals.define import create, lifecycle
from supervisor.goals.define.spec import GoalSpec, checked, parse_dim
from supervisor.goals.loop import GoalLoop, GoalRunOptions
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source
from supervisor.goals.status import records
from supervisor.goals.status.summary import Summary, summary_of
from supervisor.goals.status.webhook import announce
from supervisor.progress import Silent
from supervisor.runs.awake import kept_awake
from supervisor.runs.goals import take_goal, to_run
from supervisor.settings import load_settings
from supervisor.store.home import Home
from supervisor.store.tables.goals import Status

__all__ = ["Agent", "Delivery", "Goals", "Order", "Scene", "Seen", "Source", "Summary"]


class Goals:
    """Keeps models and sandboxes open between calls. Every error has a `remedy`."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._home = self._resources.enter_context(closing(Home(load_settings())))
        self._loops: dict[tuple[str, str, str | None], GoalLoop] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def add(
        self,
        text: str,
        *,
        target: str | None = None,
        dims: Sequence[str] = (),
        deadline: date | str | None = None,
        agent: str | None = None,
    ) -> Summary:
        """It is accepted, unless a model proposed a source: show that, then call `accept`."""
        fields = {"text": text, "target": target, "deadline": deadline, "agent": agent}
        spec = checked(
            GoalSpec, fields | {"dimensions": [parse_dim(one) for one in dims]}, "The goal"
        )
        goal = create.add_goal(self._home, spec, Path.cwd(), Silent())
        if create.proposed_sources(self._home, goal):
            create.leave_to_person(self._home, goal)
            return self.get(goal.id)
        return self.accept(goal.id)

    def accept(self, goal_id: str) -> Summary:
        lifecycle.accept(self._home, records.find_goal(self._home, goal_id))
        return self.get(goal_id)

    def get(self, goal_id: str) -> Summary:
        return summary_of(self._home, records.find_goal(self._home, goal_id))

    def all(self) -> list[Summary]:
        return [summary_of(self._home, goal) for _, goal in records.forest(self._home)]

    def step(self, goal_id: str) -> Summary:
        """One iteration; for a goal with subgoals, of the first that is active, or else of each."""
        home = self._home
        goals = to_run(home, records.find_goal(home, goal_id))
        active = [one for one in goals if one.status == Status.ACTIVE]
        if not active and (top := self.get(goal_id)).status == Status.ACTIVE:
            raise SupervisorError(f"The active subgoals of {top.id} are paused.", "Resume them.")
        for goal in active[:1] or goals:
            key = goal.id, goal.agent, goal.target  # an edit can change the last two
            if key not in self._loops:
                self._loops[key] = GoalLoop(home, goal.id, threading.Event(), self._resources)
            with take_goal(home, goal, GoalRunOptions(once=True)), kept_awake(home.settings):
                try:
                    self._loops[key].iterate()
                except Exception as error:
                    self._loops[key].halt(error)
                    raise
        with suppress(SupervisorError):  # the next call tries again
            announce(home)
        return self.get(goal_id)
