"""The kinds of source, by name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sandbox.errors import Stopped
from supervisor.errors import EXPECTED, SupervisorError, Unobservable
from supervisor.goals.define.spec import checked
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source
from supervisor.plugins import Catalogue

_HERE = "supervisor.goals.sources"
SOURCES = Catalogue(
    "source",
    Source,
    "kind",
    {
        "score": f"{_HERE}.target:Score",
        "metric": f"{_HERE}.target:Metric",
        "command": f"{_HERE}.target:Command",
        "file": f"{_HERE}.file:HostFile",
        "target-file": f"{_HERE}.file:TargetFile",
        "http": f"{_HERE}.http:Http",
        "sql": f"{_HERE}.sql:Query",
        "github": f"{_HERE}.github:GitHubCount",
        "person": f"{_HERE}.judged:Person",
        "review": f"{_HERE}.judged:Review",
    },
)


def source_from(home: Path, fields: Mapping[str, Any]) -> Source:
    options = dict(fields)
    if not isinstance(kind := options.pop("kind", None), str):
        remedy = f"Add `kind`, one of {', '.join(SOURCES.built_in)}."
        raise SupervisorError("A source has no kind.", remedy)
    source: Source = checked(SOURCES.find(home, kind), options, f"The {kind} source")
    return source


def fields_of(source: Source) -> dict[str, Any]:
    return {"kind": source.kind, **source.model_dump(mode="json", exclude_defaults=True)}


def read(source: Source, scene: Scene) -> Seen:
    """A source that gives nothing gives unknown. A fault of the engine is still raised."""
    try:
        seen = source.read(scene)
        if isinstance(seen.value, bool | int | float | str | None) and seen.value == seen.value:
            return seen
        return Seen(None, f"It gave {seen.value!r:.200}, which is no number, text or truth value.")
    except Unobservable as why:
        return Seen(None, f"{why} {why.remedy}", advice=str(why))
    except Exception as error:
        is_ours = source.kind in SOURCES.built_in
        if isinstance(error, Stopped) or (is_ours and isinstance(error, EXPECTED)):
            raise
        return Seen(None, f"The source failed: {error!r:.300}")
