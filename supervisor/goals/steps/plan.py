"""Score the unmet dimensions, and write the next task for the one with the largest drive."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import median

from supervisor.agents.catalogue import CONTAINED
from supervisor.goals.define.dimension import works_on
from supervisor.goals.resources import GoalResources
from supervisor.goals.rules import drives
from supervisor.goals.rules.gap import as_number
from supervisor.goals.rules.stalls import Ladder, Rung
from supervisor.goals.status.records import ladder_of, loops_of, tasks_of
from supervisor.goals.status.values import DimensionStatus, dimension_statuses
from supervisor.goals.steps.stage import working_state
from supervisor.roles.planner import PLANNER
from supervisor.roles.role import Material
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, Task

_USUAL_SECONDS, _LEAST_SECONDS = 600, 60
_HISTORY_SHOWN = 8
_OURSELVES = "Coldframe, from the measurement"  # as a task's author
_ANGLES = {
    Rung.NONE: ("Keep the change small.", "Start from the simplest thing that is wrong."),
    Rung.APPROACH: (
        "Take another approach: find the cause before you change anything.",
        "Take another approach: work out one example by hand first.",
        "Take another approach: start with a part that has not been tried.",
    ),
    Rung.STRATEGY: (
        "Use another strategy: set the present solution aside and write it anew.",
        "Use another strategy: question what the earlier tries took for granted.",
        "Use another strategy: build on something well known that does the same job.",
    ),
    Rung.DECOMPOSITION: (
        "Split the problem into pieces, and solve only the easiest.",
        "Split the problem into pieces, and solve only the one that the others depend on.",
        "Split the problem into pieces, and solve only one that no earlier try touched.",
    ),
}


@dataclass(frozen=True)
class NextTask:
    status: DimensionStatus
    why: str
    ladder: Ladder


def open_dimensions(home: Home, goal: Goal) -> dict[str, DimensionStatus]:
    """Those that are not reached, and wait on none that is not."""
    return _open_among(dimension_statuses(home, goal))


def _open_among(known: Sequence[DimensionStatus]) -> dict[str, DimensionStatus]:
    unmet = {one.dimension.name: one for one in known if not one.is_reached}
    return {n: one for n, one in unmet.items() if not unmet.keys() & set(one.dimension.after)}


def has_work_on_source(home: Home, goal: Goal) -> bool:
    return any(works_on(home, goal, one.dimension) for one in open_dimensions(home, goal).values())


def next_task(home: Home, goal: Goal, *, on_source: bool = True) -> NextTask | None:
    """None while nothing is to be done but to wait for an observation."""
    known = dimension_statuses(home, goal)
    tasks = tasks_of(home, goal)
    ladder = ladder_of(home, goal)
    unmet, loops, pulls = _open_among(known), loops_of(home, goal), {}
    for name, status in unmet.items():
        own = [task for task in tasks if task.dimension == name and task.verdict != "dropped"]
        is_worked = works_on(home, goal, status.dimension)
        is_wanted = on_source if is_worked else _wants_a_task(status, own, ladder, loops)
        if is_wanted:
            pulls[name] = _drives(goal, status, own, known)
    if not pulls:
        return None
    name = drives.choose(pulls, ladder.stalled)
    others = [
        f"{other} ({'stalled' if other in ladder.stalled else f'{pull.largest:.2f}'})"
        for other, pull in pulls.items()
        if other != name
    ]
    why = f"The weighted gap of {name} is {unmet[name].gap:.2f}, and its drives are {pulls[name]}."
    why += f" Passed over: {', '.join(others)}." if others else ""
    why += f" It has stalled, so: {ladder.rung}." if ladder.rung else ""
    return NextTask(unmet[name], why, ladder)


def write_task(
    resources: GoalResources, upcoming: NextTask, run: str, *, by_model: bool = True
) -> Task:
    """Not saved yet. Nothing in it comes from a hidden case."""
    tasks, name = tasks_of(resources.home, upcoming.status.goal), upcoming.status.dimension.name
    earlier = [one for one in tasks if one.dimension == name and one.state == "done"]
    task = _plain_task(resources, upcoming, run, earlier)
    plain, lesson = task.text, _lesson(earlier)
    used = {_plainly(one.text) for one in earlier if one.start == task.start}
    if by_model and _drafted(resources, task, upcoming, earlier):
        task.text = "\n\n".join(filter(None, [plain, task.text, lesson]))
        if _plainly(task.text) not in used:
            return task
        task.author = f"{_OURSELVES}: the model repeated an earlier task"
    angles = _angles(upcoming.ladder.rung, tries=len(earlier))
    texts = ("\n".join(filter(None, [plain, lesson, angle])) for angle in angles)
    task.text = next(text for text in texts if _plainly(text) not in used)
    return task


def _plain_task(
    resources: GoalResources, upcoming: NextTask, run: str, earlier: Sequence[Task]
) -> Task:
    """From the measurement alone."""
    home, status = resources.home, upcoming.status
    goal, dimension = status.goal, status.dimension
    now, is_worked = dimension.show(status.value), works_on(home, goal, dimension)
    closer = f"{dimension.name} is closer to its aim than {now}"
    spent = [task.seconds for task in earlier if task.seconds]
    task = Task(
        goal=goal.id,
        pursuit=run,
        loop=loops_of(home, goal) + is_worked,  # otherwise an observation has made its loop
        rung=upcoming.ladder.rung,
        dimension=dimension.name,
        why=upcoming.why,
        title=f"Bring {dimension.name} from {now} to {dimension.aim.removeprefix('from ')}",
        text=f"The goal: {goal.text}\n{_situation(status)}.",
        advice=status.working.advice if status.working else "",
        scope="no files: research, a plan, or the agent's own kind of action",
        check=f"At its next scheduled observation of new data, {closer}.",
        author=_OURSELVES,
        estimate=max(_LEAST_SECONDS, median(spent)) if spent else _USUAL_SECONDS,
        agent=goal.agent,
        contained=goal.agent in CONTAINED,
        before=status.value,
    )
    if is_worked:
        state, start = working_state(home, goal, resources.today(goal))
        task.basis, task.start = dict(state.keep(home.blobs)), start.hash
        task.scope = ", ".join(state.target.editable)
        task.check = f"Measured anew, {closer}; nothing else is worse."
        # A small model is lost with more than the target's own task.
        if dimension.kind in ("score", "metric"):
            task.text = state.target.task
    elif task.contained:
        task.text += "\nWrite a short, concrete plan that the person can follow to get there."
    return task


def _angles(rung: Rung, tries: int) -> list[str]:
    """Last lines for a task, in the order of use. The last is one that no earlier task has."""
    angles = [*_ANGLES[rung], f"{_ANGLES[rung][0]} This is try {tries + 1}."]
    return angles if rung else ["", *angles]


def _drafted(
    resources: GoalResources, task: Task, upcoming: NextTask, earlier: Sequence[Task]
) -> bool:
    status, ladder = upcoming.status, upcoming.ladder
    history = [
        f"- {t.title}: {t.verdict}. {t.checked:.400} {t.review}" for t in earlier[-_HISTORY_SHOWN:]
    ]
    resources.progress.doing("Writing the next task")
    material: Material = {
        "task": {
            "goal": status.goal.text,
            "scope": task.scope if task.basis else f"{task.scope}. The agent is {task.agent}.",
            "stall": f"\nProgress has stalled. {_ANGLES[ladder.rung][0]}\n" if ladder.rung else "",
        },
        "visible cases": {
            "dimension": _situation(status),
            "advice": task.advice[:6000] or "nothing more",
            "history": "\n".join(history) or "none",
        },
    }
    answer = resources.answer(PLANNER, material) or {}
    title, text, minutes = answer.get("title"), answer.get("task"), answer.get("minutes")
    if not (isinstance(title, str) and isinstance(text, str) and title.strip() and text.strip()):
        task.author += f": {resources.silence}"
        return False
    if any(_plainly(text) in _plainly(one.text) for one in earlier if one.start == task.start):
        task.author += ": the model repeated an earlier task"
        return False
    task.title, task.text, task.author = " ".join(title.split())[:200], text[:6000], "the model"
    if isinstance(minutes, int | float) and (number := as_number(minutes)):
        task.estimate = max(_LEAST_SECONDS, 60 * number)
    return True


def _situation(status: DimensionStatus) -> str:
    dimension = status.dimension
    now = dimension.show(status.value)
    return f"{dimension.name} ({dimension.described}) is {now}, and should be {dimension.aim}"


def _lesson(earlier: Sequence[Task]) -> str:
    last = earlier[-1] if earlier else None
    if not last or last.verdict in ("pass", "dropped"):
        return ""
    if last.verdict == "refused":  # its reason quotes it, and would be refused in turn
        return "The ethics gate refused the last task."
    if last.verdict == "partial":
        return f"A review objects to the last change: {last.review}"
    return f"The last try did not work: {last.checked:.1500}"


def _wants_a_task(status: DimensionStatus, own: Sequence[Task], ladder: Ladder, loops: int) -> bool:
    """A watched dimension gets one task at the start, and one more on each rung of a stall."""
    if status.value is None or any(task.state != "done" for task in own):
        return False
    return not own or (bool(ladder.rung) and own[-1].loop < loops - ladder.loops_on_it)


def _drives(
    goal: Goal, status: DimensionStatus, own: Sequence[Task], known: Sequence[DimensionStatus]
) -> drives.Drives:
    now, gap, dimension = time.time(), status.gap, status.dimension
    last = own[-1].ended if own else None
    openings = [last] if last and own[-1].has_helped else []
    for other in (one for one in known if one.dimension.name in dimension.after):
        side = other.on(other.working.side) if other.working else []
        held = list(takewhile(other.dimension.holds, (one.value for one in side)))
        openings += [side[len(held) - 1].created] if held else []
    return drives.Drives(
        drives.dissatisfaction(gap, last and (now - last) / 3600),
        drives.deadline(gap, goal.deadline and (goal.deadline - now) / 3600),
        drives.opportunity(
            gap, dimension.impact, (now - max(openings)) / 3600 if openings else None
        ),
    )


def _plainly(text: str) -> str:
    return " ".join(text.casefold().split())
