"""The commands and their flags. Each imports its work lazily, so that --help is quick."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from supervisor.cli import completion
from supervisor.cli.commands import candidates, cycles, goals, home, machine, queue
from supervisor.cli.flags import (
    Attempts,
    CandidateId,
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
from supervisor.cli.start import begin_imports

app = typer.Typer(
    help="Let a model improve your code without trusting it. Only you apply, on the dashboard.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # drawing boxes would double the time that --help takes
    context_settings={"max_content_width": 120},
)
target_app = typer.Typer(help="Add, rebuild, move, remove and list targets.", no_args_is_help=True)
app.callback()(begin_imports)  # `terminal.command` ends them
app.add_typer(target_app, name="target")
app.add_typer(queue.app, name="queue")
app.add_typer(cycles.app)
app.add_typer(candidates.app)
app.add_typer(goals.app)
app.add_typer(machine.app)
app.add_typer(home.app)

OwnTarget = Annotated[
    str, typer.Argument(metavar="NAME", help="A target's name.", autocompletion=completion.targets)
]


def aim(text: str) -> str:
    if text not in (known := completion.aims()):
        raise typer.BadParameter(f"{text!r} is not one of {', '.join(map(repr, known))}.")
    return text


class _ListingAims(TyperCommand):
    """The scorers know the aims. They are slow to import, so only this command's help asks."""

    def get_help(self, ctx: Any) -> str:
        [kind] = (one for one in self.params if one.name == "kind")
        kind.metavar = f"<{'|'.join(completion.aims())}>"
        return super().get_help(ctx)


@app.command(cls=_ListingAims)
def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The project.")] = Path(),
    kind: Annotated[
        str | None,
        typer.Option(
            parser=aim,
            autocompletion=completion.aims,
            help="What should get better. Default: guessed from the project.",
        ),
    ] = None,
    cases: Annotated[str | None, typer.Option(help="The cases file, from the project.")] = None,
    entry: Annotated[str | None, typer.Option(help="The function, as module:function.")] = None,
    program: Annotated[
        str | None,
        typer.Option("--command", help="The program to run or to measure, or the test command."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Default: the folder's name.")] = None,
    task: Annotated[str | None, typer.Option(help="What the model is asked to do.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace coldframe.toml, keeping a copy.")
    ] = False,
    as_json: Json = False,
    report: Annotated[
        str | None, typer.Option(help="The JUnit XML file that the test command writes.")
    ] = None,
    hidden_command: Annotated[
        str | None, typer.Option(help="A second command to measure. Only the verdict runs it.")
    ] = None,
    hidden: Annotated[
        list[str] | None,
        typer.Option(metavar="<glob>", help="Its own files. Default: those that only it names."),
    ] = None,
    prompt: Annotated[str | None, typer.Option(help="The prompt's file, from the project.")] = None,
) -> None:
    """Write a project's coldframe.toml, and score it as it is."""
    from corpus.project.draft import InitOptions
    from supervisor.cli import targets
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        options = InitOptions(
            *(kind, cases, entry, program, name, task),
            report=report,
            hidden_command=hidden_command,
            hidden=tuple(hidden or ()),
            prompt=prompt,
        )
        targets.init(home, terminal, folder, options, force=force)


@app.command()
def cycle(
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
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start anew, even if a cycle was cut short.")
    ] = False,
    yes: Download = False,
    as_json: Json = False,
    task: Task = None,
    task_file: TaskFile = None,
    require: Require = None,
    version: Version = None,
) -> None:
    """Try to improve a target, and quarantine the best attempt."""
    from supervisor.cli.cycles import cycle_command
    from supervisor.cli.terminal import command
    from supervisor.cycles.plan import CycleOptions

    with command(as_json) as (home, terminal):
        options = CycleOptions(model, attempts, seconds, seed, via, replay, yes, tokens, workers)
        options = replace(options, task=task_in(task, task_file), version=version)
        found = cycle_command(home, terminal, target, options, fresh=fresh, record=record)
    exit_unless(require, found.verdict if found else None)


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 picks a free one.")] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open a browser.")] = False,
    demo: Annotated[
        bool, typer.Option("--demo", help="Show sample data, with no engine and no model.")
    ] = False,
) -> None:
    """Serve the dashboard, and print a single-use sign-in link."""
    from supervisor.cli.terminal import command, reporting
    from supervisor.web.demo.server import serve_demo
    from supervisor.web.server import serve_dashboard

    if demo:
        with reporting():
            serve_demo(port, open_browser=not no_open)
    else:
        with command() as (home, _):
            serve_dashboard(home, port, open_browser=not no_open)


