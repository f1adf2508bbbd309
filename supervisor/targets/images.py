"""Which image a target runs on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from filelock import FileLock, Timeout

from sandbox.engine import Engine
from sandbox.image import find_image
from sandbox.packages import Packages, add_packages, image_with
from sandbox.process import POLL_SECONDS, Files
from sandbox.sandbox import Sandbox
from supervisor.settings import Settings
from supervisor.targets.image_claims import claim
from supervisor.targets.state import TargetState


@dataclass(frozen=True)
class Recipe:
    image: str | None  # None is the default one
    packages: Packages = Packages()
    tools: Sequence[str] = ()

    @property
    def adds_anything(self) -> bool:
        return bool(self.tools) or not self.packages.is_empty

    def build(
        self,
        sandbox: Sandbox,
        settings: Settings,
        say: Callable[[str], None],
        source: Files | None = None,
    ) -> str:
        """The id of `sandbox`'s image with the packages, claimed for this home. Raises NoImage."""
        name = image_with(sandbox.image, self.packages, self.tools)
        claim(settings, name, made=False)
        making = partial(claim, settings, made=True)
        # A second build would take the name, and so outdate the verdicts on the first.
        lock = FileLock(settings.cache / "building" / name.rpartition(":")[2])
        while True:
            with suppress(Timeout), lock.acquire(timeout=0):
                return add_packages(sandbox, self.packages, self.tools, say, source, making)
            sandbox.pause(POLL_SECONDS)

    def differs_from(self, image: str, engine: Engine) -> bool:
        """Whether it would now give another image. False if the engine has none to compare."""
        base = find_image(engine, self.image)
        if base and self.adds_anything:
            return find_image(engine, image_with(base, self.packages, self.tools)) != image
        return base not in (None, image)


def recipe_of(state: TargetState, settings: Settings) -> Recipe:
    """An image that the person names is taken to have the packages, unless they list some."""
    config = state.target.sandbox
    image = config.image or settings.image
    is_complete = image and not (config.dependencies or config.packages or config.toolchain)
    return Recipe(image, Packages() if is_complete else state.packages, state.target.score.tools)
