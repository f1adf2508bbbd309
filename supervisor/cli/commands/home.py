"""The commands that look after the home. Each imports its work lazily."""

from typing import Annotated

import typer

from supervisor.cli import completion
from supervisor.cli.flags import Json

app = typer.Typer()


@app.command()
def log(
    target: Annotated[
        str | None,
        typer.Argument(
            metavar="[TARGET]", help="Default: every target.", autocompletion=completion.targets
        ),
    ] = None,
    last: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Only so many of the newest entries.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show what was applied, rejected or undone, and why."""
    from supervisor.cli.output.home import show_log
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        show_log(home, terminal, target, last)


@app.command()
def verify(as_json: Json = False) -> None:
    """Check every stored hash, and name what is damaged."""
    from supervisor.candidates import verify
    from supervisor.cli.output.home import show_findings
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        show_findings(terminal, found := verify.verify(home))
        if found.damaged:
            raise typer.Exit(1)


@app.command()
def cleanup(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    as_json: Json = False,
) -> None:
    """Archive complete goals, and free unneeded space."""
    from supervisor.cli.output.home import clean_up
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        clean_up(home, terminal, dry_run=dry_run)
