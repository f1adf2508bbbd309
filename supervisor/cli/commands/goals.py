"""The commands for goals, and their flags. Each imports its work lazily."""

from typing import Annotated, Literal

import typer

from supervisor.cli import completion
from supervisor.cli.flags import Download, Json, ModelName

app = typer.Typer()
goal_app = typer.Typer(help="Say what should become true, and steer it.", no_args_is_help=True)
source_app = typer.Typer(help="Name the places that goals read values from.", no_args_is_help=True)
app.add_typer(goal_app, name="goal")
app.add_typer(source_app, name="datasource")

GoalId = Annotated[
    str,
    typer.Argument(
        metavar="GOAL", help="A goal's id, or the start of it.", autocompletion=completion.goals
    ),
]
AnyGoal = Annotated[
    str | None,
    typer.Argument(metavar="[GOAL]", help="Default: all goals.", autocompletion=completion.goals),
]
Dims = Annotated[
    list[str] | None,
    typer.Option(
        "--dim", metavar="NAME:min:VALUE", help="A threshold: min, max, range, match or present."
    ),
]
Deadline = Annotated[str | None, typer.Option(metavar="DATE", help="Such as 2027-03-31.")]
AgentName = Annotated[str | None, typer.Option(metavar="NAME", help="Default: zencode.")]


@app.command()
def run(
    goal: AnyGoal = None,
    once: Annotated[bool, typer.Option("--once", help="One iteration of each goal.")] = False,
    max_loops: Annotated[int | None, typer.Option(min=1, help="The most loops for each.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the next task.")] = False,
    model: ModelName = None,
    yes: Download = False,
    as_json: Json = False,
) -> None:
    """Pursue goals until they are met, stall or must wait."""
    from supervisor.cli.goal_run import preview, run_goals
    from supervisor.cli.terminal import command
    from supervisor.store.tables.goals import GoalRunOptions

    with command(as_json) as (home, terminal):
        if dry_run:
            preview(home, terminal, goal)
        else:
            run_goals(home, terminal, goal, GoalRunOptions(model, yes, max_loops, once=once))


@app.command()
def status(as_json: Json = False) -> None:
    """Show where each goal stands, and what waits for you."""
    from supervisor.cli.output.goals import show_status
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        show_status(home, terminal)


@app.command()
def report(
    goal: Annotated[
        str | None,
        typer.Argument(
            metavar="[GOAL]", help="Report its newest run.", autocompletion=completion.goals
        ),
    ] = None,
    period: Annotated[
        Literal["run", "daily", "weekly"] | None, typer.Option(help="Default: daily.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print a report in Markdown."""
    from supervisor.cli.output.goals import show_report
    from supervisor.cli.terminal import command

    if goal and period not in (None, "run"):
        raise typer.BadParameter("a daily or weekly report is on all goals; leave out GOAL")
    with command(as_json) as (home, terminal):
        show_report(home, terminal, goal, period or ("run" if goal else "daily"))


@goal_app.command("add")
def goal_add(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="The goal in words, or a .toml file.")
    ],
    target: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Default: the project here.", autocompletion=completion.targets
        ),
    ] = None,
    dims: Dims = None,
    deadline: Deadline = None,
    agent: AgentName = None,
    model: ModelName = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept it without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Add a goal. Without --dim, a model proposes how to measure it."""
    from supervisor.cli import goals
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        given = {"target": target, "deadline": deadline, "agent": agent}
        goals.add(home, terminal, text, dims or [], given, model=model, yes=yes)


@goal_app.command("list")
def goal_list(
    every: Annotated[bool, typer.Option("--all", help="Archived ones too.")] = False,
    as_json: Json = False,
) -> None:
    """List the goals as a tree."""
    from supervisor.cli.output.goals import show_list
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        show_list(home, terminal, archived=every)


@goal_app.command("show")
def goal_show(goal: GoalId, as_json: Json = False) -> None:
    """Show a goal's dimensions, their evidence, and its tasks."""
    from supervisor.cli.output.goals import show_goal
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        show_goal(home, terminal, goal)


