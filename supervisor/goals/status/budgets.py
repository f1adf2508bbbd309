"""What a goal's run may still spend."""

from dataclasses import dataclass

from supervisor.durations import span
from supervisor.goals.status.records import open_run, tasks_of
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, Task


@dataclass(frozen=True)
class Allowance:
    tokens: int
    seconds: float
    spent: str | None  # the budget that is used up, in words


def allowance(home: Home, goal: Goal) -> Allowance:
    run, settings, tasks = open_run(home, goal), home.settings, counted_tasks(home, goal)
    if most_loops := goal.options.max_loops:  # it counts from the command that gave it
        loops = len(tasks) - goal.options.tasks_before
    else:
        most_loops = goal.budget.get("loops") or settings.goal_loops
        loops = sum(task.pursuit == run.id for task in tasks) if run else 0
    most_tokens = goal.budget.get("tokens") or settings.goal_tokens
    most_seconds = goal.budget.get("time") or settings.goal_seconds
    tokens_left = most_tokens - (run.tokens if run else 0)
    seconds_left = most_seconds - (run.seconds if run else 0)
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
