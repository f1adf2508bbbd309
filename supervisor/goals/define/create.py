"""From a spec to a goal: the ethics gate, its dimensions and their baselines."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import delete
from sqlmodel import col

from supervisor.agents.catalogue import DEFAULT, usable_agent
from supervisor.errors import SupervisorError
from supervisor.goals.define import lifecycle
from supervisor.goals.define.bind import Place, bind
from supervisor.goals.define.dimension import Dimension, dimensions_of
from supervisor.goals.define.propose import propose, read_plainly
from supervisor.goals.define.spec import DEEPEST, Budget, GoalSpec, deadline_at
from supervisor.goals.ethics import admit, raise_flag
from supervisor.goals.resources import GoalResources
from supervisor.goals.rules.ethics import Ruling
from supervisor.goals.status import inbox
from supervisor.goals.status.records import tree
from supervisor.goals.status.values import dimension_statuses, outlook
from supervisor.goals.steps import observe
from supervisor.goals.steps.stage import newest_decision
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.store.tables.goals import Goal, InboxItem, Observation
from supervisor.targets.registry import find_or_add_target

_OWN = ("score", "metric")  # a model that names these chooses nothing that is read


def add_goal(
    home: Home, spec: GoalSpec, folder: Path, progress: Progress, model: str | None = None
) -> Goal:
    """Saved with its baselines, and not accepted yet. On an error, nothing is saved but the log."""
    top = Goal(
        text=spec.text,
        agent=spec.agent or DEFAULT,
        dimensions=[],
        wishes={"model": model, "usual_model": model, "afresh": False},
    )
    target = _target(home, spec.target, folder)
    top.target = target.name if target else None
    with GoalResources(home, top, progress) as resources:
        definition = _Definition(resources)
        definition.define(top, spec, Place(folder, target), depth=1)
    home.save(*definition.goals)
    try:
        for goal, ruling in definition.flags:
            raise_flag(home, goal, ruling)
        for goal in definition.goals:
            lifecycle.set_starting_status(home, goal)
        measure_baselines(home, top, progress)
    except BaseException:
        _forget(home, definition.goals)
        raise
    return home.get(Goal, top.id)


def leave_to_person(home: Home, goal: Goal) -> None:
    inbox.ask(home, goal, "proposal", "Accept this goal?")


def proposed_sources(home: Home, goal: Goal) -> list[Dimension]:
    """Those that a model proposed, and that are not read until the person has accepted them."""
    goals = [one for _, one in tree(home, goal) if not one.accepted]
    return [dimension for one in goals for dimension in dimensions_of(one) if dimension.proposed]


def doubts(home: Home, goal: Goal) -> list[Dimension]:
    """Those that cannot be reached by their deadline, at the pace so far."""
    known = [status for _, one in tree(home, goal) for status in dimension_statuses(home, one)]
    return [one.dimension for one in known if outlook(home, one).is_infeasible]


def measure_baselines(home: Home, goal: Goal, progress: Progress) -> None:
    for _, one in tree(home, goal):
        if one.dimensions and not inbox.is_flagged(home, one):
            with GoalResources(home, one, progress) as resources:
                observe.observe(resources, one, on_schedule=False)


@dataclass
class _Definition:
    resources: GoalResources
    goals: list[Goal] = field(default_factory=list)
    flags: list[tuple[Goal, Ruling]] = field(default_factory=list)

    def define(self, goal: Goal, spec: GoalSpec, place: Place, depth: int) -> None:
        resources, home = self.resources, self.resources.home
        if (ruling := admit(resources, goal, goal.text)).word == "flag":
            self.flags.append((goal, ruling))
        usable_agent(home.settings, goal.agent)
        if (spec.dimensions and spec.subgoals) or (spec.subgoals and depth >= DEEPEST):
            remedy = f"A goal has dimensions or subgoals, not both, and {DEEPEST} levels at most."
            raise SupervisorError(f"“{goal.text:.100}” cannot have these subgoals.", remedy)
        if spec.dimensions or spec.subgoals:
            self._bind(goal, spec, place, by_model=False)
        else:
            spec = self._ask_model(goal, spec, place, may_split=depth < DEEPEST)
        self.goals.append(goal)
        for one in spec.subgoals:
            budget = one.budget if one.budget != Budget() else spec.budget
            one = one.model_copy(
                update={"deadline": one.deadline or spec.deadline, "budget": budget}
            )
            child = Goal(
                text=one.text,
                parent=goal.id,
                agent=one.agent or goal.agent,
                dimensions=[],
                wishes=goal.wishes,
            )
            target = _target(home, one.target, place.folder) or place.target
            self.define(child, one, replace(place, target=target), depth + 1)

    def _ask_model(self, goal: Goal, spec: GoalSpec, place: Place, *, may_split: bool) -> GoalSpec:
        fault = ""
        for is_last in (False, True):
            try:
                proposal = propose(self.resources, spec, place, may_split=may_split, fault=fault)
                self._bind(goal, proposal, place, by_model=True)
                return proposal
            except SupervisorError as error:
                if plain := read_plainly(spec.text):
                    spec = spec.model_copy(update={"dimensions": plain})
                    break
                if is_last:
                    raise
                fault = f"{error} {error.remedy}"
        self._bind(goal, spec, place, by_model=False)
        return spec

    def _bind(self, goal: Goal, spec: GoalSpec, place: Place, *, by_model: bool) -> None:
        home = self.resources.home
        goal.deadline = deadline_at(spec.deadline) if spec.deadline else None
        goal.budget = spec.budget.model_dump(exclude_none=True)
        target, dimensions = bind(
            home, spec.dimensions, place, goal.deadline, self.resources.progress
        )
        goal.target = target.name if target else None
        goal.dimensions = [
            one.model_dump()
            | {"proposed": by_model and isinstance(given.source, dict) and one.kind not in _OWN}
            for given, one in zip(spec.dimensions, dimensions, strict=True)
        ]
        goal.decision = newest_decision(home, goal)


def _target(home: Home, name: str | None, folder: Path) -> Registration | None:
    if name and (name.startswith(".") or "/" in name) and not name.startswith("~"):
        name = str(folder / name)
    return find_or_add_target(home, name) if name else None


def _forget(home: Home, goals: Sequence[Goal]) -> None:
    ids = [goal.id for goal in goals]
    with home.transaction() as session:
        session.exec(delete(Observation).where(col(Observation.goal).in_(ids)))
        session.exec(delete(InboxItem).where(col(InboxItem.goal).in_(ids)))
        session.exec(delete(Goal).where(col(Goal.id).in_(ids)))
