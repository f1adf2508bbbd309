"""`coldframe run`: run goals one after another, and follow each until it stops."""

import threading

import typer

from supervisor.agents.catalogue import label
from supervisor.cli.output.goals import as_data, describe
from supervisor.cli.terminal import Terminal
from supervisor.errors import SupervisorError, explain
from supervisor.goals.resources import GoalResources
from supervisor.goals.status import inbox, records
from supervisor.goals.status.webhook import announce_or_warn
from supervisor.goals.steps.plan import next_task, write_task
from supervisor.progress import ticks
from supervisor.runs.goals import to_run
from supervisor.store.events import latest_act
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, GoalRunOptions, Status
from supervisor.web.address import where_to_find

STALLED = 3
_OPEN = (Status.ACTIVE, Status.WAITING, Status.OUT_OF_BUDGET)


def run_goals(home: Home, terminal: Terminal, name: str | None, options: GoalRunOptions) -> None:
    """One goal's fault does not keep the others from their night's work."""
    chosen = records.find_goal(home, name) if name else None
    goals, faults = to_run(home, chosen), []
    from supervisor.runs.runner import Runner  # slow to import, so only once the input is good

    try:
        with Runner(home) as runner:
            for goal in goals:
                terminal.say(f"Goal {goal.id}: {goal.text} (agent: {label(goal.agent)})", "bold")
                seen = max(
                    (event.id for event in records.goal_events(home, goal.id, most=1)), default=0
                )
                inbox.withdraw(home, goal, "trouble")
                try:
                    _follow(home, terminal, goal, runner.start_goal(goal, options), seen)
                except SupervisorError as error:
                    faults.append(" ".join(explain(error)))
                faults += [item.text for item in inbox.open_items(home, goal, "trouble")]
                announce_or_warn(home, terminal)
    except KeyboardInterrupt:
        terminal.say("Interrupted. The same command goes on from there.")
        raise
    _report(home, terminal, chosen, faults)


def preview(home: Home, terminal: Terminal, name: str | None) -> None:
    """From the newest observations. It measures nothing, asks no model and saves no task."""
    goals, lines = to_run(home, records.find_goal(home, name) if name else None), []
    value = as_data(home, goals)
    for goal, facts in zip(goals, value["goals"], strict=True):
        lines += describe(home, goal)
        is_open = goal.accepted and goal.status in _OPEN and not inbox.is_flagged(home, goal)
        facts["task"] = None
        if is_open and (upcoming := next_task(home, goal)):
            with GoalResources(home, goal, terminal) as resources:
                task = write_task(resources, upcoming, "", by_model=False)
            facts["task"] = task.model_dump(include={"title", "dimension", "why", "scope", "check"})
            lines += [
                f"  Next task: {task.title}",
                *(f"    {key}: {getattr(task, key)}" for key in ("why", "scope", "check")),
            ]
    terminal.result(value, *lines, "A dry run: nothing was measured or changed.")


def _follow(
    home: Home, terminal: Terminal, goal: Goal, thread: threading.Thread, seen: int
) -> None:
    for _ in ticks(thread):
        for event in records.goal_events(home, goal.id, after=seen):
            if event.kind != "ethics":
                terminal.say(event.text, "" if event.kind == "progress" else "yellow")
            elif not event.text.startswith("pass"):
                terminal.say(f"Ethics: {event.text}", "yellow")
            seen = event.id
        if doing := home.get(Goal, goal.id).doing:
            task = records.task_at_work(home, goal)
            act = latest_act(home, task.id) if task and doing.endswith("working") else ""
            terminal.doing(doing + act)


def _report(home: Home, terminal: Terminal, chosen: Goal | None, faults: list[str]) -> None:
    found = records.tree(home, home.get(Goal, chosen.id)) if chosen else records.forest(home)
    shown = [(depth, goal) for depth, goal in found if not (goal.paused or goal.archived)]
    lines = [line for depth, goal in shown for line in ("", *describe(home, goal, depth))]
    lines = lines or ['There is no goal to run. Add one with `coldframe goal add "TEXT"`.']
    if inbox.count_waiting(home):
        lines.append(f"\nSee what waits for you {where_to_find(home, '/inbox')}")
    value = as_data(home, [goal for _, goal in shown])
    if faults:
        value["error"] = {"message": faults[0], "remedy": "Then run it again."}
    terminal.result(value, *lines)
    for fault in faults:
        terminal.say(f"Error: {fault}", "bold red")
    if faults or any(goal.status == Status.STALLED for _, goal in shown):
        raise typer.Exit(1 if faults else STALLED)
