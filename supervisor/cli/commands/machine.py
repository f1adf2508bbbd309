"""The commands that check and prepare this machine. Each imports its work lazily."""

from typing import Annotated

import typer

from supervisor.cli.flags import Json, ModelName

app = typer.Typer()


@app.command()
def doctor(
    calibrate: Annotated[
        bool, typer.Option("--calibrate", help="Also find the vision model's coordinate space.")
    ] = False,
    cheats: Annotated[
        bool, typer.Option("--cheats", help="Instead, try cheating candidates on every scorer.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check the engine, image, limits, browser and model."""
    from supervisor.cli.machine import examine, examine_gate
    from supervisor.cli.terminal import command

    if cheats and calibrate:
        raise typer.BadParameter("run it apart from --calibrate", param_hint="--cheats")
    with command(as_json) as (home, terminal):
        if cheats:
            healthy = examine_gate(home.settings, terminal)
        else:
            healthy = examine(home, terminal, calibrate=calibrate)
        if not healthy:
            raise typer.Exit(1)


@app.command()
def setup(model: ModelName = None) -> None:
    """Prepare the image, and with --model a model to serve."""
    from supervisor.cli.machine import prepare
    from supervisor.cli.terminal import command

    with command() as (home, terminal):
        prepare(home.settings, terminal, model)
