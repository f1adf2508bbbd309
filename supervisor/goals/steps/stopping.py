"""Whether a goal goes on, and if not, why."""

import time
from dataclasses import dataclass

from supervisor.durations import when
from supervisor.goals.define.dimension import works_on
from supervisor.goals.rules.stalls import Rung
from supervisor.goals.status import inbox
from supervisor.goals.status.records import ladder_of
from supervisor.goals.status.values import DimensionStatus, dimension_statuses, outlook
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, Status

_BLIND_AFTER = 3  # observations in a row with no value
_ONLY_HIDDEN = (
    "Only hidden cases keep it from its threshold, and they never steer a task. Run a cycle on "
    "the target, or reveal some on its page."
)


@dataclass(frozen=True)
class StopReason:
    status: Status
    reason: str


def why_stop(home: Home, goal: Goal) -> StopReason | None:
    """From the observations and the loops so far, so that a restart decides the same."""
    known = dimension_statuses(home, goal)
    if all(one.holds(1) for one in known):
        return _when_met(home, goal, known)
    home.update(goal, confirmed=False)
    inbox.withdraw(home, goal, "confirm")
    worked = [one for one in known if works_on(home, goal, one.dimension)]
    for one in known:
        # An agent can make a missing value appear, but cannot mend a review that fails.
        newest = one.on(one.working.side if one.working else "applied")[:_BLIND_AFTER]
        is_blind = [o.value for o in newest] == [None] * _BLIND_AFTER
        if is_blind and (one not in worked or one.dimension.kind == "review"):
            return unobservable(f"{one.dimension.name}: {newest[0].evidence}")
    on_target = [one for one in known if one.dimension.on_target]
    if on_target and all(one.is_reached for one in on_target):
        if goal.staged:
            return StopReason(Status.AWAITING, "The staged work meets its thresholds.")
        if not all(one.holds(1) for one in on_target):
            return StopReason(Status.STALLED, _ONLY_HIDDEN)
    if (ladder := ladder_of(home, goal)).rung == Rung.STOP:
        signs = "; ".join(ladder.signs)
        return StopReason(Status.STALLED, f"Other approaches and strategies did not help: {signs}.")
    return None


def unobservable(why: str) -> StopReason:
    return StopReason(Status.STALLED, f"It can no longer be observed. {why}")


def escalate(home: Home, goal: Goal) -> None:
    """Tell the person, once each, when a deadline is out of reach and when it is missed."""
    if not goal.deadline or goal.options.reopened:
        return
    for one in dimension_statuses(home, goal):
        dimension, is_missed = one.dimension, time.time() >= goal.deadline
        if is_missed or one.holds(1):  # the warning has been overtaken
            warning = f"{dimension.flag} will miss {goal.deadline}"
            inbox.withdraw(home, goal, "deadline", subject=warning)
        if one.is_reached or one.holds(1):
            continue
        pace = outlook(home, one)
        if is_missed or pace.is_infeasible:
            fate, now = "missed" if is_missed else "will miss", one.words(one.applied)
            text = f"It is {now}, and should be {dimension.aim} by {when(goal.deadline)}."
            text += "" if is_missed else f" That is {pace.words}."
            text += f" At this pace, {pace.counter.aim} would be realistic." if pace.counter else ""
            subject = f"{dimension.flag} {fate} {goal.deadline}"
            title = f"{dimension.name} {fate} its deadline"
            inbox.ask(home, goal, "deadline", title, text, subject=subject, once=True)


def _when_met(home: Home, goal: Goal, known: list[DimensionStatus]) -> StopReason:
    if not all(one.holds(2) for one in known):
        needs_entry = any(one.dimension.kind == "person" and not one.holds(2) for one in known)
        how = ": enter the value once more" if needs_entry else ""
        return StopReason(
            Status.WAITING, f"Its thresholds hold. A second observation must agree{how}."
        )
    judged = [one.dimension.name for one in known if not one.is_measured]
    if judged and not goal.confirmed:
        text = f"Every threshold holds, but nothing has measured {', '.join(judged)}."
        inbox.ask(home, goal, "confirm", "Is this goal reached?", text)
        return StopReason(Status.WAITING, f"{text} It waits for you to confirm that, in the inbox.")
    return StopReason(Status.COMPLETE, "Every threshold held in two separate observations.")
