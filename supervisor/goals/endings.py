"""Whether a goal goes on, and if not, why."""

import time
from dataclasses import dataclass

from supervisor.durations import span, when
from supervisor.goals import inbox
from supervisor.goals.agents.catalogue import works_on
from supervisor.goals.records import ladder_of, open_pursuit, tasks_of
from supervisor.goals.rules.stalls import Rung
from supervisor.goals.standing import Standing, outlook, standings
from supervisor.store.goal_tables import Goal, Status
from supervisor.store.home import Home

_BLIND_AFTER = 3  # observations in a row with no value
_SECOND_LOOK_SECONDS = 60
_ONLY_HIDDEN = (
    "Only hidden cases keep it from its threshold, and they never steer a task. Run a cycle on "
    "the target, or reveal some on its page."
)
_VERIFIED = ("pass", "partial", "fail", "refused", "declined", "handed")


@dataclass(frozen=True)
class Rest:
    status: Status
    reason: str


@dataclass(frozen=True)
class Allowance:
    """What is left of the run's budgets."""

    tokens: int
    seconds: float
    spent: str | None  # the budget that is used up


def allowance(home: Home, goal: Goal) -> Allowance:
    pursuit, settings = open_pursuit(home, goal), home.settings
    tasks = [task for task in tasks_of(home, goal) if task.verdict in _VERIFIED]
    most_loops = goal.budget.get("loops") or settings.goal_loops
    most_tokens = goal.budget.get("tokens") or settings.goal_tokens
    most_seconds = goal.budget.get("time") or settings.goal_seconds
    loops = most_loops - sum(bool(pursuit and task.pursuit == pursuit.id) for task in tasks)
    if asked := goal.wishes.get("max_loops"):
        most_loops, loops = asked, asked - (len(tasks) - goal.wishes["tasks_before"])
    tokens = most_tokens - (pursuit.tokens if pursuit else 0)
    seconds = most_seconds - (pursuit.seconds if pursuit else 0)
    left = {
        f"{most_loops} loop{'s' * (most_loops > 1)}": loops,
        f"{most_tokens:,} tokens": tokens,
        span(most_seconds): seconds,
    }
    return Allowance(tokens, seconds, next((what for what, n in left.items() if n <= 0), None))


def tasks_verified(home: Home, goal: Goal) -> int:
    return sum(task.verdict in _VERIFIED for task in tasks_of(home, goal))


def why_rest(home: Home, goal: Goal) -> Rest | None:
    """From the observations and the loops so far, so that a restart decides the same."""
    known = standings(home, goal)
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
            return Rest(Status.AWAITING, "The staged work meets its thresholds.")
        if not all(one.holds(1) for one in on_target):
            return Rest(Status.STALLED, _ONLY_HIDDEN)
    if (ladder := ladder_of(home, goal)).rung == Rung.STOP:
        return Rest(
            Status.STALLED,
            f"Other approaches and strategies did not help: {'; '.join(ladder.signs)}.",
        )
    return None


def unobservable(why: str) -> Rest:
    return Rest(Status.STALLED, f"It can no longer be observed. {why}")


def escalate(home: Home, goal: Goal) -> None:
    """Tell the person, once each, when a deadline is out of reach and when it is missed."""
    if not goal.deadline:
        return
    for one in standings(home, goal):
        dimension, is_missed = one.dimension, time.time() >= goal.deadline
        if is_missed or one.holds(1):  # the warning has been overtaken
            warning = f"{dimension.flag} will miss {goal.deadline}"
            inbox.withdraw(home, goal, "deadline", subject=warning)
        if one.is_reached or one.holds(1):
            continue
        words, counter = outlook(home, one)
        if is_missed or words.startswith("infeasible"):
            fate, now = "missed" if is_missed else "will miss", one.words(one.applied)
            text = f"It is {now}, and should be {dimension.aim} by {when(goal.deadline)}."
            text += "" if is_missed else f" That is {words}."
            text += f" At this pace, {counter.aim} would be realistic." if counter else ""
            subject = f"{dimension.flag} {fate} {goal.deadline}"
            title = f"{dimension.name} {fate} its deadline"
            inbox.ask(home, goal, "deadline", title, text, subject=subject, once=True)


def next_due(home: Home, goal: Goal) -> float | None:
    """When a watched dimension is next observed. One that waits for an entry needs no clock."""
    asked = {ask.subject for ask in inbox.open_asks(home, goal) if ask.kind == "value"}
    known = standings(home, goal)
    watched = [one for one in known if not works_on(home, goal, one.dimension)]
    watched = [one for one in watched if one.dimension.name not in asked]
    times = [one.next_due for one in watched]
    if all(one.holds(1) for one in known) and not all(one.holds(2) for one in watched):
        times.append(time.time() + _SECOND_LOOK_SECONDS)
    times += [goal.deadline] if goal.deadline and goal.deadline > time.time() else []
    return max(time.time(), min(times)) if times else None


def _when_met(home: Home, goal: Goal, known: list[Standing]) -> Rest:
    if not all(one.holds(2) for one in known):
        entered = [one for one in known if one.dimension.kind == "person" and not one.holds(2)]
        how = ": enter the value once more" * bool(entered)
        return Rest(Status.WAITING, f"Its thresholds hold. A second observation must agree{how}.")
    if (
        judged := [one.dimension.name for one in known if not one.is_measured]
    ) and not goal.confirmed:
        text = f"Every threshold holds, but nothing has measured {', '.join(judged)}."
        inbox.ask(home, goal, "confirm", "Is this goal reached?", text)
        return Rest(Status.WAITING, f"{text} It waits for you to confirm that, in the inbox.")
    return Rest(Status.COMPLETE, "Every threshold held in two separate observations.")
