"""Who owns a goal, and which goals a run takes up."""

import threading
from contextlib import ExitStack
from dataclasses import asdict, replace
from typing import Any

from supervisor.errors import SupervisorError
from supervisor.goals.define.lifecycle import in_use
from supervisor.goals.loop import GoalLoop
from supervisor.goals.status import records
from supervisor.goals.status.budgets import counted_tasks
from supervisor.goals.status.values import dimension_statuses
from supervisor.goals.steps.stage import newest_decision
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, GoalRunOptions

_OBSERVING_SECONDS = 600


def take_goal(
    home: Home, goal: Goal, options: GoalRunOptions | None, changes: dict[str, bool] | None = None
) -> ExitStack:
    """Become its owner until the stack is closed. Raises SupervisorError if it has one.

    With no `options` it is run as before, but for `changes`.
    """
    # `serve` may be observing it, as after an Apply, and a person's run waits for that.
    is_brief = options and not home.get(Goal, goal.id).options.on_source
    if not (lock := home.try_lock(goal.lock_name, _OBSERVING_SECONDS if is_brief else 0.5)):
        raise SupervisorError(f"The goal {goal.id} is running already.", "Follow it on its page.")
    with ExitStack() as ownership:
        ownership.callback(lock.release)
        goal = home.get(Goal, goal.id)
        if options:
            stored = _options_for(home, goal, options)
        else:
            stored = asdict(goal.options) | goal.wishes | (changes or {})
        home.update(goal, running=True, wishes=stored)
        ownership.callback(home.update, goal, running=False, doing="")
        return ownership.pop_all()


def _options_for(home: Home, goal: Goal, options: GoalRunOptions) -> dict[str, Any]:
    usual = goal.wishes.get("usual_model")  # as `goal add` was told
    # The same command after a crash goes on with the same count.
    is_same = goal.running and options.max_loops == goal.options.max_loops
    before = goal.options.tasks_before if is_same else len(counted_tasks(home, goal))
    options = replace(options, tasks_before=before, model=options.model or usual)
    return asdict(options) | {"usual_model": usual}


def observe_only(home: Home, goal: Goal) -> None:
    """One iteration in this thread, with no task. Raises SupervisorError if it has an owner."""
    with take_goal(home, goal, None, {"work": False, "afresh": False}), ExitStack() as resources:
        if not goal.paused:
            GoalLoop(home, goal.id, threading.Event(), resources).iterate()


def to_run(home: Home, goal: Goal | None) -> list[Goal]:
    """Those with dimensions, at or below `goal` or anywhere; the widest gap first."""
    if goal and in_use(goal).paused:
        remedy = f"Run `coldframe goal resume {goal.id}`."
        raise SupervisorError(f"The goal {goal.id} is paused.", remedy)
    found = records.tree(home, goal) if goal else records.forest(home)
    goals = [one for _, one in found if one.dimensions and not (one.paused or one.archived)]
    if not goal:  # subgoals keep the order in which they were given
        gaps = {one.id: max(s.gap for s in dimension_statuses(home, one)) for one in goals}
        goals.sort(key=lambda one: 0 if one.parent else -gaps[one.id])
    return goals


def has_news(home: Home, goal: Goal) -> bool:
    """Whether something was applied, undone or rejected since the goal last looked."""
    return newest_decision(home, goal) != goal.decision