@goal_app.command("edit")
def goal_edit(
    goal: GoalId,
    dims: Dims = None,
    deadline: Deadline = None,
    agent: AgentName = None,
    counter: Annotated[bool, typer.Option("--counter", help="Take the counter-proposal.")] = False,
    as_json: Json = False,
    text: Annotated[str | None, typer.Option(metavar="WORDS", help="Its new title.")] = None,
    no_deadline: Annotated[bool, typer.Option("--no-deadline", help="Clear the deadline.")] = False,
) -> None:
    """Change a goal's title, deadline or agent, or replace its dimensions."""
    from supervisor.cli import goals
    from supervisor.cli.terminal import command

    if not (dims or deadline or agent or counter or text or no_deadline):
        raise typer.BadParameter(
            "give --text, --dim, --deadline, --no-deadline, --agent or --counter"
        )
    if deadline and no_deadline:
        raise typer.BadParameter("give --deadline or --no-deadline, not both")
    with command(as_json) as (home, terminal):
        goals.edit(
            home,
            terminal,
            goal,
            dims or [],
            deadline,
            agent,
            counter=counter,
            text=text,
            no_deadline=no_deadline,
        )


@goal_app.command("enter", context_settings={"ignore_unknown_options": True})  # such as -5
def goal_enter(
    goal: GoalId,
    name: Annotated[str, typer.Argument(metavar="DIMENSION")],
    value: Annotated[str, typer.Argument(metavar="VALUE")],
    as_json: Json = False,
    correct: Annotated[bool, typer.Option("--correct", help="Replace the last value.")] = False,
) -> None:
    """Enter a value for a dimension whose source is you."""
    from supervisor.cli import goals
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        goals.enter(home, terminal, goal, name, value, correct=correct)


def _steering_command(verb: str, words: str) -> None:
    @goal_app.command(verb, help=words)
    def steer(goal: GoalId, as_json: Json = False) -> None:
        from supervisor.cli import goals
        from supervisor.cli.terminal import command

        with command(as_json) as (home, terminal):
            goals.steer(home, terminal, goal, verb)


_steering_command("accept", "Accept a proposed goal, and let its sources be read.")
_steering_command("pause", "Stop working on a goal and observing it.")
_steering_command("resume", "Go on after a pause, or try again after a stall.")
_steering_command("archive", "Put a goal away. What it has staged is left in quarantine.")
_steering_command("restore", "Take a goal out of the archive.")


@source_app.command("add")
def source_add(
    name: Annotated[str, typer.Argument(metavar="NAME", help="As --dim names it.")],
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND", help="file, http, sql, command, github, person, review or a plugin."
        ),
    ],
    options: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KEY=VALUE]...", help="Such as path=sales.csv column=revenue every=1d."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Add a data source, and read it once."""
    from supervisor.cli import datasources
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        datasources.add(home, terminal, name, kind, options or [])


@source_app.command("edit")
def source_edit(
    name: Annotated[str, typer.Argument(metavar="NAME", autocompletion=completion.data_sources)],
    options: Annotated[
        list[str], typer.Argument(metavar="KEY=VALUE...", help="Such as path=2027.csv.")
    ],
    as_json: Json = False,
) -> None:
    """Change a data source's options, also for the goals that use it."""
    from supervisor.cli import datasources
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        datasources.edit(home, terminal, name, options)


@source_app.command("list")
def source_list(as_json: Json = False) -> None:
    """List the data sources."""
    from supervisor.cli import datasources
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        datasources.show_all(home, terminal)


@source_app.command("remove")
def source_remove(
    name: Annotated[str, typer.Argument(metavar="NAME", autocompletion=completion.data_sources)],
    as_json: Json = False,
) -> None:
    """Remove a data source. Goals that use it keep their own copy."""
    from supervisor.cli import datasources
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        datasources.remove(home, terminal, name)
