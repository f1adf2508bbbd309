"""The commands that go on from a candidate."""

from typing import Annotated

import typer

from supervisor.cli.flags import CandidateId, Download, Json, ModelName, Require, exit_unless

app = typer.Typer()


@app.command()
def revise(
    candidate: CandidateId,
    note: Annotated[str, typer.Argument(metavar="NOTE", help="What should be different.")],
    reveal: Annotated[
        list[str] | None,
        typer.Option(metavar="TEST", help="Show the coder this test of the examiner's."),
    ] = None,
    attempts: Annotated[int | None, typer.Option(min=1, help="The most attempts to make.")] = None,
    model: ModelName = None,
    yes: Download = False,
    require: Require = None,
    as_json: Json = False,
) -> None:
    """Run a cycle that starts from a candidate."""
    from supervisor.cli.cycles import finish_cycle
    from supervisor.cli.terminal import command
    from supervisor.cycles.plan import CycleOptions
    from supervisor.cycles.revise import plan_revision

    with command(as_json) as (home, terminal):
        options = CycleOptions(model, attempts, download=yes)
        cycle = plan_revision(home, candidate, note, reveal or [], options)
        terminal.say(f"Cycle {cycle.id} on {cycle.target}, from candidate {candidate}", "bold")
        found = finish_cycle(home, terminal, cycle)
    exit_unless(require, found.verdict if found else None)


@app.command()
def branch(
    candidate: CandidateId,
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Default: coldframe/ID.")] = "",
    as_json: Json = False,
) -> None:
    """Make a new git branch of a candidate. Your files stay as they are."""
    from supervisor.candidates.hand_on import to_branch
    from supervisor.cli.terminal import command
    from supervisor.store.tables.core import Candidate

    with command(as_json) as (home, terminal):
        made = to_branch(home, home.get(Candidate, candidate), name)
        hint = f"For a pull request's text: coldframe export {candidate} evidence.md"
        terminal.result({"branch": made}, f"Made the branch {made}. Nothing was pushed.", hint)
