"""The end of an iteration: the goal's status, candidate and inbox, and when it is next due."""

import time
from contextlib import suppress

from sandbox.errors import Stopped
from supervisor.durations import DAY, when
from supervisor.errors import EXPECTED, AgentError, ModelError, explain, log_if_unexpected
from supervisor.goals.define.dimension import works_on
from supervisor.goals.define.lifecycle import QUESTIONS, REOPENED
from supervisor.goals.resources import GoalResources
from supervisor.goals.status import inbox, records
from supervisor.goals.status.values import dimension_statuses
from supervisor.goals.steps import stage
from supervisor.goals.steps.plan import has_work_on_source
from supervisor.goals.steps.stopping import StopReason
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, Status

_RETRY_SECONDS = 300  # after a fault, for a goal that is on a schedule
_SECOND_LOOK_SECONDS = 60


def idle(home: Home, goal: Goal) -> StopReason:
    """When there is no task that it may do now."""
    if goal.status == Status.OUT_OF_BUDGET and not goal.options.work:
        return StopReason(Status.OUT_OF_BUDGET, goal.reason)
    if goal.options.reopened:
        return StopReason(Status.ACTIVE, REOPENED)
    if inbox.open_items(home, goal, "task", "value"):
        return StopReason(Status.WAITING, "It waits for you, in the inbox.")
    if has_work_on_source(home, goal):
        return StopReason(Status.ACTIVE, "It is not met yet, and is ready to run.")
    due = _next_due(home, goal) or time.time()
    known = dimension_statuses(home, goal)
    quiet = ", ".join(one.dimension.name for one in known if not (one.has_new_data or one.holds(1)))
    waits = quiet and f"It waits for new data on {quiet}. "
    return StopReason(Status.WAITING, f"{waits}Its next observation is due on {when(due)}.")


def finish_iteration(resources: GoalResources, goal: Goal, stop: StopReason) -> None:
    """A run that ends leaves its best work in quarantine."""
    home, status, reason = resources.home, stop.status, stop.reason
    has_ended = status not in (Status.ACTIVE, Status.WAITING)
    is_as_before = status == goal.status and reason == goal.reason and not goal.options.work
    if status == Status.COMPLETE:
        _complete(home, goal)
    elif has_ended and not is_as_before:
        reason += _shipped(resources, goal)
    _update_inbox(home, goal, status, reason)
    if has_ended and not is_as_before and (run := records.open_run(home, goal)):
        home.update(run, ending=status.value, reason=reason, ended=time.time())
    is_held = bool(inbox.open_items(home, goal, "task"))
    if has_ended or (status == Status.WAITING and not is_held):  # the command's flags end with it
        on_source = goal.options.on_source and not has_ended
        home.update(goal, wishes=goal.wishes | {"max_loops": None, "on_source": on_source})
    answered = home.get(Goal, goal.id).due
    due = answered or _next_due(home, goal)
    if status == Status.COMPLETE:  # its source may be edited by hand
        due = due or time.time() + DAY
    records.set_status(home, goal, status, reason, due)


def _complete(home: Home, goal: Goal) -> None:
    if goal.status == Status.COMPLETE:
        return
    home.update(goal, wishes=goal.wishes | {"reopened": False})
    inbox.withdraw(home, goal, *QUESTIONS)
    for task in records.tasks_of(home, goal):
        if task.is_open:
            records.end_without_work(home, task, "dropped", "The goal was reached without it.")


def _update_inbox(home: Home, goal: Goal, status: Status, reason: str) -> None:
    for one in dimension_statuses(home, goal) if inbox.open_items(home, goal, "text") else ():
        if one.holds(2):
            inbox.withdraw_tasks(home, goal, one.dimension.name)
    if status != Status.STALLED:
        inbox.withdraw(home, goal, "stall")
    elif goal.status != status:
        inbox.withdraw(home, goal, "task")
        inbox.ask(home, goal, "stall", "The goal has stalled", reason)
    else:
        for item in inbox.open_items(home, goal, "stall"):
            home.update(item, text=reason)


def halt(resources: GoalResources, goal: Goal, error: Exception) -> None:
    """A fault is an error of the run, never a result. The open task waits for the next run."""
    home, is_fault = resources.home, not isinstance(error, Stopped)
    if is_fault:
        log_if_unexpected(f"Goal {goal.id}", error)
    reason, due = " ".join(explain(error)) if is_fault else "It was interrupted.", None
    with suppress(*EXPECTED, Stopped):
        due = _next_due(home, goal)
        if isinstance(error, ModelError | AgentError):
            reason += _shipped(resources, goal)
    if is_fault:
        inbox.ask(home, goal, "trouble", "The goal could not go on", reason)
        due = due and max(due, time.time() + _RETRY_SECONDS)
    status = Status(goal.status)
    if status == Status.COMPLETE and is_fault:  # nobody knows whether it still holds
        home.update(goal, wishes=goal.wishes | {"reopened": True})
        status, due = Status.ACTIVE, due or time.time() + _RETRY_SECONDS
    records.set_status(home, goal, status, reason, due)


def _next_due(home: Home, goal: Goal) -> float | None:
    """When a watched dimension is next observed. One that waits for an entry needs no clock."""
    asked = {item.subject for item in inbox.open_items(home, goal, "value")}
    known = dimension_statuses(home, goal)
    watched = [one for one in known if not works_on(home, goal, one.dimension)]
    watched = [one for one in watched if one.dimension.name not in asked]
    times = [one.next_due for one in watched]
    if all(one.holds(1) for one in known) and not all(one.holds(2) for one in watched):
        times.append(time.time() + _SECOND_LOOK_SECONDS)
    times += [goal.deadline] if goal.deadline and goal.deadline > time.time() else []
    return max(time.time(), min(times)) if times else None


def _shipped(resources: GoalResources, goal: Goal) -> str:
    one = stage.ship(resources, goal)
    return f" Candidate {one.id} ({one.verdict}) holds the whole change." if one else ""
