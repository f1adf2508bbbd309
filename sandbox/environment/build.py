"""Make a target's image in three steps: its toolchain, what is fetched, and what is built.

Each step is an image of its own, so targets share a toolchain, and a failed step keeps the others.
"""

import configparser
import os
import posixpath
import re
import tempfile
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.specifiers import SpecifierSet

from sandbox.environment.host import Failed, Host
from sandbox.environment.languages import LANGUAGES, Fetch, Language
from sandbox.environment.layer import HOME, Layer, new_layer
from sandbox.environment.platform import Platform, platform_of
from sandbox.environment.python import Installer, NeedsCompiler
from sandbox.environment.start import Start
from sandbox.environment.toolchain import C_COMPILER, PREFIX, add_toolchain, name_in, python_for
from sandbox.environment.wheels import BUILD_SECONDS, new_files
from sandbox.errors import NoImage
from sandbox.image import find_image
from sandbox.limits import MIB, Limits
from sandbox.packages import Packages, image_named
from sandbox.process import Files, Job
from sandbox.sandbox import Sandbox

_LIMITS = Limits(min(os.cpu_count() or 1, 8), 4096 * MIB, processes=1024, disk=2048 * MIB)
_CACHE = ".coldframe-cache/"


def build_image(
    name: str,
    sandbox: Sandbox,
    packages: Packages,
    tools: Sequence[str],
    source: Files,
    say: Callable[[str], None],
    making: Callable[[str], None],
) -> str:
    """Its id. Raises NoImage."""
    source = {**source, **{p: (text.encode(), False) for p, text in packages.manifests.items()}}
    for path, target in packages.links.items():  # a build gets copies
        if file := source.get(posixpath.normpath(posixpath.join(path, "..", target))):
            source[path] = file
    sandbox = replace(sandbox, limits=_LIMITS, env={})
    with tempfile.TemporaryDirectory() as folder:
        host = Host(sandbox, Path(folder).resolve(), say)
        build = _Build(host, packages, tools, source, making, platform_of(sandbox, tools))
        try:
            try:
                return build.run(name, packages.toolchain)
            except NeedsCompiler:
                return build.run(name, (*packages.toolchain, *C_COMPILER))
        except (Failed, tomllib.TOMLDecodeError, configparser.Error) as error:
            raise NoImage(
                f"The project's dependencies could not be installed:\n{error}",
                "Correct the requirement or renew the lock file, then run `coldframe init` again. "
                "In coldframe.toml, [sandbox] can name other `dependencies` or `groups`, or an "
                "`image` that has them.",
            ) from None


def with_toolchain(
    host: Host, specs: Sequence[str], platform: Platform, making: Callable[[str], None]
) -> Sandbox:
    def fill(layer: Layer) -> None:
        add_toolchain(layer, host, specs, platform)

    return _step(host.sandbox, sorted(specs), fill, making) if specs else host.sandbox


@dataclass(frozen=True)
class _Build:
    host: Host
    packages: Packages
    tools: Sequence[str]
    source: Files
    making: Callable[[str], None]
    platform: Platform  # of the base image

    def run(self, name: str, toolchain: Sequence[str]) -> str:
        packages, specs = self.packages, self._with_python(toolchain)
        languages = [one for one in LANGUAGES if one.manifest in packages.manifests]
        start = Start(
            list(packages.manifests), packages.links, path=[f"{PREFIX}/bin"] if specs else []
        )
        for language in languages:
            start.path += language.path
            start.env |= language.env
        sandbox = with_toolchain(self.host, specs, self.platform, self.making)
        if languages:
            sandbox = self._fetched(sandbox, languages, specs)
        inside = replace(sandbox, env=start.env | ({"PATH": ":".join(start.path)} if specs else {}))
        with new_layer() as layer:
            if self._has_python:
                platform = platform_of(inside, self.tools) if specs else self.platform
                has_compiler = C_COMPILER[0] in map(name_in, specs)
                installer = Installer(
                    self.host, inside, platform, packages, self.source, has_compiler
                )
                installer.add_to(layer, start, self.tools)
            if commands := [one.warm_up for one in languages if one.warm_up and not start.rebuild]:
                layer.add_files(f"{HOME}/cache", self._cache(inside, commands))
                start.note_source(self.source)
            start.add_to(layer)
            self.making(name)
            return layer.commit(sandbox, name)

    @property
    def _has_python(self) -> bool:
        own = self.packages
        return bool(
            self.tools
            or own.requirements
            or own.project
            or own.folders
            or own.files
            or own.groups != ()
        )

    def _with_python(self, toolchain: Sequence[str]) -> list[str]:
        """Another one if the project asks for that, or compiles: the image's has no headers."""
        names, wanted = set(map(name_in, toolchain)), self.packages.python
        compiles = self._has_python and C_COMPILER[0] in names
        if "python" in names or (self.platform.python in SpecifierSet(wanted) and not compiles):
            return list(dict.fromkeys(toolchain))
        return list(dict.fromkeys([python_for(wanted, self.platform), *toolchain]))

    def _fetched(self, sandbox: Sandbox, languages: list[Language], specs: list[str]) -> Sandbox:
        def fill(layer: Layer) -> None:
            for language in languages:
                language.fetch(Fetch(self.host, layer, self.platform, self.source, tuple(specs)))

        return _step(sandbox, [self.packages.manifests, self.packages.edition], fill, self.making)

    def _cache(self, sandbox: Sandbox, commands: list[str]) -> Files:
        """If today's source does not compile, it still has the dependencies."""
        self.host.say("Compiling the project and its dependencies, in a container (once)")
        script = "; ".join([*commands, f"mv /tmp/.cache {_CACHE}"])
        result = sandbox.run(Job(["sh", "-c", script], self.source, BUILD_SECONDS, read_back=True))
        made = new_files(result, self.source)
        return {re.sub(f"^{_CACHE}", "", p): f for p, f in made.items() if p.startswith(_CACHE)}


def _step(
    sandbox: Sandbox, recipe: object, fill: Callable[[Layer], None], making: Callable[[str], None]
) -> Sandbox:
    name = image_named(sandbox.image, recipe)
    if not (image := find_image(sandbox.engine, name)):
        with new_layer() as layer:
            fill(layer)
            making(name)
            image = layer.commit(sandbox, name)
    return replace(sandbox, image=image)
