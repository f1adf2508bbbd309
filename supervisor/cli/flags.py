"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from supervisor.cli import completion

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

_NOT_AS_REQUIRED = 4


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
