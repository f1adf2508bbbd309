"""The person's answers in the inbox. Only the dashboard may import this module."""

import time

from sqlalchemy import update
from sqlmodel import col

from supervisor.errors import SupervisorError
from supervisor.goals import steering
from supervisor.goals.records import tree
from supervisor.store.goal_tables import Ask, Goal, Note
from supervisor.store.home import Home


def answer(home: Home, ask_id: int, *, yes: bool, text: str = "") -> Goal:
    ask = home.get(Ask, ask_id)
    goal = home.get(Goal, ask.goal)
    if ask.state == "open" and ask.kind == "value":
        steering.enter(home, goal, ask.subject, text)
        return goal
    state = ("yes" if yes else "no") if ask.kind in ("flag", "task", "confirm") else "closed"
    with home.transaction() as session:  # of two presses, one counts
        still_open = update(Ask).where(col(Ask.id) == ask_id, col(Ask.state) == "open")
        if not session.exec(still_open.values(state=state, answer=text.strip())).rowcount:
            raise SupervisorError("This is no longer waiting for you.", "Reload the inbox.")
    match ask.kind, yes:
        case "proposal", True:
            steering.accept(home, goal)
        case "proposal" | "flag", False:
            steering.archive(home, goal)
        case "flag", True:
            home.save(Note(goal=goal.id, kind="ethics", text="The person lifted the flag."))
            for _, one in tree(home, goal):
                home.update(one, cleared=[*one.cleared, ask.subject])
                steering.set_starting_status(home, one)
        case "confirm", True:
            home.update(goal, confirmed=True, due=time.time())
        case "confirm", False:
            steering.pause(home, goal)
        case "task", _:
            home.update(goal, due=time.time())
        case "stall", True:
            steering.resume(home, goal)
    return goal
