"""The commands that list, pause, resume and stop cycles. Each imports its work lazily."""

from typing import Annotated

import typer

from supervisor.cli import completion
from supervisor.cli.flags import Download, Json, ModelName

app = typer.Typer()

CycleId = Annotated[
    str, typer.Argument(metavar="CYCLE", help="A cycle's id.", autocompletion=completion.cycles)
]


@app.command("cycles")
def list_cycles(as_json: Json = False) -> None:
    """List the cycles that are running, paused or interrupted."""
    from supervisor.cli.output.cycles import show_unfinished
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        show_unfinished(home, terminal)


@app.command()
def pause(cycle: CycleId, as_json: Json = False) -> None:
    """Pause a cycle, wherever it was started. Its work is kept."""
    from supervisor.cli.cycles import pause_command
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        pause_command(home, terminal, cycle)


@app.command()
def resume(
    cycle: CycleId, model: ModelName = None, yes: Download = False, as_json: Json = False
) -> None:
    """Go on with a cycle that was paused, was interrupted or has failed."""
    from supervisor.cli.cycles import resume_command
    from supervisor.cli.terminal import command
    from supervisor.cycles.plan import CycleOptions

    with command(as_json) as (home, terminal):
        resume_command(home, terminal, cycle, CycleOptions(model, download=yes))


@app.command()
def stop(cycle: CycleId, as_json: Json = False) -> None:
    """End a cycle's attempts, and quarantine the best so far."""
    from supervisor.cli.cycles import stop_command
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        stop_command(home, terminal, cycle)
