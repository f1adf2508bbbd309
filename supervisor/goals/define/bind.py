"""Look up what a spec leaves open: the target that it is about, and each dimension's source."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from sqlmodel import select

from corpus.project.draft import Aim, InitOptions
from corpus.target import CONFIG
from quarantine.paths import is_withheld, matches, write_fault
from supervisor.durations import DAY
from supervisor.errors import SupervisorError, did_you_mean
from supervisor.goals.define.dimension import Dimension
from supervisor.goals.define.spec import DimensionSpec
from supervisor.goals.sources.catalogue import fields_of, source_from
from supervisor.goals.sources.source import Source
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.store.tables.goals import DataSource
from supervisor.targets.init import draft_target
from supervisor.targets.registry import add_derived_target, add_target, free_name
from supervisor.targets.state import current_state, read_config

METRICS: dict[str, Aim] = {"coverage": "coverage", "time": "time", "size": "size"}
_MARKS = (CONFIG, "pyproject.toml", "setup.py", "setup.cfg")
_HINTS = ("*.py", "*/test_*.py", "src/*/__init__.py")
_UNITS = {"coverage": "%", "time": "s", "size": "bytes"}
_OBSERVATIONS_TO_A_DEADLINE = 26


@dataclass(frozen=True)
class Place:
    """Where a goal was asked for."""

    folder: Path  # relative paths are taken from here, once
    target: Registration | None = None  # the one that the person named

    @property
    def project(self) -> Path | None:
        if self.target:
            return Path(self.target.folder)
        for folder in (self.folder, *self.folder.parents):
            if any((folder / mark).exists() for mark in _MARKS):
                return folder
            if (folder / ".git").exists():
                break
        has_code = any(any(self.folder.glob(hint)) for hint in _HINTS)
        return self.folder if has_code and self.folder != Path.home() else None


def bind(
    home: Home,
    wanted: Sequence[DimensionSpec],
    place: Place,
    deadline: float | None,
    progress: Progress,
) -> tuple[Registration | None, list[Dimension]]:
    """Raises SupervisorError for a dimension that could never be observed."""
    check_names(wanted)
    found = [_source_of(home, one, place.folder) for one in wanted]
    target = place.target
    metrics = {str(one.source or one.name) for one in wanted} & METRICS.keys()
    metrics -= {one.name for one in home.all(select(DataSource))}
    if len(metrics) > 1:
        raise SupervisorError(
            f"One goal cannot measure both {' and '.join(sorted(metrics))}.", "Add a goal for each."
        )
    if any(source.needs_target for source, _ in found):
        is_in_words = any(source.kind == "command" for source, _ in found)
        target = _target_for(home, place, next(iter(metrics), None), progress, is_in_words)
    elif not target and (folder := place.project) and (folder / CONFIG).exists():
        own = add_target(home, folder, anew=False)
        files = (source for source, _ in found if source.kind == "file")
        target = own if any(_within_target(home, one, own).needs_target for one in files) else None
    usual, pairs = _usual_interval(deadline), zip(wanted, found, strict=True)
    return target, [
        _dimension(home, one, source, every or usual, target) for one, (source, every) in pairs
    ]


def check_names(wanted: Sequence[DimensionSpec]) -> None:
    names = [one.name for one in wanted]
    if twice := [name for name in names if names.count(name) > 1]:
        problem = f"The dimension {twice[0]} is given twice."
        raise SupervisorError(problem, "For both ends, use a range.")
    if unknown := [name for one in wanted for name in one.after if name not in names]:
        problem = f"`after` names {unknown[0]}, which is no dimension."
        raise SupervisorError(problem, f"There are: {', '.join(names)}.")
    try:
        TopologicalSorter({one.name: one.after for one in wanted}).prepare()
    except CycleError as error:
        raise SupervisorError(
            f"Dimensions wait on each other: {' after '.join(error.args[1])}.", "Drop one `after`."
        ) from None


def check_scale(dimension: Dimension) -> Dimension:
    """90 for a share would never be met, and 0.9 for a percentage would be met at once."""
    limits = [limit for limit in (dimension.min, dimension.max) if limit is not None]
    name = dimension.name
    if dimension.kind in ("score", "review") and not (limits and all(0 <= n <= 1 for n in limits)):
        raise SupervisorError(f"{name} runs from 0 to 1.", f"For 90%, write {name}:min:0.9.")
    if dimension.unit == "%" and not (limits and all(1 < n <= 100 for n in limits)):
        raise SupervisorError(f"{name} is in percent, up to 100.", f"Write {name}:min:90.")
    return dimension


def _usual_interval(deadline: float | None) -> float:
    """In whole minutes, and a week at most."""
    if not deadline:
        return DAY
    minutes = round((deadline - time.time()) / _OBSERVATIONS_TO_A_DEADLINE / 60)
    return min(7 * DAY, 60 * max(1, minutes))


def _source_of(home: Home, wanted: DimensionSpec, folder: Path) -> tuple[Source, float | None]:
    fields: dict[str, Any]
    known: dict[str, dict[str, Any]] = {"score": {"kind": "score"}}
    known |= {name: {"kind": "metric"} for name in ("metric", *METRICS)}
    known |= {row.name: row.options for row in home.all(select(DataSource))}
    if isinstance(wanted.source, dict):
        fields, every = dict(wanted.source), None
    elif (name := wanted.source or wanted.name) in known:
        fields = dict(known[name])
        every = fields.pop("every", None)
    else:
        remedy = (
            f"Name one of {', '.join(known)}, or add it: under Goals on the dashboard, or with "
            "`coldframe datasource add`."
        )
        raise SupervisorError(
            f"There is no data source {name!r}.", did_you_mean(name, known) or remedy
        )
    if wanted.present and fields.get("kind") == "file" and not fields.keys() & {"key", "column"}:
        fields["exists"] = True
    return source_from(home.folder, fields).anchored(folder), wanted.every or every


def _dimension(
    home: Home, wanted: DimensionSpec, source: Source, every: float, target: Registration | None
) -> Dimension:
    unit, described = "", None
    if target and source.kind == "file":
        source = _within_target(home, source, target)
    if target and source.kind == "metric":
        score = current_state(home, target).target.score
        if not score.metric:
            raise SupervisorError(
                f"{target.name} has no metric.", "Name score, coverage, time or size."
            )
        unit = _UNITS.get(score.metric, score.unit)
        described = f"the {score.metric} of {target.name}, measured in the sandbox"
    return check_scale(
        Dimension(
            **wanted.model_dump(exclude={"source", "every"}),
            source=fields_of(source),
            described=described or source.describe(),
            on_target=source.needs_target,
            every=every,
            unit=unit,
            datasource="" if isinstance(wanted.source, dict) else wanted.source or wanted.name,
        )
    )


def _within_target(home: Home, source: Source, target: Registration) -> Source:
    fields, state = fields_of(source), current_state(home, target)
    if not (path := Path(fields["path"]).resolve()).is_relative_to(target.folder):
        return source
    name, rules = str(path.relative_to(target.folder)), state.rules
    if is_withheld(name, rules.withheld) or matches(name, state.target.score.hidden):
        raise SupervisorError(
            f"{name} is kept from the agent, so no goal may read it.", "Use score."
        )
    if write_fault(name, rules.editable):
        return source
    return source_from(home.folder, fields | {"kind": "target-file", "path": name})


def _target_for(
    home: Home, place: Place, metric: str | None, progress: Progress, edits_tests: bool
) -> Registration:
    """The project's own target if it measures the right thing; else one that is made for it."""
    if not (folder := place.project):
        remedy = "Choose its target (--target), or run the command in the project's folder."
        raise SupervisorError(f"This goal is about a project, and {place.folder} is none.", remedy)
    has_config = (folder / CONFIG).exists()
    own = place.target or (add_target(home, folder, anew=False) if has_config else None)
    if own and metric in (None, current_state(home, own).target.score.metric):
        return own
    config = read_config(folder)[1] if has_config else None
    draft = draft_target(
        home,
        folder,
        InitOptions(METRICS.get(metric or ""), edits_tests=edits_tests),
        progress,
        config,
    )
    stem = config.name if config else draft.top["name"]
    name = free_name(home, f"{stem:.50}-{metric or draft.aim}", folder)
    same = Registration.name == name, Registration.folder == str(folder)
    if known := home.first(select(Registration).where(*same)):
        return known
    draft = replace(draft, top=draft.top | {"name": name})
    progress.say(
        f"Made the target {name} for {folder}. Editable: {', '.join(draft.top['editable'])}"
    )
    return add_derived_target(home, folder, draft.text)
