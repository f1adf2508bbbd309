"""Add, edit and steer goals from the terminal."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import typer

from supervisor.cli.output.goals import in_detail
from supervisor.cli.terminal import Terminal
from supervisor.errors import SupervisorError
from supervisor.goals.define import create, entries, lifecycle
from supervisor.goals.define.dimension import dimensions_of, works_on
from supervisor.goals.define.edit import edit_goal
from supervisor.goals.define.spec import GoalSpec, checked, parse_dim, read_spec
from supervisor.goals.status import inbox, records
from supervisor.goals.status.summary import summary_of
from supervisor.goals.steps.stage import put_away
from supervisor.runs.goals import observe_only
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, Status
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
    spec, folder = _spec_from(text, dims, given)
    goal = create.add_goal(home, spec, folder, terminal, model)
    unread, is_doubtful = create.proposed_sources(home, goal), create.doubts(home, goal)
    is_proposed = not (spec.dimensions or spec.subgoals)
    create.leave_to_person(home, goal)
    if sys.stdin.isatty() and (unread or (not yes and (is_proposed or is_doubtful))):
        terminal.rest()
        for line in in_detail(home, goal):
            terminal.say(str(line))
        is_accepted = typer.confirm("Accept this goal?", default=True, err=True)
    else:
        is_accepted = not unread and (yes or not is_doubtful)
    if is_accepted:
        lifecycle.accept(home, goal)
        create.measure_baselines(home, goal, terminal)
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
    text: str | None = None,
    no_deadline: bool = False,
) -> None:
    goal = records.find_goal(home, name)
    moment = checked(GoalSpec, {"text": goal.text, "deadline": deadline}, "The goal").deadline
    wanted = [parse_dim(one) for one in dims]
    edit_goal(
        home,
        goal,
        Path.cwd(),
        terminal,
        wanted=wanted,
        deadline=moment,
        agent=agent,
        counter=counter,
        text=text,
        no_deadline=no_deadline,
    )
    _report(home, terminal, goal)


def enter(
    home: Home, terminal: Terminal, name: str, dimension: str, value: str, *, correct: bool = False
) -> None:
    goal = records.find_goal(home, name)
    (entries.correct if correct else entries.enter)(home, goal, dimension, value)
    with suppress(SupervisorError):  # whoever is running the goal observes it
        observe_only(home, goal)
    _report(home, terminal, goal)


def steer(home: Home, terminal: Terminal, name: str, verb: str) -> None:
    goal = records.find_goal(home, name)
    if verb == "archive":
        put_away(home, goal, terminal)
    else:
        getattr(lifecycle, verb)(home, goal)
    if verb == "accept":
        create.measure_baselines(home, goal, terminal)
    _report(home, terminal, goal)


def _spec_from(
    text: str, dims: Sequence[str], given: Mapping[str, str | None]
) -> tuple[GoalSpec, Path]:
    """With the folder that its paths start from. Flags win over what a file says."""
    flags: dict[str, object] = {key: value for key, value in given.items() if value}
    if dims:
        flags["dimensions"] = [parse_dim(one) for one in dims]
    spec = checked(GoalSpec, {"text": text, **flags}, "The goal")
    if not (text.endswith(".toml") and (os.path.isfile(text) or " " not in text)):
        return spec, Path.cwd()
    changes = {key: getattr(spec, key) for key in flags}
    if spec.target and os.path.isdir(spec.target):  # from here, and not from the file's folder
        changes["target"] = os.path.realpath(spec.target)
    return read_spec(Path(text)).model_copy(update=changes), Path(text).resolve().parent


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
        flags = [item for item in inbox.open_items(home, None, "flag") if item.goal in family]
        reasons = [flag.text.splitlines()[0] for flag in flags[-1:]]
        return [*reasons, f"Lift the flag {where_to_find(home, '/inbox')}"]
    if not goal.accepted:
        return [f"Next: coldframe goal accept {goal.id}, or edit or archive it."]
    if inbox.open_items(home, goal, "value"):
        return [f"Next: coldframe goal enter {goal.id} DIMENSION VALUE"]
    if goal.status == Status.AWAITING:
        return [f"Next: review its candidate {where_to_find(home, '/inbox')}"]
    if goal.options.reopened or any(
        works_on(home, one, dimension) for one in below for dimension in dimensions_of(one)
    ):
        return ["Next: coldframe run"]
    return ["Next: coldframe serve observes it on its schedule; coldframe run observes it now."]
