"""The person's changes to a goal: its dimensions, its deadline and its agent."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from supervisor.agents.catalogue import usable_agent
from supervisor.errors import SupervisorError
from supervisor.goals.define import lifecycle
from supervisor.goals.define.bind import Place, bind, check_names, check_scale
from supervisor.goals.define.dimension import Dimension, dimensions_of
from supervisor.goals.define.spec import DimensionSpec, deadline_at
from supervisor.goals.rules.gap import Threshold
from supervisor.goals.status import inbox
from supervisor.goals.status.records import tasks_of
from supervisor.goals.status.values import dimension_statuses, outlook
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.store.tables.goals import Goal


def edit_goal(
    home: Home,
    goal: Goal,
    folder: Path,
    progress: Progress,
    *,
    wanted: Sequence[DimensionSpec] = (),
    deadline: datetime | None = None,
    agent: str | None = None,
    counter: bool = False,
) -> None:
    """`wanted` replaces the dimensions; one whose name stays keeps its source."""
    if not goal.dimensions or goal.archived:
        what = "is archived" if goal.archived else "has only subgoals"
        raise SupervisorError(
            f"The goal {goal.id} {what}.", "Edit one that `coldframe goal list` shows with values."
        )
    if not (lock := home.try_lock(goal.lock_name, patience=2)):
        raise SupervisorError(f"The goal {goal.id} is running.", "Pause it first.")
    try:
        goal = home.get(Goal, goal.id)
        if agent:
            usable_agent(home.settings, agent)
        goal.agent = agent or goal.agent
        goal.deadline = deadline_at(deadline) if deadline else goal.deadline
        dimensions = _countered(home, goal) if counter else dimensions_of(goal)
        if wanted and counter:
            progress.warn("The counter-proposal is taken, and the new dimensions are left out.")
        elif wanted:
            dimensions = _edited(home, goal, wanted, folder, progress)
        goal.dimensions, goal.confirmed = [one.model_dump() for one in dimensions], False
        stale = [task for task in tasks_of(home, goal) if task.state != "done"]
        for task in stale:
            task.state, task.verdict = "done", task.verdict or "dropped"
            task.checked = task.checked or "The goal was edited."
        home.save(goal, *stale)
        inbox.withdraw(home, goal, "task", "value", "confirm", "deadline")
        lifecycle.start_anew(home, goal)
    finally:
        lock.release()


def _edited(
    home: Home, goal: Goal, wanted: Sequence[DimensionSpec], folder: Path, progress: Progress
) -> list[Dimension]:
    old, names = {one.name: one for one in dimensions_of(goal)}, {one.name for one in wanted}
    target = home.get(Registration, goal.target) if goal.target else None
    check_names(wanted)
    new = [one for one in wanted if one.name not in old]
    found, bound = bind(home, new, Place(folder, target), goal.deadline, progress)
    if target and found and found.name != target.name:
        raise SupervisorError(
            f"{target.name} does not measure that.", "Add a goal of its own for it."
        )
    goal.target = found.name if found else None
    kept = [
        old[one.name].model_copy(
            update=one.model_dump(include=set(Threshold.model_fields))
            | {"after": tuple(n for n in old[one.name].after if n in names)}
        )
        for one in wanted
        if one.name in old
    ]
    return [*map(check_scale, kept), *bound]


def _countered(home: Home, goal: Goal) -> list[Dimension]:
    offers = [(one.dimension, outlook(home, one).counter) for one in dimension_statuses(home, goal)]
    if not any(offer for _, offer in offers):
        raise SupervisorError(
            "This goal has no counter-proposal.", "Edit its dimensions or its deadline."
        )
    return [offer or dimension for dimension, offer in offers]
