"""The person's answers in the inbox. Only the dashboard may import this module."""

import time

from sqlalchemy import update
from sqlmodel import col

from supervisor.errors import SupervisorError
from supervisor.goals.define import entries, lifecycle
from supervisor.goals.status.records import tree
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, GoalEvent, InboxItem


def answer(home: Home, item_id: int, *, yes: bool, text: str = "") -> Goal:
    item = home.get(InboxItem, item_id)
    goal = home.get(Goal, item.goal)
    if item.state == "open" and item.kind == "value":
        entries.enter(home, goal, item.subject, text)
        return goal
    state = ("yes" if yes else "no") if item.kind in ("flag", "task", "confirm") else "closed"
    with home.transaction() as session:  # of two presses, one counts
        still_open = update(InboxItem).where(
            col(InboxItem.id) == item_id, col(InboxItem.state) == "open"
        )
        if not session.exec(still_open.values(state=state, answer=text.strip())).rowcount:
            raise SupervisorError("This is no longer waiting for you.", "Reload the inbox.")
    match item.kind, yes:
        case "proposal", True:
            lifecycle.accept(home, goal)
        case "proposal" | "flag", False:
            lifecycle.archive(home, goal)
        case "flag", True:
            home.save(GoalEvent(goal=goal.id, kind="ethics", text="The person lifted the flag."))
            for _, one in tree(home, goal):
                home.update(one, cleared=[*one.cleared, item.subject])
                lifecycle.set_starting_status(home, one)
        case "confirm", True:
            home.update(goal, confirmed=True, due=time.time())
        case "confirm", False:
            lifecycle.pause(home, goal)
        case "task", _:
            home.update(goal, due=time.time())
        case "stall", True:
            lifecycle.resume(home, goal)
    return goal