@app.command()
def worker(model: ModelName = None, yes: Download = False) -> None:
    """Make attempts for cycles that run on another machine."""
    from supervisor.cli.terminal import command
    from supervisor.runs.worker import work

    with command() as (home, terminal):
        work(home, terminal, model, download=yes)


@app.command()
def score(
    target: TargetName,
    cases: Annotated[Path | None, typer.Option(help="Use these cases instead.")] = None,
    as_json: Json = False,
) -> None:
    """Score today's source."""
    from supervisor.cli.output.cycles import report_score
    from supervisor.cli.terminal import command
    from supervisor.targets.registry import find_or_add_target
    from supervisor.targets.survey import score_source

    with command(as_json) as (home, terminal):
        report_score(
            terminal, score_source(home, find_or_add_target(home, target), cases, terminal)
        )


@app.command()
def submit(
    target: TargetName,
    change: Annotated[
        Path, typer.Argument(metavar="CHANGE", help="A folder, a tar.gz, a patch or a git branch.")
    ],
    as_json: Json = False,
    task: Task = None,
    task_file: TaskFile = None,
    require: Require = None,
) -> None:
    """Quarantine and score a change made elsewhere."""
    from supervisor.cli.output.cycles import report_candidate
    from supervisor.cli.terminal import command
    from supervisor.cycles.submitted_task import submit_for_task
    from supervisor.targets.init import target_for_task

    with command(as_json) as (home, terminal):
        words = task_in(task, task_file)
        found = target_for_task(home, target, words, terminal)
        candidate = submit_for_task(home, found, change, words, terminal)
        report_candidate(home, terminal, candidate)
    exit_unless(require, candidate.verdict)


@app.command()
def export(
    candidate: CandidateId,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A new .patch, .tar.gz, .md or .xlsx.")
    ],
) -> None:
    """Save a candidate as a patch or an archive, or its evidence as Markdown or a workbook."""
    from supervisor.candidates.export import export as as_bytes
    from supervisor.cli.terminal import command
    from supervisor.store.tables.core import Candidate

    with command() as (home, terminal):
        data = as_bytes(home, home.get(Candidate, candidate), file.name)
        with file.open("xb") as stream:
            stream.write(data)
        terminal.say(f"Wrote {file}.")


@target_app.command("add")
def target_add(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder with a coldframe.toml.")],
    as_json: Json = False,
) -> None:
    """Check and register a folder, and install its dependencies."""
    from supervisor.cli import targets
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        targets.add(home, terminal, folder)


@target_app.command("rebuild")
def target_rebuild(target: TargetName, as_json: Json = False) -> None:
    """Make the target's image anew, from today's dependencies."""
    from supervisor.cli import targets
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        targets.rebuild(home, terminal, target)


@target_app.command("move")
def target_move(
    target: OwnTarget,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where its folder is now.")],
    as_json: Json = False,
) -> None:
    """Point a target at its folder, after you have moved or renamed that."""
    from supervisor.cli import targets
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        targets.move(home, terminal, target, folder)


@target_app.command("remove")
def target_remove(target: OwnTarget, as_json: Json = False) -> None:
    """Take a target off the list. Its folder and its records stay."""
    from supervisor.cli import targets
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        targets.remove(home, terminal, target)


@target_app.command("list")
def target_list(as_json: Json = False) -> None:
    """List your targets and the examples."""
    from supervisor.cli import targets
    from supervisor.cli.terminal import command

    with command(as_json) as (home, terminal):
        targets.show_all(home, terminal)
