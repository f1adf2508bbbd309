"""Data sources: their list, and a form that adds or changes one and shows it before it is read."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse

from quarantine.snapshot import sha256
from supervisor.errors import EXPECTED, NotFound, about_field
from supervisor.goals.define import datasources
from supervisor.goals.define.dimension import Dimension, dimensions_of
from supervisor.goals.define.edit import edit_goal, follow_datasource
from supervisor.goals.sources.catalogue import SOURCES
from supervisor.goals.sources.source import Seen
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.store.tables.goals import DataSource, Goal
from supervisor.web.context import TheHome, TheJobs
from supervisor.web.rendering import page

router = APIRouter(prefix="/datasources")

_IMPLIED = ("score", "metric", "target-file")  # kinds that nobody names


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    choices: list[str]
    default: Any
    is_required: bool


async def _posted(request: Request) -> dict[str, str]:
    """A source's options are the fields. The form's own begin with "_", as no option can."""
    pairs = (await request.form()).items()
    return {key: text for key, value in pairs if (text := str(value).strip())}


@router.get("")
def index(home: TheHome) -> Response:
    rows = [
        (row, _described(home, row), datasources.users_of(home, row.name))
        for row in datasources.list_all(home)
    ]
    return page("datasources.html", rows=rows)


@router.get("/form")
def ask(
    home: TheHome, name: str = "", kind: str = "", goal: str = "", dimension: str = ""
) -> Response:
    """For a new one, for the one of that `name`, or for what a goal's `dimension` reads."""
    given: dict[str, Any] = {"kind": "file"}
    if goal:
        given = _read_by(home, home.get(Goal, goal), dimension)
    elif name:
        given = _stored(datasources.find(home, name))
    if kind and kind != given["kind"]:
        kept = {key: value for key, value in given.items() if key.startswith("_") or key == "every"}
        given = kept | {"kind": kind}
    return _form(home, given)


@router.post("/form")
def save(
    home: TheHome, jobs: TheJobs, given: Annotated[dict[str, str], Depends(_posted)]
) -> Response:
    """Nothing is saved or read until the form comes back with the hash of what it showed."""
    if not (name := given.get("_was", "")):
        with about_field("_name"):
            datasources.check_new_name(home, name := given.get("_name", ""))
    fields = {key: value for key, value in given.items() if not key.startswith("_")}
    row = datasources.draft(home, name, fields, Path.home())
    if given.get("_shown") != _hash_of(row):
        return _form(home, given, row)

    def work(progress: Progress) -> Response:
        if given.get("_button") == "read":
            return _form(home, given, row, datasources.reading(home, row, progress))
        datasources.save(home, row)
        follow_datasource(home, name, progress)
        if not (goal := given.get("_goal")):
            return RedirectResponse("/datasources", 303)
        if not given.get("_was"):
            links = {given.get("_dimension", ""): name}
            edit_goal(home, home.get(Goal, goal), Path.home(), progress, links=links)
        return RedirectResponse(f"/goals/{goal}", 303)

    doing = "Reading" if given.get("_button") == "read" else "Saving"
    return jobs.run(f"{doing} the data source {name}", "/datasources", work)


@router.post("/remove")
def remove(home: TheHome, name: Annotated[str, Form()]) -> Response:
    datasources.remove(home, name)
    return RedirectResponse("/datasources", 303)


def _form(
    home: Home, given: Mapping[str, Any], row: DataSource | None = None, seen: Seen | None = None
) -> Response:
    fields = SOURCES.find(home.folder, given["kind"]).model_fields
    options = [
        Option(
            name, one.description or "", _choices(one.annotation), one.default, one.is_required()
        )
        for name, one in fields.items()
    ]
    source = row and datasources.source_in(home, row)
    return page(
        "datasource.html",
        given=given,
        kinds=[kind for kind in SOURCES.names(home.folder) if kind not in _IMPLIED],
        options=options,
        source=source,
        shown=row and _hash_of(row),
        is_readable=source and datasources.is_readable(source),
        seen=seen,
        users=datasources.users_of(home, given["_was"]) if given.get("_was") else [],
    )


def _stored(row: DataSource) -> dict[str, Any]:
    return datasources.as_text(row.options) | {"_was": row.name}


def _read_by(home: Home, goal: Goal, name: str) -> dict[str, Any]:
    """Its data source; or, if the goal alone knows what it reads, a new one made of that."""
    if not (dimension := next((one for one in dimensions_of(goal) if one.name == name), None)):
        raise NotFound(f"The goal has no dimension {name!r}.", "Go back to its page.")
    place = {"_goal": goal.id, "_dimension": name}
    if row := next((one for one in datasources.list_all(home) if one.name == dimension.link), None):
        return _stored(row) | place
    return _spelt_out(home, goal, dimension) | place | {"_name": dimension.link or name}


def _spelt_out(home: Home, goal: Goal, dimension: Dimension) -> dict[str, Any]:
    options = datasources.as_text(dimension.source | {"every": dimension.every})
    if dimension.kind == "target-file":
        folder = home.get(Registration, str(goal.target)).folder
        options |= {"kind": "file", "path": str(Path(folder, options["path"]))}
    return options


def _choices(annotation: Any) -> list[str]:
    if annotation is bool:
        return ["false", "true"]
    if get_origin(annotation) is Literal:
        return list(map(str, get_args(annotation)))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _described(home: Home, row: DataSource) -> str:
    try:
        return datasources.source_in(home, row).describe()
    except EXPECTED as error:  # its plugin is gone
        return str(error)


def _hash_of(row: DataSource) -> str:
    return sha256(json.dumps(row.options, sort_keys=True).encode())
