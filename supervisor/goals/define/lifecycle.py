"""What a person does with a goal between its runs."""

import time

from corpus.errors import closest
from supervisor.errors import SupervisorError
from supervisor.goals.define.dimension import dimensions_of, works_on
from supervisor.goals.rules.gap import as_number
from supervisor.goals.status import inbox
from supervisor.goals.status.records import (
    children_of,
    loops_of,
    open_run,
    set_status,
    tree,
    update_parents,
)
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, InboxItem, Status

QUESTIONS = ("proposal", "task", "value", "confirm", "deadline", "stall", "trouble")


def accept(home: Home, goal: Goal) -> None:
    """With all below it. From now on, sources that a model proposed are read."""
    for _, one in tree(home, _in_use(goal)):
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
    elif any(worked):
        set_status(home, goal, Status.ACTIVE, "It is ready to run.", None if all(worked) else due)
    else:
        set_status(home, goal, Status.WAITING, "Its next observation is due.", due)


def pause(home: Home, goal: Goal) -> None:
    """A run notices within a moment, whichever process has it."""
    for _, one in tree(home, goal):
        home.update(one, paused=True)


def resume(home: Home, goal: Goal) -> None:
    """After a pause, or after a stall, whose ladder then starts again."""
    for _, one in tree(home, _in_use(goal)):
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
        if run := open_run(home, one):
            home.update(run, ending="archived", ended=time.time())
        for flag in inbox.open_items(home, one, "flag"):
            home.update(flag, state="no")
    update_parents(home, goal)


def complete_goals(home: Home) -> list[Goal]:
    """Those that `coldframe cleanup` archives."""
    tops = children_of(home, None, archived=False)
    return [goal for goal in tops if goal.status == Status.COMPLETE]


def enter(home: Home, goal: Goal, name: str, text: str) -> None:
    """A value for a dimension whose source is the person. The next iteration observes it."""
    dimensions = {d.name: d for d in dimensions_of(_in_use(goal)) if d.kind == "person"}
    if name not in dimensions:
        meant = closest(name, dimensions) or ", ".join(dimensions) or "none"
        raise SupervisorError(f"You enter no value {name!r} for this goal.", f"It takes: {meant}.")
    if not text.strip() or (dimensions[name].is_numeric and as_number(text) is None):
        raise SupervisorError(f"{text!r} is no value for {name}.", "Write a number like 1234.5.")
    inbox.withdraw(home, goal, "value", subject=name)
    home.save(
        InboxItem(
            goal=goal.id, kind="value", subject=name, title=name, state="yes", answer=text.strip()
        )
    )
    home.update(goal, due=time.time())


def _in_use(goal: Goal) -> Goal:
    if goal.archived:
        raise SupervisorError(f"The goal {goal.id} is archived.", "Add it again.")
    return goal
