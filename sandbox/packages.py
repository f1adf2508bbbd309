"""An image with Python packages added to another one.

No container ever has a network, so pip runs on the host and unpacks wheels for the image's
Python there. The files are then copied into a container that never starts.
"""

import hashlib
import io
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import Distribution, distributions
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from pydantic import BaseModel

from sandbox.container import inside_source
from sandbox.errors import NoImage, engine_faults
from sandbox.image import find_image
from sandbox.limits import MIB, Limits
from sandbox.process import POLL_SECONDS, Job
from sandbox.sandbox import Sandbox

_REPOSITORY = "localhost/coldframe-target"
_SCRIPT = """#!/usr/bin/env python3
import sys
from importlib.metadata import EntryPoint
sys.exit(EntryPoint("", {!r}, "").load()())
"""
# pip picks wheels for the Python that it is told of, but reads markers as for its own.
_PIP = """import json, runpy, sys
from pip._vendor.packaging import markers
wanted = json.loads(sys.argv.pop(1))
markers.default_environment = lambda: dict(wanted)
runpy.run_module("pip", run_name="__main__")
"""


class Project(BaseModel, frozen=True):
    """What an installed copy would tell `importlib.metadata`. Its code comes with each job."""

    name: str
    version: str = "0"
    entry_points: dict[str, dict[str, str]] = {}


class Packages(BaseModel, frozen=True):
    requirements: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    project: Project | None = None
    edition: int = 0  # raised to take newer releases of the same requirements


def image_with(base: str, packages: Packages, tools: Sequence[str]) -> str:
    """The name that `add_packages` gives to its image."""
    recipe = json.dumps([base, packages.model_dump(), sorted(tools)], sort_keys=True)
    return f"{_REPOSITORY}:{hashlib.sha256(recipe.encode()).hexdigest()[:20]}"


def add_packages(
    sandbox: Sandbox, packages: Packages, tools: Sequence[str], say: Callable[[str], None]
) -> str:
    """The id of an image that is `sandbox`'s with the packages. Raises NoImage.

    `tools` are installed too, unless the image has them and nothing else is needed.
    """
    name = image_with(sandbox.image, packages, tools)
    if image := find_image(sandbox.engine, name):
        return image
    result = sandbox.run(Job(["python3", "-I", "-c", inside_source("python"), *tools]))
    if result.code != 0:
        raise NoImage(f"The image's Python failed: {result.tail(300)}", "Name another image.")
    python = json.loads(result.stdout)
    wanted = [*packages.requirements, *(tools if packages.requirements else python["lacks"])]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as layer:
        site = Path(folder, "site")
        site.mkdir()
        if wanted:
            names = list(dict.fromkeys(Requirement(line).name for line in wanted))
            say(f"Adding to the image (once): {', '.join(names)}")
            _Pip(sandbox, python, Path(folder), say).install(wanted, packages.constraints, site)
        if packages.project:
            _stand_in_for(packages.project, site)
        _compile(sandbox, site, python["site"])
        with tarfile.open(fileobj=layer, mode="w") as tar:
            for entry, data in _layer(site, python["site"]):
                tar.addfile(entry, io.BytesIO(data))
        layer.seek(0)
        return _commit(sandbox, layer, name)


class _Pip:
    def __init__(
        self, sandbox: Sandbox, python: dict[str, Any], folder: Path, say: Callable[[str], None]
    ) -> None:
        self._sandbox, self._python, self._folder, self._say = sandbox, python, folder, say

    def install(self, wanted: Sequence[str], constraints: Sequence[str], site: Path) -> None:
        (self._folder / "constraints.txt").write_text("\n".join(constraints))
        (self._folder / "wheels").mkdir()
        version = self._python["markers"]["python_full_version"]
        options = [
            *("--only-binary=:all:", "--no-compile", "--no-user", "--implementation=cp"),
            *(f"--target={site}", f"--python-version={version}", "--find-links=wheels"),
            *(f"--platform={platform}" for platform in self._python["platforms"]),
            "--constraint=constraints.txt",
        ]
        built: set[str] = set()
        while complaint := self._run("install", *options, *wanted):
            missing = re.search(r"No matching distribution found for ([^\s;]+)", complaint)
            if missing and missing[1] not in built:
                # The person's own `pip install` would run this build too. No agent wrote it.
                self._say(f"There is no wheel of {missing[1]}; trying to build one")
                built.add(missing[1])
                if not self._run("wheel", "--no-deps", "--wheel-dir=wheels", missing[1]):
                    continue
            raise NoImage(
                f"pip could not get the target's packages for the image's Python {version}:\n"
                f"{complaint}",
                "Correct the requirement, then run `coldframe target rebuild`. In coldframe.toml, "
                "[sandbox] can name other `dependencies`, or an `image` that has them.",
            )

    def _run(self, *arguments: str) -> str | None:
        """pip's errors, or None if it succeeded. It starts away from the project's own code."""
        markers = json.dumps(self._python["markers"])
        quiet = "--quiet", "--no-input", "--disable-pip-version-check"
        argv = [sys.executable, "-I", "-c", _PIP, markers, *arguments, *quiet]
        with (
            tempfile.TemporaryFile() as log,
            subprocess.Popen(argv, cwd=self._folder, stdout=log, stderr=log) as pip,
        ):
            try:
                while pip.poll() is None:
                    self._sandbox.pause(POLL_SECONDS)
            finally:
                pip.kill()
            log.seek(0)
            said = re.sub(r"//[^/@\s]+@", "//", log.read().decode(errors="replace"))
        said = re.sub(r" \(from versions: .{200,}\)", "", said)
        return (said.strip()[-800:] or f"exit code {pip.returncode}") if pip.returncode else None


