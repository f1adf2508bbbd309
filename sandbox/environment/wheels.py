"""Build a Python project in a container, with the backend that it names."""

import json
import posixpath
import re
import tomllib
from dataclasses import dataclass
from typing import Any, Literal

from sandbox.container import inside_source
from sandbox.environment.host import Failed
from sandbox.environment.site import files_in
from sandbox.environment.uv import Uv
from sandbox.process import Files, Job, Result
from sandbox.sandbox import Sandbox

BUILD_SECONDS = 1800
_LEGACY = {"requires": ["setuptools"], "build-backend": "setuptools.build_meta:__legacy__"}
_TOOLS, _OUT = ".coldframe-tools", ".coldframe-out"
_SCRIPT = f'mkdir -p {_TOOLS} && mv {_TOOLS} /tmp && exec python3 -I -S -c "$0" "$1"'
_LEAVINGS = re.compile(rf"(^|/)(build|target|\.eggs|[^/]*\.egg-info|__pycache__)/|^{_OUT}/")
_VERSION_FROM_GIT = (
    *("SETUPTOOLS_SCM_PRETEND_VERSION", "PDM_BUILD_SCM_VERSION", "PBR_VERSION"),
    *("POETRY_DYNAMIC_VERSIONING_BYPASS", "UV_DYNAMIC_VERSIONING_BYPASS"),
)


class BuildFailed(Failed):
    pass


@dataclass(frozen=True)
class Built:
    wheel: Files  # just one
    generated: Files  # what the build left among the source
    tools: Files  # the backend and its requirements
    order: dict[str, Any]  # for `inside/build.py`


def build(
    uv: Uv,
    sandbox: Sandbox,
    source: Files,
    kind: Literal["wheel", "editable"],
    folder: str = "",
    version: str = "",
) -> Built:
    """A snapshot has no history, so a backend that would ask git is told `version`."""
    manifest = source.get(posixpath.join(folder, "pyproject.toml"), (b"", False))[0]
    system = _LEGACY | tomllib.loads(manifest.decode("utf-8-sig")).get("build-system", {})
    order = {
        "kind": kind,
        "folder": folder or ".",
        "backend": system["build-backend"],
        "path": system.get("backend-path", []),
        "has": list(system["requires"]),
        "env": dict.fromkeys(_VERSION_FROM_GIT, version) if version else {},
        "tools": f"/tmp/{_TOOLS}",
        "out": _OUT,
    }
    for _ in range(2):  # the backend may ask for more
        tools = files_in(uv.install(order["has"])) if order["has"] else {}
        files = {**source, **{f"{_TOOLS}/{path}": file for path, file in tools.items()}}
        argv = ["sh", "-c", _SCRIPT, inside_source("build"), json.dumps(order)]
        result = sandbox.run(Job(argv, files, BUILD_SECONDS, read_back=True))
        made = new_files(result, source)
        if needs := made.get(f"{_OUT}/needs.json"):
            order["has"] += map(str, json.loads(needs[0]))
            continue
        wheel = {posixpath.basename(p): f for p, f in made.items() if re.match(f"{_OUT}/.*whl$", p)}
        if result.code == 0 and wheel:
            generated = {path: file for path, file in made.items() if not _LEAVINGS.search(path)}
            return Built(wheel, generated, tools, order)
        break
    raise BuildFailed(f"{result.tail(1200).strip()}\n({result.ending})")


def new_files(result: Result, source: Files) -> dict[str, tuple[bytes, bool]]:
    """A container names them, so only plain paths are taken."""
    return {
        path: file
        for path, file in result.changes.items()
        if file and path not in source and not {"", ".", ".."} & set(path.split("/"))
    }
