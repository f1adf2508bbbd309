"""From a wish to a goal: the ethics gate, dimensions, baselines, and the person's edits."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from sqlalchemy import delete
from sqlmodel import col

from supervisor.errors import SupervisorError
from supervisor.goals import inbox, observing, steering
from supervisor.goals.agents.catalogue import DEFAULT, label, usable_agent
from supervisor.goals.binding import Place, bind, check_names, check_scale
from supervisor.goals.dimension import Dimension, dimensions_of
from supervisor.goals.gate import rule_on
from supervisor.goals.proposing import propose, read_plainly
from supervisor.goals.records import tasks_of, tree
from supervisor.goals.rules.ethics import Ruling
from supervisor.goals.rules.gap import Threshold
from supervisor.goals.staging import newest_decision
from supervisor.goals.standing import outlook, standings
from supervisor.goals.wish import DEEPEST, Budget, Wanted, Wish
from supervisor.goals.workshop import Workshop
from supervisor.progress import Progress
from supervisor.store.goal_tables import Ask, Goal, Observation
from supervisor.store.home import Home
from supervisor.store.tables import Registration
from supervisor.store.targets import find_or_add_target

_OWN = ("score", "metric")  # a model that names these chooses nothing that is read


def add_goal(
    home: Home, wish: Wish, folder: Path, progress: Progress, model: str | None = None
) -> Goal:
    """Saved with its baselines, and not accepted yet. On an error, nothing is saved but the log."""
    top = Goal(
        text=wish.text,
        agent=wish.agent or DEFAULT,
        dimensions=[],
        wishes={"model": model, "usual_model": model},
    )
    target = _target(home, wish.target, folder)
    top.target = target.name if target else None
    with Workshop(home, top, progress) as shop:
        talks = _Talks(shop)
        talks.settle(top, wish, Place(folder, target), depth=1)
    home.save(*talks.goals)
    try:
        for goal, ruling in talks.flags:
            text = f"{ruling.reason}\n\nIts agent is {label(goal.agent)}."
            inbox.ask(
                home, goal, "flag", "The ethics gate flagged this goal", text, subject=ruling.topic
            )
        for goal in talks.goals:
            steering.set_starting_status(home, goal)
        measure_baselines(home, top, progress)
    except BaseException:
        _forget(home, talks.goals)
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
    known = [standing for _, one in tree(home, goal) for standing in standings(home, one)]
    return [one.dimension for one in known if outlook(home, one).is_infeasible]


def measure_baselines(home: Home, goal: Goal, progress: Progress) -> None:
    for _, one in tree(home, goal):
        if one.dimensions and not inbox.is_flagged(home, one):
            with Workshop(home, one, progress) as shop:
                observing.observe(shop, one, on_schedule=False)


def edit(
    home: Home,
    goal: Goal,
    folder: Path,
    progress: Progress,
    *,
    wanted: Sequence[Wanted] = (),
    deadline: datetime | None = None,
    agent: str | None = None,
    counter: bool = False,
) -> None:
    """`wanted` replaces the dimensions; one whose name stays keeps its source."""
    if not goal.dimensions or goal.archived:
        what = "is archived" if goal.archived else "has only subgoals"
        raise SupervisorError(
            f"The goal {goal.id} {what}.", "Edit one that `coldframe goal list` shows with values."
        )
    if not (lock := home.try_lock(goal.lock_name, patience=2)):
        raise SupervisorError(f"The goal {goal.id} is running.", "Pause it first.")
    try:
        goal = home.get(Goal, goal.id)
        if agent:
            usable_agent(home.settings, agent)
        goal.agent = agent or goal.agent
        goal.deadline = _future(deadline) if deadline else goal.deadline
        dimensions = _countered(home, goal) if counter else dimensions_of(goal)
        if wanted and counter:
            progress.warn("The counter-proposal is taken, and the new dimensions are left out.")
        elif wanted:
            dimensions = _edited(home, goal, wanted, folder, progress)
        goal.dimensions, goal.confirmed = [one.model_dump() for one in dimensions], False
        stale = [task for task in tasks_of(home, goal) if task.state != "done"]
        for task in stale:
            task.state, task.verdict = "done", task.verdict or "dropped"
            task.checked = task.checked or "The goal was edited."
        home.save(goal, *stale)
        inbox.withdraw(home, goal, "task", "value", "confirm", "deadline")
        steering.start_anew(home, goal)
    finally:
        lock.release()


@dataclass
class _Talks:
    shop: Workshop
    goals: list[Goal] = field(default_factory=list)
    flags: list[tuple[Goal, Ruling]] = field(default_factory=list)

    def settle(self, goal: Goal, wish: Wish, place: Place, depth: int) -> None:
        shop, home = self.shop, self.shop.home
        ruling = rule_on(shop, goal, "goal", goal.text, goal.text)
        if ruling.word == "reject":
            remedy = "If you meant something else, say that in other words."
            raise SupervisorError(f"The ethics gate rejects this goal. {ruling.reason}", remedy)
        if ruling.word == "flag":
            self.flags.append((goal, ruling))
        usable_agent(home.settings, goal.agent)
        if (wish.dimensions and wish.subgoals) or (wish.subgoals and depth >= DEEPEST):
            remedy = f"A goal has dimensions or subgoals, not both, and {DEEPEST} levels at most."
            raise SupervisorError(f"“{goal.text:.100}” cannot have these subgoals.", remedy)
        if wish.dimensions or wish.subgoals:
            self._bind(goal, wish, place, by_model=False)
        else:
            wish = self._negotiate(goal, wish, place, may_split=depth < DEEPEST)
        self.goals.append(goal)
        for one in wish.subgoals:
            budget = one.budget if one.budget != Budget() else wish.budget
            one = one.model_copy(
                update={"deadline": one.deadline or wish.deadline, "budget": budget}
            )
            child = Goal(
                text=one.text,
                parent=goal.id,
                agent=one.agent or goal.agent,
                dimensions=[],
                wishes=goal.wishes,
            )
            target = _target(home, one.target, place.folder) or place.target
            self.settle(child, one, replace(place, target=target), depth + 1)

    def _negotiate(self, goal: Goal, wish: Wish, place: Place, *, may_split: bool) -> Wish:
        fault = ""
        for is_last in (False, True):
            try:
                proposal = propose(self.shop, wish, place, may_split=may_split, fault=fault)
                self._bind(goal, proposal, place, by_model=True)
                return proposal
            except SupervisorError as error:
                if plain := read_plainly(wish.text):
                    wish = wish.model_copy(update={"dimensions": plain})
                    break
                if is_last:
                    raise
                fault = f"{error} {error.remedy}"
        self._bind(goal, wish, place, by_model=False)
        return wish

    def _bind(self, goal: Goal, wish: Wish, place: Place, *, by_model: bool) -> None:
        home = self.shop.home
        goal.deadline = _future(wish.deadline) if wish.deadline else None
        goal.budget = wish.budget.model_dump(exclude_none=True)
        target, dimensions = bind(home, wish.dimensions, place, goal.deadline, self.shop.progress)
        goal.target = target.name if target else None
        goal.dimensions = [
            one.model_dump()
            | {"proposed": by_model and isinstance(given.source, dict) and one.kind not in _OWN}
            for given, one in zip(wish.dimensions, dimensions, strict=True)
        ]
        goal.decision = newest_decision(home, goal)


def _target(home: Home, name: str | None, folder: Path) -> Registration | None:
    if name and (name.startswith(".") or "/" in name) and not name.startswith("~"):
        name = str(folder / name)
    return find_or_add_target(home, name) if name else None


def _future(deadline: datetime) -> float:
    if deadline.timestamp() <= time.time():
        raise SupervisorError(
            f"The deadline {deadline:%Y-%m-%d %H:%M} has passed.", "Name a later one."
        )
    return deadline.timestamp()


def _edited(
    home: Home, goal: Goal, wanted: Sequence[Wanted], folder: Path, progress: Progress
) -> list[Dimension]:
    old, names = {one.name: one for one in dimensions_of(goal)}, {one.name for one in wanted}
    target = home.get(Registration, goal.target) if goal.target else None
    check_names(wanted)
    new = [one for one in wanted if one.name not in old]
    found, bound = bind(home, new, Place(folder, target), goal.deadline, progress)
    if target and found and found.name != target.name:
        raise SupervisorError(
            f"{target.name} does not measure that.", "Add a goal of its own for it."
        )
    goal.target = found.name if found else None
    kept = [
        old[one.name].model_copy(
            update=one.model_dump(include=set(Threshold.model_fields))
            | {"after": tuple(n for n in old[one.name].after if n in names)}
        )
        for one in wanted
        if one.name in old
    ]
    return [*map(check_scale, kept), *bound]


def _countered(home: Home, goal: Goal) -> list[Dimension]:
    offers = [(one.dimension, outlook(home, one).counter) for one in standings(home, goal)]
    if not any(offer for _, offer in offers):
        raise SupervisorError(
            "This goal has no counter-proposal.", "Edit its dimensions or its deadline."
        )
    return [offer or dimension for dimension, offer in offers]


def _forget(home: Home, goals: Sequence[Goal]) -> None:
    ids = [goal.id for goal in goals]
    with home.transaction() as session:
        session.exec(delete(Observation).where(col(Observation.goal).in_(ids)))
        session.exec(delete(Ask).where(col(Ask.goal).in_(ids)))
        session.exec(delete(Goal).where(col(Goal.id).in_(ids)))
