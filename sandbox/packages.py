"""What a target's image holds beyond the base image, and the name that follows from that."""

import hashlib
import json
from collections.abc import Callable, Sequence

from pydantic import BaseModel

from sandbox.image import find_image
from sandbox.process import Files
from sandbox.sandbox import Sandbox

COMPILED = r"\.(c|cc|cpp|cxx|h|hh|hpp|pyx|pxd|pxi|rs)$"
"""The sources of Python's extensions."""

LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
"""Python's lock files. The first that a project has is used."""

_REPOSITORY = "localhost/coldframe-target"
_ALWAYS_NAMED = {"requirements", "constraints", "project", "edition"}


class Project(BaseModel, frozen=True):
    """What an installed copy would tell `importlib.metadata`. Its code comes with each job."""

    name: str
    version: str = "0"
    entry_points: dict[str, dict[str, str]] = {}


class Packages(BaseModel, frozen=True):
    """As they were when a person last had them read, so no later edit changes the image."""

    requirements: tuple[str, ...] = ()  # beside those that the manifests list
    constraints: tuple[str, ...] = ()
    project: Project | None = None
    edition: int = 0  # raised to take newer releases of the same requirements

    manifests: dict[str, str] = {}  # the text of each file that declares or locks dependencies
    folders: tuple[str, ...] = ()  # of the Python projects to install; "" is the top one
    files: tuple[str, ...] = ()  # of requirements
    groups: tuple[str, ...] | None = ()  # and extras; None takes those that the tests need
    version: str = ""  # from git
    links: dict[str, str] = {}  # the committed symbolic links, which no snapshot holds
    python: str = ""  # a version specifier
    toolchain: tuple[str, ...] = ()  # packages of conda-forge

    @property
    def is_empty(self) -> bool:
        parts = self.requirements, self.project, self.manifests, self.python, self.toolchain
        return not (any(parts) or self.links)

    @property
    def summary(self) -> str:
        python = [f"Python {self.python}"] if self.python else []
        return ", ".join([*self.manifests, *python, *self.toolchain, *self.requirements])


def image_named(*recipe: object) -> str:
    digest = hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()
    return f"{_REPOSITORY}:{digest[:20]}"


def image_with(base: str, packages: Packages, tools: Sequence[str]) -> str:
    """The name that `add_packages` gives to its image. A field that is not used has no part."""
    fields = packages.model_dump(exclude_defaults=True) | packages.model_dump(include=_ALWAYS_NAMED)
    return image_named(base, fields, sorted(tools))


def add_packages(
    sandbox: Sandbox,
    packages: Packages,
    tools: Sequence[str],
    say: Callable[[str], None],
    source: Files | None = None,
    making: Callable[[str], None] = lambda _: None,
) -> str:
    """The id of an image that is `sandbox`'s with the packages. Raises NoImage.

    `tools` are installed too, unless the image has them and nothing else is needed. `source` is
    today's, never a candidate's. `making` is told the name of each image before it is made.
    """
    name = image_with(sandbox.image, packages, tools)
    if image := find_image(sandbox.engine, name):
        return image
    from sandbox.environment.build import build_image  # which imports this module

    return build_image(name, sandbox, packages, tools, source or {}, say, making)
