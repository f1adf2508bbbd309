"""A goal comes to rest: its status, its candidate, its inbox, and when it is next taken up."""

import time
from contextlib import suppress

from sandbox.errors import Stopped
from supervisor.durations import when
from supervisor.errors import EXPECTED, AgentError, ModelError, explain, log_if_unexpected
from supervisor.goals import inbox, records, staging
from supervisor.goals.agents.catalogue import works_on
from supervisor.goals.endings import Rest
from supervisor.goals.planning import has_work_on_source
from supervisor.goals.standing import standings
from supervisor.goals.steering import QUESTIONS
from supervisor.goals.workshop import Workshop
from supervisor.store.goal_tables import Goal, Status
from supervisor.store.home import Home

_RETRY_SECONDS = 300  # after a fault, for a goal that is on a schedule
_SECOND_LOOK_SECONDS = 60


def idle(home: Home, goal: Goal) -> Rest:
    """When there is no task that it may do now."""
    if goal.status == Status.OUT_OF_BUDGET and not goal.wishes.get("work", True):
        return Rest(Status.OUT_OF_BUDGET, goal.reason)
    if inbox.open_asks(home, goal, "task", "value"):
        return Rest(Status.WAITING, "It waits for you, in the inbox.")
    if has_work_on_source(home, goal):
        return Rest(Status.ACTIVE, "It is not met yet, and is ready to run.")
    due = _next_due(home, goal) or time.time()
    return Rest(Status.WAITING, f"Its next observation is due on {when(due)}.")


def settle(shop: Workshop, goal: Goal, rest: Rest) -> None:
    """A run that ends leaves its best work in quarantine."""
    home, status, reason = shop.home, rest.status, rest.reason
    has_ended = status not in (Status.ACTIVE, Status.WAITING)
    is_as_before = status == goal.status and reason == goal.reason and not goal.wishes.get("work")
    if status == Status.COMPLETE:
        inbox.withdraw(home, goal, *QUESTIONS)
        for task in records.tasks_of(home, goal):
            if task.is_open:
                records.end_without_work(home, task, "dropped", "The goal was reached without it.")
    elif has_ended and not is_as_before:
        reason += _shipped(shop, goal)
    if status != Status.STALLED:
        inbox.withdraw(home, goal, "stall")
    elif goal.status != status:
        inbox.withdraw(home, goal, "task")
        inbox.ask(home, goal, "stall", "The goal has stalled", reason)
    if has_ended and not is_as_before and (pursuit := records.open_pursuit(home, goal)):
        home.update(pursuit, ending=status.value, reason=reason, ended=time.time())
    is_held = bool(inbox.open_asks(home, goal, "task"))
    if has_ended or (status == Status.WAITING and not is_held):  # the command's flags end with it
        on_source = goal.wishes.get("on_source") and not has_ended
        home.update(goal, wishes=goal.wishes | {"max_loops": None, "on_source": on_source})
    answered = home.get(Goal, goal.id).due
    due = None if status == Status.COMPLETE else answered or _next_due(home, goal)
    records.set_status(home, goal, status, reason, due)


def halt(shop: Workshop, goal: Goal, error: Exception) -> None:
    """A fault is an error of the run, never a verdict. The open task waits for the next run."""
    home, is_fault = shop.home, not isinstance(error, Stopped)
    if is_fault:
        log_if_unexpected(f"Goal {goal.id}", error)
    reason, due = " ".join(explain(error)) if is_fault else "It was interrupted.", None
    with suppress(*EXPECTED, Stopped):
        due = _next_due(home, goal)
        if isinstance(error, ModelError | AgentError):
            reason += _shipped(shop, goal)
    if is_fault:
        inbox.ask(home, goal, "trouble", "The goal could not go on", reason)
        due = due and max(due, time.time() + _RETRY_SECONDS)
    status = Status.ACTIVE if goal.status == Status.COMPLETE and is_fault else Status(goal.status)
    records.set_status(home, goal, status, reason, due)


def _next_due(home: Home, goal: Goal) -> float | None:
    """When a watched dimension is next observed. One that waits for an entry needs no clock."""
    asked = {ask.subject for ask in inbox.open_asks(home, goal, "value")}
    known = standings(home, goal)
    watched = [one for one in known if not works_on(home, goal, one.dimension)]
    watched = [one for one in watched if one.dimension.name not in asked]
    times = [one.next_due for one in watched]
    if all(one.holds(1) for one in known) and not all(one.holds(2) for one in watched):
        times.append(time.time() + _SECOND_LOOK_SECONDS)
    times += [goal.deadline] if goal.deadline and goal.deadline > time.time() else []
    return max(time.time(), min(times)) if times else None


def _shipped(shop: Workshop, goal: Goal) -> str:
    one = staging.ship(shop, goal)
    return f" Candidate {one.id} ({one.verdict}) holds the whole change." if one else ""
