"""Add, edit and steer goals from the terminal."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import typer

from supervisor.cli.goal_views import in_detail
from supervisor.cli.terminal import Terminal
from supervisor.errors import SupervisorError
from supervisor.goals import inbox, negotiation, records, steering
from supervisor.goals.agents.catalogue import works_on
from supervisor.goals.dimension import dimensions_of
from supervisor.goals.staging import put_away
from supervisor.goals.summary import summary_of
from supervisor.goals.wish import Wish, checked, parse_dim, read_wish
from supervisor.runs.goals import observe_only
from supervisor.store.goal_tables import Goal, Status
from supervisor.store.home import Home
from supervisor.web.address import where_to_find


def add(
    home: Home,
    terminal: Terminal,
    text: str,
    dims: Sequence[str],
    given: Mapping[str, str | None],
    *,
    model: str | None,
    yes: bool,
) -> None:
    wish, folder = _wish_from(text, dims, given)
    goal = negotiation.add_goal(home, wish, folder, terminal, model)
    unread, is_doubtful = negotiation.proposed_sources(home, goal), negotiation.doubts(home, goal)
    is_proposed = not (wish.dimensions or wish.subgoals)
    negotiation.leave_to_person(home, goal)
    if sys.stdin.isatty() and (unread or (not yes and (is_proposed or is_doubtful))):
        terminal.rest()
        for line in in_detail(home, goal):
            terminal.say(str(line))
        is_accepted = typer.confirm("Accept this goal?", default=True, err=True)
    else:
        is_accepted = not unread and (yes or not is_doubtful)
    if is_accepted:
        steering.accept(home, goal)
        negotiation.measure_baselines(home, goal, terminal)
    _report(home, terminal, goal)


def edit(
    home: Home,
    terminal: Terminal,
    name: str,
    dims: Sequence[str],
    deadline: str | None,
    agent: str | None,
    *,
    counter: bool,
) -> None:
    goal = records.find_goal(home, name)
    moment = checked(Wish, {"text": goal.text, "deadline": deadline}, "The goal").deadline
    wanted = [parse_dim(one) for one in dims]
    negotiation.edit(
        home,
        goal,
        Path.cwd(),
        terminal,
        wanted=wanted,
        deadline=moment,
        agent=agent,
        counter=counter,
    )
    _report(home, terminal, goal)


def enter(home: Home, terminal: Terminal, name: str, dimension: str, value: str) -> None:
    goal = records.find_goal(home, name)
    steering.enter(home, goal, dimension, value)
    with suppress(SupervisorError):  # whoever is running the goal observes it
        observe_only(home, goal)
    _report(home, terminal, goal)


def steer(home: Home, terminal: Terminal, name: str, verb: str) -> None:
    goal = records.find_goal(home, name)
    if verb == "archive":
        put_away(home, goal, terminal)
    else:
        getattr(steering, verb)(home, goal)
    if verb == "accept":
        negotiation.measure_baselines(home, goal, terminal)
    _report(home, terminal, goal)


def _wish_from(
    text: str, dims: Sequence[str], given: Mapping[str, str | None]
) -> tuple[Wish, Path]:
    """With the folder that its paths start from. Flags win over what a file says."""
    flags: dict[str, object] = {key: value for key, value in given.items() if value}
    if dims:
        flags["dimensions"] = [parse_dim(one) for one in dims]
    wish = checked(Wish, {"text": text, **flags}, "The goal")
    if not (text.endswith(".toml") and (os.path.isfile(text) or " " not in text)):
        return wish, Path.cwd()
    changes = {key: getattr(wish, key) for key in flags}
    if wish.target and os.path.isdir(wish.target):  # from here, and not from the file's folder
        changes["target"] = os.path.realpath(wish.target)
    return read_wish(Path(text)).model_copy(update=changes), Path(text).resolve().parent


def _report(home: Home, terminal: Terminal, goal: Goal) -> None:
    goal = home.get(Goal, goal.id)
    value = {"goal": asdict(summary_of(home, goal))}
    terminal.result(value, *in_detail(home, goal), *_advice(home, goal))


def _advice(home: Home, goal: Goal) -> list[str]:
    if goal.archived or goal.paused or goal.status == Status.COMPLETE:
        return []
    below = [one for _, one in records.tree(home, goal)]
    if any(inbox.is_flagged(home, one) for one in below if one.dimensions):
        family = {one.id for one in (*records.lineage(home, goal), *below)}
        flags = [ask for ask in inbox.open_asks(home, None, "flag") if ask.goal in family]
        reasons = [flag.text.splitlines()[0] for flag in flags[-1:]]
        return [*reasons, f"Lift the flag {where_to_find(home, '/inbox')}"]
    if not goal.accepted:
        return [f"Next: coldframe goal accept {goal.id}, or edit or archive it."]
    if inbox.open_asks(home, goal, "value"):
        return [f"Next: coldframe goal enter {goal.id} DIMENSION VALUE"]
    if any(works_on(home, one, dimension) for one in below for dimension in dimensions_of(one)):
        return ["Next: coldframe run"]
    return ["Next: coldframe serve observes it on its schedule; coldframe run observes it now."]
