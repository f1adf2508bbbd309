"""Goals: their tree, a goal's page, and the buttons that add, run and steer one."""

from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse
from sqlmodel import col, select

from supervisor.errors import EXPECTED, explain
from supervisor.goals import inbox, negotiation, records, reports, steering
from supervisor.goals.agents.catalogue import AGENTS
from supervisor.goals.loop import Manner
from supervisor.goals.staging import put_away
from supervisor.goals.standing import Standing, outlook, standings
from supervisor.goals.summary import reason_of
from supervisor.goals.wish import Wish, checked, parse_dim
from supervisor.progress import Progress
from supervisor.runs.goals import to_run
from supervisor.store.goal_tables import Goal
from supervisor.store.home import Home
from supervisor.store.tables import Candidate, Run
from supervisor.store.targets import list_targets
from supervisor.web.context import TheChores, TheHome, TheRunner
from supervisor.web.goal_chart import chart_of
from supervisor.web.rendering import page

router = APIRouter()
_TASKS_SHOWN = 50
_NOTES_SHOWN = 200
Text = Annotated[str, Form(max_length=5000)]
Branch = tuple[int, Goal, list[Standing]]


def branches(home: Home, goals: list[tuple[int, Goal]]) -> list[Branch]:
    return [(depth, goal, standings(home, goal)) for depth, goal in goals]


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
    return _form(home, {}, None)


@router.post("/new-goal")
def add(
    home: TheHome,
    chores: TheChores,
    text: Text = "",
    target: Text = "",
    dims: Text = "",
    deadline: Text = "",
    agent: Text = "",
) -> Response:
    given = {"text": text, "target": target, "deadline": deadline, "agent": agent}

    def work(progress: Progress) -> Response:
        try:
            wanted = [parse_dim(line) for line in dims.splitlines() if line.strip()]
            fields = {key: value for key, value in given.items() if value} | {"dimensions": wanted}
            # The dashboard's own folder says nothing about what the person means.
            goal = negotiation.add_goal(
                home, checked(Wish, fields, "The goal"), Path.home(), progress
            )
        except EXPECTED as error:
            return _form(home, given | {"dims": dims}, explain(error))
        negotiation.leave_to_person(home, goal)
        return _to(goal)

    return chores.run(f"Adding the goal “{text:.80}”", "/new-goal", work)


@router.get("/goals/{goal_id}")
def show(goal_id: str, home: TheHome) -> Response:
    goal = home.get(Goal, goal_id)
    below, notes = (
        list(records.tree(home, goal)),
        records.notes_of(home, goal.id, most=_NOTES_SHOWN),
    )
    tasks = records.tasks_of(home, goal)[::-1][:_TASKS_SHOWN]
    return page(
        "goal.html",
        goal=goal,
        parent=home.get(Goal, goal.parent) if goal.parent else None,
        reason=reason_of(home, goal),
        at_work=any(records.is_at_work(home, one) for _, one in below),
        loops=records.loops_of(home, goal),
        candidate=home.get(Candidate, goal.candidate) if goal.candidate else None,
        asks=[(ask, goal) for ask in inbox.open_asks(home, goal)],
        proposals={goal.id: branches(home, below)},
        branches=branches(home, below)[1:],
        dimensions=[(one, chart_of(one), *outlook(home, one)) for one in standings(home, goal)],
        ladder=records.ladder_of(home, goal),
        trust=records.trust_in(home, goal.agent),
        tasks=tasks,
        cycles=home.all(select(Run.id).where(col(Run.id).in_([task.id for task in tasks]))),
        notes=notes[::-1],
        pursuits=reports.pursuits(home, goal),
        agents=AGENTS.names(home.folder),
    )


@router.post("/goals/{goal_id}/run")
def run(goal_id: str, home: TheHome, runner: TheRunner) -> Response:
    goal = home.get(Goal, goal_id)
    for one in to_run(home, goal):
        if not records.is_at_work(home, one):
            runner.pursue(one, Manner())
    return _to(goal)


@router.post("/goals/{goal_id}/edit")
def edit(
    goal_id: str,
    home: TheHome,
    chores: TheChores,
    dims: Text = "",
    deadline: Text = "",
    agent: Text = "",
    counter: Annotated[bool, Form()] = False,
) -> Response:
    goal = home.get(Goal, goal_id)
    wanted = [parse_dim(line) for line in dims.splitlines() if line.strip()]
    moment = checked(Wish, {"text": goal.text, "deadline": deadline}, "The goal").deadline

    def work(progress: Progress) -> Response:
        negotiation.edit(
            home,
            goal,
            Path.home(),
            progress,
            wanted=wanted,
            deadline=moment,
            agent=agent or None,
            counter=counter,
        )
        return _to(goal)

    return chores.run(f"Editing the goal {goal.id}", f"/goals/{goal.id}", work)


@router.post("/goals/{goal_id}/archive")
def archive(goal_id: str, home: TheHome, chores: TheChores) -> Response:
    goal = home.get(Goal, goal_id)

    def work(progress: Progress) -> Response:
        put_away(home, goal, progress)
        return _to(goal)

    return chores.run(f"Archiving the goal {goal.id}", f"/goals/{goal.id}", work)


@router.post("/goals/{goal_id}/{verb}")
def steer(goal_id: str, verb: Literal["pause", "resume"], home: TheHome) -> Response:
    getattr(steering, verb)(home, goal := home.get(Goal, goal_id))
    return _to(goal)


def _form(home: Home, given: dict[str, str], trouble: tuple[str, str] | None) -> Response:
    choices = {"targets": list_targets(home), "agents": AGENTS.names(home.folder)}
    return page("new_goal.html", 409 if trouble else 200, given=given, trouble=trouble, **choices)


def _to(goal: Goal) -> Response:
    return RedirectResponse(f"/goals/{goal.id}", 303)
