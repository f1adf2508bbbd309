"""Goals: their tree, a goal's page, and the buttons that add, run and steer one."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse
from sqlmodel import col, select

from supervisor.agents.catalogue import AGENTS
from supervisor.errors import about_field
from supervisor.goals.define import create, datasources, entries, lifecycle
from supervisor.goals.define.edit import edit_goal
from supervisor.goals.define.spec import GoalSpec, checked, parse_dim
from supervisor.goals.status import inbox, records, reports
from supervisor.goals.status.summary import reason_of
from supervisor.goals.status.values import DimensionStatus, dimension_statuses, outlook
from supervisor.goals.steps.stage import candidates_of, put_away
from supervisor.progress import Progress
from supervisor.runs.goals import to_run
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow
from supervisor.store.tables.goals import Goal, GoalRunOptions
from supervisor.targets.registry import list_targets
from supervisor.web.context import TheHome, TheJobs, TheRunner
from supervisor.web.rendering import page
from supervisor.web.widgets.goal_chart import chart_of

router = APIRouter()
_TASKS_SHOWN = 50
_EVENTS_SHOWN = 200
Text = Annotated[str, Form(max_length=5000)]
Branch = tuple[int, Goal, list[DimensionStatus]]


def branches(home: Home, goals: list[tuple[int, Goal]]) -> list[Branch]:
    return [(depth, goal, dimension_statuses(home, goal)) for depth, goal in goals]


@router.get("/goals")
def index(home: TheHome, archived: bool = False) -> Response:
    return page(
        "goals.html",
        branches=branches(home, records.forest(home, archived=archived)),
        archived=archived,
        trust=records.trust_by_agent(home),
    )


@router.get("/new-goal")
def ask(home: TheHome) -> Response:
    return page(
        "new_goal.html",
        targets=list_targets(home),
        agents=AGENTS.names(home.folder),
        sources=[row.name for row in datasources.list_all(home)],
    )


@router.post("/new-goal")
def add(
    home: TheHome,
    jobs: TheJobs,
    text: Text = "",
    target: Text = "",
    dims: Text = "",
    deadline: Text = "",
    agent: Text = "",
) -> Response:
    given = {"text": text, "target": target, "deadline": deadline, "agent": agent}
    wanted = [parse_dim(line) for line in dims.splitlines() if line.strip()]
    fields = {key: value for key, value in given.items() if value} | {"dimensions": wanted}
    spec = checked(GoalSpec, fields, "The goal")

    def work(progress: Progress) -> Response:
        with about_field("dims"):
            # The dashboard's own folder says nothing about what the person means.
            goal = create.add_goal(home, spec, Path.home(), progress)
        create.leave_to_person(home, goal)
        return _to(goal)

    return jobs.run(f"Adding the goal “{text:.80}”", "/new-goal", work)


@router.get("/goals/{goal_id}")
def show(goal_id: str, home: TheHome) -> Response:
    goal = home.get(Goal, goal_id)
    below = list(records.tree(home, goal))
    events = records.goal_events(home, goal.id, most=_EVENTS_SHOWN)
    tasks = records.tasks_of(home, goal)[::-1][:_TASKS_SHOWN]
    return page(
        "goal.html",
        goal=goal,
        parent=home.get(Goal, goal.parent) if goal.parent else None,
        reason=reason_of(home, goal),
        at_work=any(records.is_at_work(home, one) for _, one in below),
        loops=records.loops_of(home, goal),
        candidate=home.get(Candidate, goal.candidate) if goal.candidate else None,
        candidates=candidates_of(home, goal),
        deadline_day=_day_of(goal),
        items=[(item, goal) for item in inbox.open_items(home, goal)],
        proposals={goal.id: branches(home, below)},
        branches=branches(home, below)[1:],
        dimensions=[
            (one, chart_of(one), *outlook(home, one)) for one in dimension_statuses(home, goal)
        ],
        ladder=records.ladder_of(home, goal),
        trust=records.trust_in(home, goal.agent),
        tasks=[(task, records.task_status(home, goal, task)) for task in tasks],
        cycles=home.all(
            select(CycleRow.id).where(col(CycleRow.id).in_([task.id for task in tasks]))
        ),
        events=events[::-1],
        runs=reports.runs_of(home, goal),
        agents=AGENTS.names(home.folder),
    )


@router.post("/goals/{goal_id}/run")
def run(goal_id: str, home: TheHome, runner: TheRunner) -> Response:
    goal = home.get(Goal, goal_id)
    for one in to_run(home, goal):
        if not records.is_at_work(home, one):
            runner.start_goal(one, GoalRunOptions())
    return _to(goal)


@router.post("/goals/{goal_id}/edit")
def edit(
    goal_id: str,
    home: TheHome,
    jobs: TheJobs,
    dims: Text = "",
    deadline: Text = "",
    agent: Text = "",
    counter: Annotated[bool, Form()] = False,
    text: Annotated[str | None, Form(max_length=5000)] = None,
    deadline_was: Text = "",
) -> Response:
    """The form shows the deadline's day. Left as it was, it keeps its hour; emptied, it goes."""
    goal, no_deadline = home.get(Goal, goal_id), bool(deadline_was and not deadline)
    deadline = "" if deadline == deadline_was else deadline
    wanted = [parse_dim(line) for line in dims.splitlines() if line.strip()]
    moment = checked(GoalSpec, {"text": goal.text, "deadline": deadline}, "The goal").deadline

    def work(progress: Progress) -> Response:
        with about_field("dims"):
            edit_goal(
                home,
                goal,
                Path.home(),
                progress,
                wanted=wanted,
                deadline=moment,
                agent=agent or None,
                counter=counter,
                text=text,
                no_deadline=no_deadline,
            )
        return _to(goal)

    return jobs.run(f"Editing the goal {goal.id}", f"/goals/{goal.id}", work)


@router.post("/goals/{goal_id}/archive")
def archive(goal_id: str, home: TheHome, jobs: TheJobs) -> Response:
    goal = home.get(Goal, goal_id)

    def work(progress: Progress) -> Response:
        put_away(home, goal, progress)
        return _to(goal)

    return jobs.run(f"Archiving the goal {goal.id}", f"/goals/{goal.id}", work)


@router.post("/goals/{goal_id}/enter")
def enter(
    goal_id: str,
    home: TheHome,
    dimension: Text = "",
    text: Text = "",
    correct: Annotated[bool, Form()] = False,
) -> Response:
    goal = home.get(Goal, goal_id)
    (entries.correct if correct else entries.enter)(home, goal, dimension, text)
    return _to(goal)


@router.post("/goals/{goal_id}/{verb}")
def steer(
    goal_id: str, verb: Literal["pause", "resume", "observe", "restore"], home: TheHome
) -> Response:
    getattr(lifecycle, verb)(home, goal := home.get(Goal, goal_id))
    return _to(goal)


def _day_of(goal: Goal) -> str:
    return date.fromtimestamp(goal.deadline).isoformat() if goal.deadline else ""


def _to(goal: Goal) -> Response:
    return RedirectResponse(f"/goals/{goal.id}", 303)
