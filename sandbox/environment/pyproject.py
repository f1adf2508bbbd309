"""A copy of a Python project's manifests that uv can read without building anything.

uv builds an editable project even under `--no-build`, unless all its metadata is written out.
So the copy has no source, nothing in it is editable, and what a build computes is filled in.
"""

import io
import os
import posixpath
import re
import shutil
import sysconfig
import tomllib
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from email import message_from_bytes
from pathlib import Path
from typing import Any

import tomlkit
from packaging.version import VERSION_PATTERN, Version

from sandbox.environment.host import Failed, Host
from sandbox.environment.shapes import Lock, Pyproject, read_toml
from sandbox.environment.uv import Uv
from sandbox.packages import LOCKS, Project
from sandbox.process import Files

_SETTINGS = (
    *("sources", "workspace", "index", "index-url", "extra-index-url", "index-strategy"),
    *("constraint-dependencies", "override-dependencies", "exclude-dependencies"),
    *("dev-dependencies", "prerelease", "resolution", "conflicts"),
)
_VERSION = re.compile(VERSION_PATTERN, re.VERBOSE | re.IGNORECASE)  # an old lock may have others
_MIGRATE = (
    *("--package-manager=poetry", "--skip-lock", "--skip-uv-checks", "--ignore-errors"),
    *("--keep-current-build-backend", "--dependency-groups-strategy=keep-existing"),
)


@dataclass
class Member:
    """One Python project in the source: the top one, or a part of a workspace."""

    folder: str
    data: dict[str, Any]  # its pyproject.toml, in the standard's tables
    has_build: bool

    @classmethod
    def read(cls, folder: str, manifests: Mapping[str, str], host: Host) -> "Member":
        """Raises Failed."""
        text = manifests.get(path := posixpath.join(folder, "pyproject.toml"), "")
        data = read_toml(text, path, Pyproject)
        tool = data.get("tool", {})
        is_app = False in (
            tool.get("uv", {}).get("package"),
            tool.get("poetry", {}).get("package-mode"),
            tool.get("pdm", {}).get("distribution"),
        )
        has_build = "build-system" in data or posixpath.join(folder, "setup.py") in manifests
        return cls(
            folder, _from_poetry(text, host) if "poetry" in tool else data, has_build and not is_app
        )

    @property
    def project(self) -> dict[str, Any]:
        return dict(self.data.get("project", {}))

    @property
    def name(self) -> str:
        return str(self.project.get("name") or re.sub(r"\W+", "-", f"project-{self.folder}-0"))

    @property
    def extras(self) -> list[str]:
        return list(self.project.get("optional-dependencies", {}))

    @property
    def groups(self) -> dict[str, Any]:
        tool = self.data.get("tool", {})
        older: dict[str, Any] = {"dev": []} if "dev-dependencies" in tool.get("uv", {}) else {}
        older |= tool.get("pdm", {}).get("dev-dependencies", {})
        return older | dict(self.data.get("dependency-groups", {}))

    @property
    def stand_in(self) -> Project:
        project = self.project
        points = {"console_scripts": project.get("scripts", {})} | project.get("entry-points", {})
        return Project(name=self.name, version=project.get("version", "0"), entry_points=points)

    def take_metadata(self, wheel: Files, copy: Path) -> None:
        with zipfile.ZipFile(io.BytesIO(next(iter(wheel.values()))[0])) as archive:
            path = next(name for name in archive.namelist() if name.endswith("-info/METADATA"))
            facts = message_from_bytes(archive.read(path))
        project = self.project
        is_computed = not project or any("dependencies" in k for k in project.get("dynamic", []))
        project |= {"name": facts["Name"], "version": facts["Version"]}
        if is_computed:
            lines = facts.get_all("Requires-Dist", [])
            project["dependencies"] = [x.replace("file:///work", copy.as_uri()) for x in lines]
            project["optional-dependencies"] = {x: [] for x in facts.get_all("Provides-Extra", [])}
        self.data["project"] = project

    def write_to(self, copy: Path) -> None:
        kept = {k: v for k, v in self.project.items() if k.endswith(("dependencies", "version"))}
        settings = self.data.get("tool", {}).get("uv", {})
        data = {
            "project": {"name": self.name, "version": "0"} | kept,
            "dependency-groups": self.groups,
            "tool": {"uv": {key: settings[key] for key in _SETTINGS if key in settings}},
        }
        (copy / self.folder).mkdir(parents=True, exist_ok=True)
        text = re.sub(r"\beditable = true", "editable = false", tomlkit.dumps(data))
        (copy / self.folder / "pyproject.toml").write_text(text)


def write_lists(copy: Path, source: Files) -> None:
    """The lock files, and all that a file of requirements may refer to."""
    for path, (data, _) in source.items():
        if path in LOCKS or path.endswith((".txt", ".in", ".pip", ".whl")):
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            (copy / path).write_bytes(data if path.endswith(".whl") else not_editable(data))


def not_editable(requirements: bytes) -> bytes:
    lines = requirements.replace(b"\\\r\n", b"").replace(b"\\\n", b"")
    return re.sub(rb"(?m)^(\xef\xbb\xbf)?\s*(-e|--editable)[=\s]*", b"", lines)


def locked(uv: Uv, copy: Path) -> list[str]:
    """The versions in the project's lock file, as constraints."""
    lock = next((copy / name for name in LOCKS if (copy / name).exists()), None)
    if lock and lock.name == "uv.lock":
        every = "--all-packages", "--all-extras", "--all-groups"
        try:
            export = "export", "--frozen", "--no-hashes", "--no-emit-local", *every
            return uv.run(*export, cwd=copy).splitlines()
        except Failed:  # its groups exclude each other, or it is another uv's
            pass
    return list(_pins(read_toml(lock.read_text("utf-8-sig"), lock.name, Lock))) if lock else []


def _pins(lock: dict[str, Any]) -> Iterator[str]:
    """A lock may have several versions, for several Pythons. uv then picks one within them."""
    versions = defaultdict(list)
    for one in lock.get("package") or lock.get("packages", []):
        source = one.get("source", {})
        is_local = source.get("type") == "directory" or {"editable", "virtual", "directory"} & {
            *source,
            *one,
        }
        if _VERSION.fullmatch(one.get("version", "")) and not is_local:
            versions[one["name"]].append(one["version"])
    for name, (first, *others) in versions.items():
        low, *_, high = sorted([first, first, *others], key=Version)
        yield f"{name}>={low},<={high}" if others else f"{name}=={first}"


def _from_poetry(text: str, host: Host) -> dict[str, Any]:
    """The standard has no way to say `^1 || ^2`, so there the lock file decides alone."""
    path = host.new_folder() / "pyproject.toml"
    path.write_text(re.sub(r'"[\d\s.*^~<>=!,]*\|[\d\s.*^~<>=!,|]*"', '"*"', text))
    scripts = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    host.run(shutil.which("migrate-to-uv", path=scripts) or "migrate-to-uv", *_MIGRATE, path.parent)
    return tomllib.loads(path.read_text())
