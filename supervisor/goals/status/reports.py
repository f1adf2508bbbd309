"""Reports on a run, a day or a week, as one structure for the page and for Markdown."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from sqlmodel import col, select

from supervisor.agents.catalogue import label
from supervisor.durations import DAY, span, when
from supervisor.errors import NotFound
from supervisor.goals.status import inbox, records
from supervisor.goals.status.summary import reason_of
from supervisor.goals.status.values import DimensionStatus, dimension_statuses, outlook
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, GoalEvent, GoalRun, Loop, Status

PERIODS = {"daily": DAY, "weekly": 7 * DAY}
_FINISHED = (Status.AWAITING, Status.COMPLETE, Status.STALLED, Status.OUT_OF_BUDGET)


@dataclass(frozen=True)
class Section:
    title: str
    lines: Sequence[str] = ()
    tables: Sequence[Sequence[Sequence[str]]] = ()  # the first row of each is its header


@dataclass(frozen=True)
class Report:
    title: str
    sections: Sequence[Section]
    figures: dict[str, float | None] = field(default_factory=dict)

    def markdown(self) -> str:
        parts = [f"# {_inert(self.title)}"]
        for section in self.sections:
            parts += [f"## {_inert(section.title)}", *map(_inert, section.lines)]
            for header, *rows in section.tables:
                cells = [
                    list(map(_inert, header)),
                    ["---"] * len(header),
                    *(map(_inert, row) for row in rows),
                ]
                parts.append("\n".join(f"| {' | '.join(row)} |" for row in cells))
        return "\n\n".join(parts) + "\n"


def period_report(home: Home, period: str) -> Report:
    now = time.time()
    since = now - PERIODS[period]
    busy = set(home.all(select(Loop.goal).where(col(Loop.created) >= since).distinct()))
    goals = [g for _, g in records.forest(home, archived=True) if g.id in busy or not g.archived]
    sections = [_on_goal(home, goal, since, now) for goal in goals]
    return _report(home, f"{period.capitalize()} report, {when(since)} to {when(now)}", sections)


def run_report(home: Home, run: GoalRun) -> Report:
    goal, until = home.get(Goal, run.goal), run.ended or time.time()
    cost = f"The run took {span(run.seconds)} of work and {run.tokens:,} tokens."
    state = f"{run.ending}. {run.reason}" if run.ending else None
    section = _on_goal(home, goal, run.created, until, state)
    section = replace(section, lines=[*section.lines, cost])
    return _report(home, f"Run {run.id}, {when(run.created)} to {when(until)}", [section])


def runs_of(home: Home, goal: Goal | None = None, most: int = 20) -> list[GoalRun]:
    query = select(GoalRun).order_by(col(GoalRun.created).desc()).limit(most)
    if goal:
        query = query.where(col(GoalRun.goal).in_([one.id for _, one in records.tree(home, goal)]))
    return home.all(query)


def newest_run_report(home: Home, goal: Goal | None) -> Report:
    if not (newest := runs_of(home, goal, most=1)):
        raise NotFound("There is no run to report on yet.", "Start one with `coldframe run`.")
    return run_report(home, newest[0])


def _report(home: Home, title: str, sections: list[Section]) -> Report:
    ended = home.all(select(GoalRun).where(col(GoalRun.ending).in_(_FINISHED)))
    endings = Counter(run.ending for run in ended)
    stalled, finished = endings[Status.STALLED], endings.total()
    complete = home.all(select(Goal).where(Goal.status == Status.COMPLETE))
    loops = [records.loops_of(home, goal) for goal in complete if goal.dimensions]
    rate, middle = stalled / finished if finished else None, median(loops) if loops else None
    share = "no run has finished" if rate is None else f"{rate:.0%}, {stalled} of {finished} runs"
    usual = "none is complete" if middle is None else f"{middle:g}"
    lines = [f"Stall rate: {share}.", f"Median loops per completed goal: {usual}."]
    trust = [(label(agent), str(n)) for agent, n in records.trust_by_agent(home).items()]
    waiting = [
        f"{home.get(Goal, item.goal).text:.80}: {item.title}" for item in inbox.open_items(home)
    ]
    waiting += [f"Cycle {words}" for words in inbox.waiting_cycles(home)]
    waiting += [f"Candidate {words}" for words in inbox.waiting_verdicts(home)]
    sections = [
        *sections,
        Section("Waiting for you now", waiting or ["Nothing."]),
        Section("All runs so far", lines, [[("Agent", "Trust"), *trust]] if trust else []),
    ]
    return Report(title, sections, {"stall_rate": rate, "median_loops": middle})


def _on_goal(
    home: Home, goal: Goal, since: float, until: float, state: str | None = None
) -> Section:
    lines = [f"Goal {goal.id}: {state or f'{goal.state}. {reason_of(home, goal)}'}"]
    lines += [f"Deadline: {when(goal.deadline)}."] if goal.deadline else []
    known = dimension_statuses(home, goal)
    lines += [
        f"{one.dimension.name} is {words}." for one in known if (words := outlook(home, one).words)
    ]
    stalls = (
        select(GoalEvent)
        .where(GoalEvent.goal == goal.id, GoalEvent.kind == "stall")
        .order_by(col(GoalEvent.id))
    )
    lines += [event.text for event in home.all(stalls) if since <= event.created <= until]
    values = [_movement(one, since, until) for one in known]
    tasks = [
        (
            str(task.loop),
            task.title,
            label(task.agent),
            records.task_status(home, goal, task),
            task.checked.partition("\n")[0][:200],
        )
        for task in records.tasks_of(home, goal)
        if since <= task.created <= until
    ]
    tables: dict[Sequence[str], Sequence[Sequence[str]]] = {
        ("Dimension", "Aim", "Before", "Applied", "Staged"): values,
        ("Loop", "Task", "Agent", "Result", "Check"): tasks,
    }
    return Section(goal.text, lines, [[header, *rows] for header, rows in tables.items() if rows])


def _movement(status: DimensionStatus, since: float, until: float) -> Sequence[str]:
    applied = [one for one in status.on("applied") if one.created <= until]
    before = next(
        (one for one in applied if one.created <= since), applied[-1] if applied else None
    )
    now = next(iter(applied), None)
    staged = next((one for one in status.on("staged") if since <= one.created <= until), None)
    is_ahead = staged and now and not now.version.startswith(staged.version)
    return (
        status.dimension.name,
        status.dimension.aim,
        status.words(before),
        status.words(now),
        status.words(staged) if is_ahead else "",
    )


def _inert(text: str) -> str:
    """A model wrote some of it, and Markdown could make that a link, an image or a new cell."""
    return re.sub(r"([\\|<\[\]])", r"\\\1", " ".join(text.split()))
