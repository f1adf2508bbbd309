"""Read and update the tables of goals."""

import time
from collections.abc import Iterator

from sqlmodel import col, func, select

from supervisor.errors import NotFound, SupervisorError
from supervisor.goals.rules.stalls import Ladder, LoopResult, climb
from supervisor.goals.rules.trust import trust_after
from supervisor.store.events import storable
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.goals import Goal, GoalEvent, GoalRun, Loop, Status, Task

UNDER_WAY = "It is under way."


def find_goal(home: Home, name: str) -> Goal:
    """By its id, or by the start of it."""
    name = storable(name)
    found = home.all(select(Goal).where(col(Goal.id).startswith(name, autoescape=True)).limit(2))
    if not (name and found):
        raise NotFound(f"There is no goal {name!r}.", "`coldframe goal list` shows them.")
    if found[1:]:
        raise SupervisorError(f"Several goals start with {name}.", "Give more of the id.")
    return found[0]


def children_of(home: Home, parent: str | None, *, archived: bool = True) -> list[Goal]:
    query = select(Goal).where(Goal.parent == parent).order_by(col(Goal.created))
    return [goal for goal in home.all(query) if archived or not goal.archived]


def tree(home: Home, goal: Goal, depth: int = 0) -> Iterator[tuple[int, Goal]]:
    """The goal and all below it, each with its depth."""
    yield depth, goal
    for child in [] if goal.dimensions else children_of(home, goal.id):
        yield from tree(home, child, depth + 1)


def forest(home: Home, *, archived: bool = False) -> list[tuple[int, Goal]]:
    return [one for top in children_of(home, None, archived=archived) for one in tree(home, top)]


def lineage(home: Home, goal: Goal) -> list[Goal]:
    """The goal, its parent, and so on."""
    return [goal, *(lineage(home, home.get(Goal, goal.parent)) if goal.parent else [])]


def set_status(home: Home, goal: Goal, status: Status, reason: str, due: float | None) -> None:
    home.update(goal, status=status.value, reason=reason, due=due)
    update_parents(home, goal)


def update_parents(home: Home, goal: Goal) -> None:
    """A parent follows its children that are not archived, and is complete when all are."""
    for parent in lineage(home, goal)[1:]:
        children = children_of(home, parent.id)
        if not (statuses := [child.status for child in children if not child.archived]):
            home.update(parent, archived=True)
            continue
        status = next(one for one in Status if one in statuses)
        complete = sum(child.status == Status.COMPLETE for child in children)
        reason = f"{complete} of its {len(children)} subgoals are complete."
        if status == Status.COMPLETE and complete < len(children):
            status = Status.WAITING
            reason += " The rest was archived unmet: restore it, or archive this goal too."
        home.update(parent, status=status.value, reason=reason)


def tasks_of(home: Home, goal: Goal) -> list[Task]:
    return home.all(select(Task).where(Task.goal == goal.id).order_by(col(Task.created)))


def task_at_work(home: Home, goal: Goal) -> Task | None:
    return home.first(select(Task).where(Task.goal == goal.id, Task.state == "working"))


def end_without_work(home: Home, task: Task, result: str, why: str) -> None:
    """No agent has worked on it, so no trust changes. On a source, it still counts as a loop."""
    state = "verified" if task.basis and result != "dropped" else "done"
    home.update(task, state=state, verdict=result, checked=why, ended=time.time())
    end_paused_cycles(home, task.goal, why)


def end_paused_cycles(home: Home, goal_id: str, why: str) -> None:
    """Of tasks that will not go on."""
    paused = select(CycleRow).where(CycleRow.status == "paused", CycleRow.goal == goal_id)
    for cycle in home.all(paused):
        home.update(cycle, status="finished", outcome=storable(why))


def task_status(home: Home, goal: Goal, task: Task) -> str:
    """Its result, or how far it has come. Only an outside agent works on while its goal rests."""
    is_resting = task.state == "working" and task.contained and not is_at_work(home, goal)
    return task.verdict or ("paused" if is_resting else task.state)


def loops_of(home: Home, goal: Goal) -> int:
    ids = [one.id for _, one in tree(home, goal)]
    return home.all(select(func.count()).where(col(Loop.goal).in_(ids)))[0]


def ladder_of(home: Home, goal: Goal) -> Ladder:
    query = select(Loop).where(Loop.goal == goal.id, col(Loop.number) > goal.ladder_from)
    return climb([LoopResult(**loop.turn) for loop in home.all(query.order_by(col(Loop.number)))])


def open_run(home: Home, goal: Goal) -> GoalRun | None:
    return home.first(select(GoalRun).where(GoalRun.goal == goal.id, col(GoalRun.ending).is_(None)))


def trust_in(home: Home, agent: str) -> int:
    query = select(Task.verdict).where(Task.agent == agent, Task.verdict != "")
    return trust_after(home.all(query.order_by(col(Task.ended))))


def agents_used(home: Home) -> list[str]:
    return sorted(home.all(select(Task.agent).distinct()))


def trust_by_agent(home: Home) -> dict[str, int]:
    return {agent: trust_in(home, agent) for agent in agents_used(home)}


def goal_events(home: Home, goal_id: str, after: int = 0, most: int = 1000) -> list[GoalEvent]:
    query = select(GoalEvent).where(GoalEvent.goal == goal_id, col(GoalEvent.id) > after)
    return home.all(query.order_by(col(GoalEvent.id).desc()).limit(most))[::-1]


def is_at_work(home: Home, goal: Goal) -> bool:
    """Whether a live process owns it."""
    if not goal.running:
        return False
    if lock := home.try_lock(goal.lock_name):
        lock.release()
    return lock is None
