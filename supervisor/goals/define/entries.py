"""Values that the person enters."""

import time

from corpus.errors import closest
from supervisor.errors import FieldError, SupervisorError
from supervisor.goals.define.lifecycle import in_use, reopen_if_unmet
from supervisor.goals.define.spec import typed_number
from supervisor.goals.rules.gap import as_number
from supervisor.goals.sources.judged import value_of_entry
from supervisor.goals.status import inbox
from supervisor.goals.status.records import loops_of
from supervisor.goals.status.values import DimensionStatus, dimension_statuses
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, InboxItem


def enter(home: Home, goal: Goal, name: str, text: str) -> None:
    """A value for a dimension whose source is the person. The next iteration observes it."""
    text = _checked(_status(home, goal, name), text)
    inbox.withdraw(home, goal, "value", subject=name)
    home.save(
        InboxItem(goal=goal.id, kind="value", subject=name, title=name, state="yes", answer=text)
    )
    home.update(goal, due=time.time())


def correct(home: Home, goal: Goal, name: str, text: str) -> None:
    """Replace the newest value, so that the wrong one counts for nothing."""
    status, entry = _status(home, goal, name), inbox.newest_item(home, goal, "value", name)
    if not (wrong := status.applied) or (entry and entry.state == "yes"):  # not observed yet
        enter(home, goal, name, text)
        return
    evidence = f"You entered {status.words(wrong)}, and then corrected it."
    home.update(wrong, value=value_of_entry(_checked(status, text)), evidence=evidence)
    home.update(goal, ladder_from=loops_of(home, goal), due=time.time())
    reopen_if_unmet(home, goal)


def _status(home: Home, goal: Goal, name: str) -> DimensionStatus:
    known = dimension_statuses(home, in_use(goal))
    entered = {one.dimension.name: one for one in known if one.dimension.kind == "person"}
    if name not in entered:
        meant = closest(name, entered) or ", ".join(entered) or "none"
        raise SupervisorError(f"You enter no value {name!r} for this goal.", f"It takes: {meant}.")
    return entered[name]


def _checked(status: DimensionStatus, text: str) -> str:
    dimension, text = status.dimension, text.strip()
    if text and (not dimension.is_numeric or as_number(text) is not None):
        return text
    if (number := typed_number(text)) is None:
        problem = f"{text!r} is no value for {dimension.name}."
        raise FieldError("text", problem, "Write a number like 1234.5.")
    return f"{number:.15g}"