def _stand_in_for(project: Project, site: Path) -> None:
    name = canonicalize_name(project.name)
    for other in distributions(path=[str(site)]):  # a dependency may have brought a release of it
        if canonicalize_name(other.name) == name:
            _remove(other, site)
    folder = site / f"{name.replace('-', '_')}-0.dist-info"
    folder.mkdir(exist_ok=True)
    facts = f"Metadata-Version: 2.1\nName: {project.name}\nVersion: {project.version}\n"
    (folder / "METADATA").write_text(facts)
    lines = (
        line
        for group, points in project.entry_points.items()
        for line in (f"[{group}]", *(f"{key} = {value}" for key, value in points.items()))
    )
    (folder / "entry_points.txt").write_text("\n".join(lines))


def _remove(distribution: Distribution, site: Path) -> None:
    for file in distribution.files or []:
        if ".." not in file.parts:
            (site / file).unlink(missing_ok=True)


def _compile(sandbox: Sandbox, site: Path, where: str) -> None:
    """Containers cannot keep bytecode, so without this each one would compile what it imports."""
    argv = ["python3", "-I", "-m", "compileall", "-qq", "--invalidation-mode=unchecked-hash"]
    sources = sorted(path for path in site.rglob("*.py") if path.is_file())
    sizes = accumulate(path.stat().st_size for path in sources)
    for _, group in groupby(zip(sources, sizes, strict=True), lambda pair: pair[1] // (20 * MIB)):
        files = {str(path.relative_to(site)): (path.read_bytes(), False) for path, _ in group}
        job = Job([*argv, "-d", where, "."], files, 600, read_back=True)
        for name, file in replace(sandbox, limits=Limits()).run(job).changes.items():
            if file and name.endswith(".pyc") and ".." not in name and name[0] != "/":
                (site / name).parent.mkdir(parents=True, exist_ok=True)
                (site / name).write_bytes(file[0])


def _layer(site: Path, where: str) -> Iterator[tuple[tarfile.TarInfo, bytes]]:
    """Each file at its place in the image. Scripts are written anew: pip's name our Python."""

    def entry(path: str, data: bytes, executable: bool) -> tuple[tarfile.TarInfo, bytes]:
        info = tarfile.TarInfo(path.lstrip("/"))
        info.size, info.mode = len(data), 0o755 if executable else 0o644
        return info, data

    scripts = {
        point.name: _SCRIPT.format(point.value).encode()
        for distribution in distributions(path=[str(site)])
        for point in distribution.entry_points.select(group="console_scripts")
        if "/" not in point.name
    }
    folder = tarfile.TarInfo(where.lstrip("/"))
    folder.type, folder.mode = tarfile.DIRTYPE, 0o755
    yield folder, b""
    for path in sorted(site.rglob("*")):
        if path.is_file() and path.parent == site / "bin":
            data = re.sub(rb"\A#!.*python.*", b"#!/usr/bin/env python3", path.read_bytes())
            scripts.setdefault(path.name, data)
        elif path.is_file():
            executable = bool(path.stat().st_mode & 0o100)
            yield entry(f"{where}/{path.relative_to(site)}", path.read_bytes(), executable)
    yield from (entry(f"usr/local/bin/{name}", data, True) for name, data in scripts.items())


def _commit(sandbox: Sandbox, layer: Any, name: str) -> str:
    api = sandbox.engine.api
    with engine_faults("adding packages to the image"), sandbox.unstarted() as container:
        api.put_archive(container, "/", layer)
        repository, _, tag = name.rpartition(":")
        api.commit(container, repository=repository, tag=tag)
        return str(api.inspect_image(name)["Id"])
