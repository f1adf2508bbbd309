"""Flags that several commands share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]
ModelName = Annotated[
    str | None, typer.Option(help="A model that the server offers, a hub name or a folder.")
]
Download = Annotated[
    bool, typer.Option("--yes", "-y", help="Download the suggested model without asking.")
]
