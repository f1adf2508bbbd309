"""What a person does with a goal between its runs."""

import time

from supervisor.errors import SupervisorError
from supervisor.goals.define.dimension import dimensions_of, works_on
from supervisor.goals.status import inbox
from supervisor.goals.status.records import (
    children_of,
    end_paused_cycles,
    lineage,
    loops_of,
    open_run,
    set_status,
    tree,
    update_parents,
)
from supervisor.goals.status.values import dimension_statuses
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.store.tables.goals import Goal, GoalEvent, Status

QUESTIONS = ("proposal", "task", "value", "confirm", "deadline", "stall", "trouble", "text")
REOPENED = "It was complete, but it is no longer seen to hold. Run it to work on it again."


def accept(home: Home, goal: Goal) -> None:
    """With all below it. From now on, sources that a model proposed are read."""
    for _, one in tree(home, in_use(goal)):
        if not one.accepted:
            home.update(one, accepted=True)
            inbox.withdraw(home, one, "proposal")
            set_starting_status(home, one)


def set_starting_status(home: Home, goal: Goal) -> None:
    """Of a goal that is new, or starts anew. Work on a source waits for a run."""
    if not goal.dimensions:
        return
    worked = [works_on(home, goal, dimension) for dimension in dimensions_of(goal)]
    due = time.time()
    if inbox.is_flagged(home, goal):
        set_status(home, goal, Status.WAITING, "The ethics gate flagged it. See the inbox.", None)
    elif not goal.accepted:
        set_status(home, goal, Status.WAITING, "It waits for you to accept it.", None)
    elif goal.candidate and goal.staged and _is_staged_enough(home, goal):
        set_status(home, goal, Status.AWAITING, "The staged work meets its thresholds.", due)
    elif goal.options.reopened:
        set_status(home, goal, Status.ACTIVE, REOPENED, due)
    elif any(worked):
        set_status(home, goal, Status.ACTIVE, "It is ready to run.", None if all(worked) else due)
    else:
        set_status(home, goal, Status.WAITING, "Its next observation is due.", due)


def _is_staged_enough(home: Home, goal: Goal) -> bool:
    on_target = [one for one in dimension_statuses(home, goal) if one.dimension.on_target]
    return bool(on_target) and all(one.is_reached for one in on_target)


def reopen_if_unmet(home: Home, goal: Goal, *, is_run: bool = False) -> None:
    """A complete goal opens again. Unless the person is running it, no work starts."""
    if goal.status != Status.COMPLETE:
        return
    unmet = [one for one in dimension_statuses(home, goal) if not one.holds(1)]
    if not unmet:
        return
    values = ", ".join(f"{one.dimension.name} is {one.words(one.applied)}" for one in unmet)
    home.save(GoalEvent(goal=goal.id, kind="progress", text=f"It is open again: {values}."))
    wishes = goal.wishes | {"reopened": not is_run}
    home.update(goal, wishes=wishes, ladder_from=loops_of(home, goal))
    set_status(home, goal, Status.ACTIVE, REOPENED, goal.due)


def observe(home: Home, goal: Goal) -> None:
    """Have `serve` read all its data sources anew, at once."""
    for _, one in tree(home, in_use(goal)):
        if one.dimensions and not one.archived:
            home.update(one, due=time.time(), wishes=one.wishes | {"afresh": True})


def pause(home: Home, goal: Goal) -> None:
    """A run notices within a moment, whichever process has it."""
    for _, one in tree(home, goal):
        home.update(one, paused=True)


def resume(home: Home, goal: Goal) -> None:
    """After a pause, or after a stall, whose ladder then starts again."""
    for _, one in tree(home, in_use(goal)):
        home.update(one, paused=False)
        if one.dimensions and one.status == Status.STALLED and not one.archived:
            start_anew(home, one)


def start_anew(home: Home, goal: Goal) -> None:
    home.update(goal, ladder_from=loops_of(home, goal))
    inbox.withdraw(home, goal, "stall")
    set_starting_status(home, goal)


def archive(home: Home, goal: Goal) -> None:
    """Its records and its candidate stay. For a goal that may have staged work, `put_away`."""
    for _, one in tree(home, goal):
        home.update(one, archived=True, paused=False, due=None)
        inbox.withdraw(home, one, *QUESTIONS)
        end_paused_cycles(home, one.id, "The goal was archived.")
        if run := open_run(home, one):
            home.update(run, ending="archived", ended=time.time())
        for flag in inbox.open_items(home, one, "flag"):
            home.update(flag, state="no")
    update_parents(home, goal)


def restore(home: Home, goal: Goal) -> None:
    """From the archive, with all below it and the goals above it."""
    if not goal.archived:
        return
    below, above = [one for _, one in tree(home, goal)], lineage(home, goal)[1:]
    for name in {one.target for one in below if one.target}:
        home.get(Registration, name)
    for one in (*below, *above):
        home.update(one, archived=False)
        inbox.raise_flags_again(home, one)
    if not goal.accepted:
        inbox.ask(home, goal, "proposal", "Accept this goal?")
    for one in below:
        if one.status == Status.COMPLETE:
            update_parents(home, one)
        else:
            start_anew(home, one)
    observe(home, home.get(Goal, goal.id))


def complete_goals(home: Home) -> list[Goal]:
    """Those that `coldframe cleanup` archives."""
    tops = children_of(home, None, archived=False)
    return [goal for goal in tops if goal.status == Status.COMPLETE]


def in_use(goal: Goal) -> Goal:
    if goal.archived:
        remedy = f"Restore it first, on its page or with `coldframe goal restore {goal.id}`."
        raise SupervisorError(f"The goal {goal.id} is archived.", remedy)
    return goal
