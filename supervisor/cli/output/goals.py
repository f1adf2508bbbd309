"""Goals in words: `status`, `report`, `goal list` and `goal show`."""

from dataclasses import asdict
from typing import Any

from rich.text import Text

from supervisor.agents.catalogue import label
from supervisor.cli.terminal import Terminal
from supervisor.durations import span, when
from supervisor.goals.status import inbox, records
from supervisor.goals.status.summary import reason_of, summary_of
from supervisor.goals.status.values import DimensionStatus, dimension_statuses, outlook
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, Status
from supervisor.web.address import where_to_find

_COLOURS: dict[str, str] = {
    Status.COMPLETE: "green",
    Status.AWAITING: "cyan",
    Status.STALLED: "red",
    Status.OUT_OF_BUDGET: "yellow",
}
_NONE = 'There are no goals. Add one: coldframe goal add "Increase test coverage to 90%"'
_TASKS_SHOWN = 10
_TASK_FIELDS = {
    *("id", "loop", "dimension", "title", "why", "author", "agent"),
    *("verdict", "checked", "review", "report"),
}


def show_status(home: Home, terminal: Terminal) -> None:
    goals = records.forest(home)
    lines = [line for depth, goal in goals for line in (*describe(home, goal, depth), "")]
    lines = lines or [_NONE]
    waiting = [f"goal {item.goal}: {item.title}" for item in inbox.open_items(home)]
    waiting += [f"cycle {words}" for words in inbox.waiting_cycles(home)]
    waiting += [f"candidate {words}" for words in inbox.waiting_verdicts(home)]
    if waiting:
        lines += [
            Text(f"Waiting for you. Answer {where_to_find(home, '/inbox')}", "bold"),
            *(f"  {w}" for w in waiting),
        ]
        more = inbox.count_waiting(home) - len(waiting)
        lines += [f"  and {more:,} older candidates"] if more > 0 else []
    trust = records.trust_by_agent(home)
    lines += [f"Trust: {', '.join(f'{label(a)} {n}' for a, n in trust.items())}"] if trust else []
    data = as_data(home, [goal for _, goal in goals]) if terminal.as_json else {}
    terminal.result({**data, "waiting": waiting, "trust": trust}, *lines)


def show_list(home: Home, terminal: Terminal, *, archived: bool) -> None:
    found = records.forest(home, archived=archived)
    goals = [(depth, goal) for depth, goal in found if archived or not goal.archived]
    lines: list[Text | str] = [_headline(goal, depth) for depth, goal in goals]
    terminal.result(as_data(home, [goal for _, goal in goals]), *(lines or [_NONE]))


def show_goal(home: Home, terminal: Terminal, name: str) -> None:
    goal = records.find_goal(home, name)
    tasks, lines = records.tasks_of(home, goal), in_detail(home, goal)
    for task in tasks[-_TASKS_SHOWN:]:
        word = records.task_status(home, goal, task)
        lines += ["", Text(f"Loop {task.loop}, {word}: {task.title}", "bold")]
        facts = {
            "why": task.why,
            "written by": task.author,
            "check": task.checked,
            "review": task.review,
        }
        lines += [f"  {what}: {text.splitlines()[0]}" for what, text in facts.items() if text]
    value = {
        "goal": asdict(summary_of(home, goal)),
        "tasks": [task.model_dump(include=_TASK_FIELDS) for task in tasks],
    }
    terminal.result(value, *lines)


def show_report(home: Home, terminal: Terminal, name: str | None, period: str) -> None:
    from supervisor.goals.status import reports

    if period == "run":
        report = reports.newest_run_report(home, records.find_goal(home, name) if name else None)
    else:
        report = reports.period_report(home, period)
    terminal.result({"markdown": report.markdown(), **report.figures}, report.markdown().rstrip())


def as_data(home: Home, goals: list[Goal]) -> dict[str, Any]:
    return {"goals": [asdict(summary_of(home, goal)) for goal in goals]}


def in_detail(home: Home, goal: Goal) -> list[Text | str]:
    return [
        line
        for depth, one in records.tree(home, goal)
        for line in describe(home, one, depth, evidence=True)
    ]


def describe(home: Home, goal: Goal, depth: int = 0, *, evidence: bool = False) -> list[Text | str]:
    lines = []
    for status in dimension_statuses(home, goal):
        lines += _on_dimension(home, status, evidence=evidence)
    if goal.dimensions:
        facts = [f"agent {label(goal.agent)}", f"loops {records.loops_of(home, goal)}"]
        facts += [f"target {goal.target}"] if goal.target else []
        facts += [f"deadline {when(goal.deadline)}"] if goal.deadline else []
        lines.append(", ".join(facts))
    lines.append(reason_of(home, goal))
    return [_headline(goal, depth), *(f"{'  ' * (depth + 1)}{line}" for line in lines)]


def _on_dimension(home: Home, status: DimensionStatus, *, evidence: bool) -> list[str]:
    dimension, applied = status.dimension, status.applied
    values = status.words(applied)
    if status.staged:
        values += f" applied, {status.words(status.staged)} staged"
    lines = [f"{dimension.name}: {values}; the aim is {dimension.aim}"]
    if evidence:
        origin = ", proposed by a model" if dimension.proposed else ""
        every = "" if dimension.on_target else f", every {span(dimension.every)}"
        lines.append(f"  source{origin}: {dimension.described}{every}")
    if applied and (evidence or applied.value is None):
        lines.append(f"  evidence, {applied.layer}, {when(applied.created)}: {applied.evidence}")
    pace, counter = outlook(home, status)
    if pace:
        lines.append(f"  {pace}")
    if counter:
        how = f"coldframe goal edit {status.goal.id} --counter"
        lines.append(f"  counter-proposal: {counter.aim} ({how})")
    return lines


def _headline(goal: Goal, depth: int) -> Text:
    uncontained = "" if label(goal.agent) == goal.agent else f"  [{label(goal.agent)}]"
    colour = f"bold {_COLOURS.get(goal.state, '')}"
    return Text.assemble(
        f"{'  ' * depth}{goal.id}  ", (goal.state, colour), f"  {goal.text}{uncontained}"
    )
