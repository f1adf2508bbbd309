"""The commands that look after the home. Each imports its work lazily."""

import typer

from supervisor.cli.flags import Json

app = typer.Typer()


@app.command()
def cleanup(as_json: Json = False) -> None:
    """Archive the goals that are complete."""
    from supervisor.cli.terminal import command
    from supervisor.goals import steering

    with command(as_json) as (home, terminal):
        done = steering.cleanup(home)
        lines = [f"Archived {goal.id}: {goal.text}" for goal in done] or ["No goal is complete."]
        terminal.result({"archived": [goal.id for goal in done]}, *lines)
