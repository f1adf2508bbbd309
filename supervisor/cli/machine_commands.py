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
    as_json: Json = False,
) -> None:
    """Check the engine, the image, the limits, the browser and the model."""
    from supervisor.cli.doctor import examine
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        if not examine(home, terminal, calibrate=calibrate):
            raise typer.Exit(1)


@app.command()
def setup(model: ModelName = None) -> None:
    """Prepare the image, and with --model a model to serve, ahead of the first cycle."""
    from supervisor.cli.doctor import prepare
    from supervisor.cli.terminal import command

    with command() as (home, terminal):
        prepare(home.settings, terminal, model)
