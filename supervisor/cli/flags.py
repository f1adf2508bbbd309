"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from supervisor.cli import completion
from supervisor.durations import seconds_in

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]
ModelName = Annotated[
    str | None, typer.Option(help="A model that the server offers, a hub name or a folder.")
]
Download = Annotated[
    bool, typer.Option("--yes", "-y", help="Download the suggested model without asking.")
]
CandidateId = Annotated[
    str,
    typer.Argument(
        metavar="CANDIDATE", help="A candidate's id.", autocompletion=completion.candidates
    ),
]
TargetName = Annotated[
    str,
    typer.Argument(
        metavar="TARGET",
        help="A target's name, or a folder with a coldframe.toml.",
        autocompletion=completion.targets,
    ),
]

_NOT_AS_REQUIRED = 4


def duration(text: str) -> float:
    try:
        return seconds_in(text)
    except ValueError as error:
        raise typer.BadParameter(f"it {error}") from None


Attempts = Annotated[int | None, typer.Option(min=1, max=10**9, help="The most attempts to make.")]
Seconds = Annotated[
    float | None,
    typer.Option("--for", parser=duration, metavar="TIME", help="How long to try, such as 8h."),
]
Tokens = Annotated[int | None, typer.Option(min=1, max=10**15, help="How many tokens to spend.")]
Workers = Annotated[
    bool | None,
    typer.Option("--workers/--no-workers", help="Default: use them if any is running."),
]
Via = Annotated[
    Literal["direct", "operator", "page"],
    typer.Option(help="Who talks to ZenCode: Coldframe, a vision operator, or you on its page."),
]
Seed = Annotated[int | None, typer.Option(min=0, max=10**9, help="Default: a new one.")]
Version = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="VERSION",
        help="Start from a candidate, or from an earlier version in the family tree.",
        autocompletion=completion.candidates,
    ),
]
Replay = Annotated[
    bool, typer.Option("--replay", help="Run an example from recorded replies, with no model.")
]
Record = Annotated[
    Path | None, typer.Option(dir_okay=False, help="Save the model's replies to this file.")
]


def _verdicts(text: str) -> str:
    from corpus.verdict import Verdict

    if unknown := set(text.replace(",", " ").split()) - set(Verdict):
        raise typer.BadParameter(f"{min(unknown)!r} is not one of {', '.join(Verdict)}.")
    return text


Task = Annotated[str | None, typer.Option(help="What should change, in words. It is examined.")]
TaskFile = Annotated[Path | None, typer.Option(help="The same, from a file such as a saved issue.")]
Require = Annotated[
    str | None,
    typer.Option(
        parser=_verdicts, metavar="VERDICTS", help="Exit with 4 unless it is one: improved,fixed."
    ),
]


def task_in(task: str | None, file: Path | None) -> str | None:
    from corpus.text import decode, read_bytes
    from supervisor.cycles.plan import checked_task

    if file:
        task = "\n\n".join(
            filter(None, [task, decode(read_bytes(file, "Check the path."), str(file))])
        )
    return None if task is None else checked_task(task)


def exit_unless(required: str | None, verdict: str | None) -> None:
    if required is not None and verdict not in required.replace(",", " ").split():
        raise typer.Exit(_NOT_AS_REQUIRED)
