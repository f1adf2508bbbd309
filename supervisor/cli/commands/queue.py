"""The commands of the queue. Each imports its work lazily."""

from dataclasses import replace
from typing import Annotated

import typer

from supervisor.cli import completion
from supervisor.cli.flags import (
    Attempts,
    Download,
    Json,
    ModelName,
    Record,
    Replay,
    Require,
    Seconds,
    Seed,
    TargetName,
    Task,
    TaskFile,
    Tokens,
    Version,
    Via,
    Workers,
    exit_unless,
    task_in,
)

app = typer.Typer(help="Let several cycles share one night and one budget.", no_args_is_help=True)

EntryId = Annotated[
    int,
    typer.Argument(metavar="ENTRY", help="An entry's number.", autocompletion=completion.entries),
]


@app.command()
def add(
    target: TargetName,
    attempts: Attempts = None,
    seconds: Seconds = None,
    tokens: Tokens = None,
    workers: Workers = None,
    via: Via = "direct",
    model: ModelName = None,
    seed: Seed = None,
    replay: Replay = False,
    record: Record = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="A queued cycle always is.")] = False,
    yes: Download = False,
    as_json: Json = False,
    task: Task = None,
    task_file: TaskFile = None,
    require: Require = None,
    version: Version = None,
) -> None:
    """Put a cycle at the end of the queue. It takes the flags of `cycle`."""
    from supervisor.cli.output.queue import show_added
    from supervisor.cli.terminal import command
    from supervisor.cycles.plan import CycleOptions
    from supervisor.queue import entries

    with command(as_json) as (home, terminal):
        options = CycleOptions(model, attempts, seconds, seed, via, replay, yes, tokens, workers)
        options = replace(options, task=task_in(task, task_file), version=version)
        entry = entries.add(home, target, options, terminal, require=require, record=record)
        show_added(terminal, entry)


@app.command("list")
def list_entries(as_json: Json = False) -> None:
    """List the cycles in the queue, in their order."""
    from supervisor.cli.output.queue import show_queue
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        show_queue(home, terminal)


@app.command()
def remove(entry: EntryId, as_json: Json = False) -> None:
    """Take a cycle out of the queue."""
    from supervisor.cli.terminal import command
    from supervisor.queue import entries

    with command(as_json) as (home, terminal):
        entries.remove(home, entry)
        terminal.result({"removed": entry}, f"Took entry {entry} out of the queue.")


@app.command()
def run(
    seconds: Seconds = None, tokens: Tokens = None, yes: Download = False, as_json: Json = False
) -> None:
    """Run the cycles in turn, sharing the budget, or go on with a night that was cut short."""
    from supervisor.cli.queue import run_queue
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        results = run_queue(home, terminal, seconds, tokens, yes)
    if results and all(result.status == "failed" for result in results):
        raise typer.Exit(1)
    for result in results:
        exit_unless(result.entry.require, result.candidate.verdict if result.candidate else None)


@app.command()
def report(as_json: Json = False) -> None:
    """Say what each cycle of the last night came to."""
    from supervisor.cli.output.queue import show_night
    from supervisor.cli.terminal import command
    from supervisor.queue.nights import last_night

    with command(as_json) as (home, terminal):
        show_night(home, terminal, last_night(home))


@app.command()
def again(entry: EntryId, as_json: Json = False) -> None:
    """Queue a cycle like one that has had its turn."""
    from supervisor.cli.output.queue import show_added
    from supervisor.cli.terminal import command
    from supervisor.queue import entries

    with command(as_json) as (home, terminal):
        show_added(terminal, entries.add_again(home, entry))
