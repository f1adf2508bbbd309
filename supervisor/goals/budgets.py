"""What a goal's run may still spend."""

from dataclasses import dataclass

from supervisor.durations import span
from supervisor.goals.records import open_pursuit, tasks_of
from supervisor.store.goal_tables import Goal, Task
from supervisor.store.home import Home


@dataclass(frozen=True)
class Allowance:
    tokens: int
    seconds: float
    spent: str | None  # the budget that is used up, in words


def allowance(home: Home, goal: Goal) -> Allowance:
    pursuit, settings, tasks = open_pursuit(home, goal), home.settings, counted_tasks(home, goal)
    if most_loops := goal.wishes.get("max_loops"):  # it counts from the command that gave it
        loops = len(tasks) - goal.wishes["tasks_before"]
    else:
        most_loops = goal.budget.get("loops") or settings.goal_loops
        loops = sum(task.pursuit == pursuit.id for task in tasks) if pursuit else 0
    most_tokens = goal.budget.get("tokens") or settings.goal_tokens
    most_seconds = goal.budget.get("time") or settings.goal_seconds
    tokens_left = most_tokens - (pursuit.tokens if pursuit else 0)
    seconds_left = most_seconds - (pursuit.seconds if pursuit else 0)
    spent = None
    if loops >= most_loops:
        spent = f"{most_loops} loop{'s' * (most_loops > 1)}"
    elif tokens_left <= 0:
        spent = f"{most_tokens:,} tokens"
    elif seconds_left <= 0:
        spent = span(most_seconds)
    return Allowance(tokens_left, seconds_left, spent)


def counted_tasks(home: Home, goal: Goal) -> list[Task]:
    """Those that a budget of loops counts."""
    return [task for task in tasks_of(home, goal) if task.verdict not in ("", "dropped")]
