"""The person's changes to a goal: its words, dimensions, data sources, deadline and agent."""

import time
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from supervisor.agents.catalogue import usable_agent
from supervisor.errors import EXPECTED, SupervisorError, explain
from supervisor.goals.define import datasources, lifecycle
from supervisor.goals.define.bind import Place, bind, check_names, check_scale
from supervisor.goals.define.dimension import Dimension, dimensions_of
from supervisor.goals.define.spec import DimensionSpec, GoalSpec, checked, deadline_at
from supervisor.goals.ethics import admit, raise_flag
from supervisor.goals.resources import GoalResources
from supervisor.goals.rules.gap import Threshold
from supervisor.goals.status import inbox
from supervisor.goals.status.records import end_paused_cycles, tasks_of, tree
from supervisor.goals.status.values import dimension_statuses, outlook
from supervisor.goals.steps.observe import observe
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.store.tables.goals import Goal, Status

_LIMITS = set(Threshold.model_fields)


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
    text: str | None = None,
    no_deadline: bool = False,
    links: Mapping[str, str] | None = None,
) -> None:
    """`wanted` replaces the dimensions; one whose name stays keeps its data source.

    `links` names, by dimension, a data source to read from now on.
    """
    if not lifecycle.in_use(goal).dimensions and (
        wanted or deadline or agent or counter or no_deadline
    ):
        problem = f"The goal {goal.id} has only subgoals, so only its words can be edited."
        raise SupervisorError(problem, "Edit one of its subgoals.")
    if not (lock := home.try_lock(goal.lock_name, patience=2)):
        raise SupervisorError(f"The goal {goal.id} is running.", "Pause it first.")
    try:
        goal = home.get(Goal, goal.id)
        before = dimensions_of(goal)
        if agent:
            usable_agent(home.settings, agent)
        goal.agent = agent or goal.agent
        if deadline or no_deadline:
            goal.deadline = deadline_at(deadline) if deadline else None
        if wanted and counter:
            progress.warn("The counter-proposal is taken, and the new dimensions are left out.")
        if counter:
            goal.dimensions = [one.model_dump() for one in _countered(home, goal)]
        elif before:
            _set_dimensions(home, goal, wanted, links or {}, folder, progress)
        with GoalResources(home, goal, progress) as resources:
            _save(resources, goal, text, before)
            _read_anew(resources, goal)
    finally:
        lock.release()


def follow_datasource(home: Home, name: str, progress: Progress) -> None:
    """Have the goals that use it read it as it is now. Raises SupervisorError if one cannot."""
    faults = []
    for goal, names in datasources.users_of(home, name):
        try:
            edit_goal(home, goal, Path.home(), progress, links=dict.fromkeys(names, name))
        except EXPECTED as error:
            faults.append(f"The goal {goal.id} still reads the old one. {' '.join(explain(error))}")
    if faults:
        raise SupervisorError(f"{name} is saved. {' '.join(faults)}", "Then save it again.")


def _save(
    resources: GoalResources, goal: Goal, text: str | None, before: Sequence[Dimension]
) -> None:
    """Its tasks were written for the goal as it was, so they are dropped."""
    home, ruling = resources.home, None
    text = goal.text if text is None else checked(GoalSpec, {"text": text}, "The goal").text
    if text != goal.text:
        ruling, goal.text = admit(resources, goal, text), text
    is_same = list(before) == dimensions_of(goal)
    goal.confirmed = goal.confirmed and is_same
    stale = [task for task in tasks_of(home, goal) if task.state != "done"]
    for task in stale:
        task.state, task.verdict = "done", task.verdict or "dropped"
        task.checked = task.checked or "The goal was edited."
    home.save(goal, *stale)
    end_paused_cycles(home, goal.id, "The goal was edited.")
    inbox.withdraw(home, goal, "task", "deadline", *(() if is_same else ("value", "confirm")))
    for dimension in before:
        inbox.withdraw_tasks(home, goal, dimension.name)
    if ruling and ruling.word == "flag":
        raise_flag(home, goal, ruling)
        for _, one in tree(home, goal):
            lifecycle.set_starting_status(home, one)


def _read_anew(resources: GoalResources, goal: Goal) -> None:
    """So that no task is written for an old value. A target is measured only if it has changed."""
    home = resources.home
    if not goal.dimensions:
        return
    is_held = inbox.is_flagged(home, goal)
    if not (goal.paused or is_held):
        outside = [one.name for one in dimensions_of(goal) if not one.on_target]
        try:
            observe(resources, goal, on_schedule=False, also=outside)
        except EXPECTED as error:
            resources.progress.warn(
                f"It is saved, but was not observed. {' '.join(explain(error))}"
            )
    if goal.status == Status.COMPLETE:
        lifecycle.reopen_if_unmet(home, goal)
    else:
        lifecycle.start_anew(home, goal)
    if goal.accepted and not is_held:
        home.update(goal, due=time.time())


def _set_dimensions(
    home: Home,
    goal: Goal,
    wanted: Sequence[DimensionSpec],
    links: Mapping[str, str],
    folder: Path,
    progress: Progress,
) -> None:
    old = {one.name: one for one in dimensions_of(goal)}
    wanted = wanted or [
        DimensionSpec(**one.model_dump(include={"name", *_LIMITS})) for one in old.values()
    ]
    check_names(wanted)
    names = [one.name for one in wanted]
    kept = {one.name: _with_limits(old[one.name], one, names) for one in wanted if one.name in old}
    links = {**datasources.changed_under(home, kept.values()), **links}
    new = [
        one.model_copy(update={"source": links.get(one.name, one.source)})
        for one in wanted
        if one.name not in kept or one.name in links
    ]
    target = home.get(Registration, goal.target) if goal.target else None
    found, bound = bind(home, new, Place(folder, target), goal.deadline, progress)
    if target and found and found.name != target.name:
        problem = f"{target.name} does not measure that."
        raise SupervisorError(problem, "Add a goal of its own for it.")
    goal.target = found.name if found else None
    intervals = {row.name: row.options.get("every") for row in datasources.list_all(home)}
    for one in bound:
        if earlier := kept.get(one.name):
            every = intervals.get(one.link) or earlier.every
            one = one.model_copy(
                update={"impact": earlier.impact, "after": earlier.after, "every": every}
            )
        kept[one.name] = one
    goal.dimensions = [check_scale(kept[name]).model_dump() for name in names]


def _with_limits(dimension: Dimension, wanted: DimensionSpec, names: Sequence[str]) -> Dimension:
    after = tuple(name for name in dimension.after if name in names)
    return dimension.model_copy(update=wanted.model_dump(include=_LIMITS) | {"after": after})


def _countered(home: Home, goal: Goal) -> list[Dimension]:
    offers = [(one.dimension, outlook(home, one).counter) for one in dimension_statuses(home, goal)]
    if not any(offer for _, offer in offers):
        raise SupervisorError(
            "This goal has no counter-proposal.", "Edit its dimensions or its deadline."
        )
    return [offer or dimension for dimension, offer in offers]
