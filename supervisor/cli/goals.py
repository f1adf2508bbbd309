"""Add, edit and steer goals and data sources from the terminal."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import typer

from supervisor.cli.goal_views import in_detail
from supervisor.cli.terminal import Terminal
from supervisor.durations import span
from supervisor.errors import SupervisorError
from supervisor.goals import datasources, inbox, negotiation, records, steering
from supervisor.goals.agents.catalogue import works_on
from supervisor.goals.dimension import dimensions_of
from supervisor.goals.staging import put_away
from supervisor.goals.summary import summary_of
from supervisor.goals.wish import Wish, checked, parse_dim, read_wish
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
    path, flags = Path(text), {key: value for key, value in given.items() if value}
    wish = checked(
        Wish, {"text": text, "dimensions": [parse_dim(one) for one in dims], **flags}, "The goal"
    )
    folder = Path.cwd()
    with suppress(OSError):  # a long goal is too long for a file's name
        if text.endswith(".toml") and (path.is_file() or " " not in text):
            changes = {key: getattr(wish, key) for key in (*flags, *["dimensions"] * bool(dims))}
            if (name := flags.get("target")) and Path(name).is_dir():
                changes["target"] = str(Path(name).resolve())
            wish, folder = read_wish(path).model_copy(update=changes), path.resolve().parent
    goal = negotiation.add_goal(home, wish, folder, terminal, model)
    unseen, is_doubtful = negotiation.unseen_sources(home, goal), negotiation.doubts(home, goal)
    is_proposed = not (wish.dimensions or wish.subgoals)
    negotiation.leave_to_person(home, goal)
    if sys.stdin.isatty() and (unseen or (not yes and (is_proposed or is_doubtful))):
        terminal.rest()
        for line in in_detail(home, goal):
            terminal.say(str(line))
        is_accepted = typer.confirm("Accept this goal?", default=True, err=True)
    else:
        is_accepted = not unseen and (yes or not is_doubtful)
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
    from supervisor.cli.goal_run import observe_only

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


def add_source(
    home: Home, terminal: Terminal, name: str, kind: str, options: Sequence[str]
) -> None:
    row, seen = datasources.add(home, name, kind, options, terminal)
    lines = [f"Added {name}: {datasources.source_in(home, row).describe()}"]
    if seen and seen.value is None:
        terminal.warn(f"It has no value now. {seen.evidence}")
    elif seen:
        lines.append(
            f"It is {f'{seen.value:.12g}' if isinstance(seen.value, float) else seen.value} now."
        )
    value = {"datasource": {"name": name, **row.options}, "value": seen and seen.value}
    terminal.result(value, *lines, f'Next: coldframe goal add "TEXT" --dim {name}:min:VALUE')


def list_sources(home: Home, terminal: Terminal) -> None:
    rows = datasources.list_all(home)
    lines = [
        " ".join(
            [row.name, *(f"{k}={span(v) if k == 'every' else v}" for k, v in row.options.items())]
        )
        for row in rows
    ]
    value = {"datasources": [{"name": row.name, **row.options} for row in rows]}
    terminal.result(value, *(lines or ["There are no data sources."]))


def _report(home: Home, terminal: Terminal, goal: Goal) -> None:
    goal = home.get(Goal, goal.id)
    leaves = [one for _, one in records.tree(home, goal) if one.dimensions]
    advice = []
    if goal.archived or goal.paused or goal.status == Status.COMPLETE:
        pass
    elif any(inbox.is_flagged(home, one) for one in leaves):
        flags = [ask.text.splitlines()[0] for ask in inbox.open_asks(home) if ask.kind == "flag"]
        advice = [*flags[-1:], f"Lift the flag {where_to_find(home, '/inbox')}"]
    elif not goal.accepted:
        advice = [f"Next: coldframe goal accept {goal.id}, or edit or archive it."]
    elif any(ask.kind == "value" for ask in inbox.open_asks(home, goal)):
        advice = [f"Next: coldframe goal enter {goal.id} DIMENSION VALUE"]
    elif any(works_on(home, one, d) for one in leaves for d in dimensions_of(one)):
        advice = ["Next: coldframe run"]
    else:
        advice = [
            "Next: coldframe serve observes it on its schedule; coldframe run observes it now."
        ]
    terminal.result({"goal": asdict(summary_of(home, goal))}, *in_detail(home, goal), *advice)
