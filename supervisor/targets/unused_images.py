"""Remove the target images that this home made, and that no home uses any more."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from docker.errors import APIError
from sqlmodel import col, select

from corpus.errors import CorpusError
from quarantine.snapshot import Snapshot
from sandbox.engine import Engine, find_engine
from sandbox.errors import engine_faults
from sandbox.image import find_image
from sandbox.packages import image_with
from supervisor.store.garbage import Freed
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow, Registration, Scoring
from supervisor.targets.image_claims import claims, claims_lock
from supervisor.targets.images import recipe_of
from supervisor.targets.state import TargetState, packages_of, read_config


def free_images(home: Home, before: float, dry_run: bool) -> Freed:
    """The engine is asked only if there may be one. Raises SandboxError."""
    settings, sizes = home.settings, []
    if not any(c.home == home.folder and p.stat().st_mtime < before for p, c in claims(settings)):
        return Freed(0, 0)
    with find_engine(settings.docker_host) as engine, claims_lock(settings):
        wanted, every = set(_wanted(home, engine)), list(claims(settings))
        shared = {one.image for _, one in every if one.home != home.folder}
        for path, one in sorted(every, key=lambda pair: -pair[0].stat().st_mtime):  # layers first
            if one.home != home.folder or path.stat().st_mtime >= before:
                continue
            image = find_image(engine, one.image)
            if {one.image, image} & wanted or (one.made and one.image in shared):
                continue
            if image and one.made:
                if (size := _remove(engine, one.image, dry_run)) is None:
                    continue
                sizes.append(size)
            if not dry_run:
                path.unlink()
    return Freed.of(sizes)


def _remove(engine: Engine, image: str, dry_run: bool) -> int | None:
    """The size of its own layer; None while a container or another image has it."""
    with engine_faults("removing an image"), suppress(APIError):
        if find_image(engine, image) in {one["ParentId"] for one in engine.api.images(all=True)}:
            return None
        size = int(engine.api.history(image)[0]["Size"])
        if not dry_run:
            engine.api.remove_image(image, noprune=True)
        return size
    return None


def _wanted(home: Home, engine: Engine) -> Iterator[str]:
    """Ids and names: of each verdict that can still be applied, each target and each open run."""
    undecided = col(Candidate.state).in_(["waiting", "undone"])
    yield from home.all(select(Scoring.image).join(Candidate).where(undecided).distinct())
    runs = home.all(select(CycleRow).where(col(CycleRow.status).in_(["running", "paused"])))
    for target in home.all(select(Registration)):
        configs = [home.blobs.get(cycle.config) for cycle in runs if cycle.target == target.name]
        with suppress(CorpusError):  # its folder is gone
            own = target.config.encode() if target.config else read_config(Path(target.folder))[0]
            configs.append(own)
        for config in configs:
            state = TargetState(config, b"", Snapshot({}), packages=packages_of(target))
            recipe = recipe_of(state, home.settings)
            if base := find_image(engine, recipe.image):
                yield image_with(base, recipe.packages, recipe.tools)
