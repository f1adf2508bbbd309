"""A folder of unpacked wheels, made ready for an image's Python."""

import re
from importlib.metadata import distributions
from itertools import accumulate, groupby
from pathlib import Path

from packaging.utils import canonicalize_name

from sandbox.environment.host import read_files
from sandbox.limits import MIB
from sandbox.packages import Project
from sandbox.process import Files, Job
from sandbox.sandbox import Sandbox

_SCRIPT = """#!/usr/bin/env python3
import sys
from importlib.metadata import EntryPoint
sys.exit(EntryPoint("", {!r}, "").load()())
"""


def files_in(site: Path) -> dict[str, tuple[bytes, bool]]:
    """Its programs lie in bin/. They are written anew, since uv's name the host's Python."""
    files = read_files(site)
    files.pop(".lock", None)
    for path in (path for path in files if path.startswith("bin/")):
        files[path] = re.sub(rb"\A#!.*python.*", b"#!/usr/bin/env python3", files[path][0]), True
    for distribution in distributions(path=[str(site)]):
        for point in distribution.entry_points.select(group="console_scripts"):
            if "/" not in point.name:
                files[f"bin/{point.name}"] = _SCRIPT.format(point.value).encode(), True
    return files


def stand_in_for(project: Project, site: Path, folder: str = "") -> None:
    """For a project that has no build: its version and entry points, and its folder on the path."""
    name = canonicalize_name(project.name)
    for other in distributions(path=[str(site)]):  # a dependency may have brought a release of it
        if canonicalize_name(other.name) == name:
            for file in (file for file in other.files or [] if ".." not in file.parts):
                (site / file).unlink(missing_ok=True)
    (facts := site / f"{name.replace('-', '_')}-0.dist-info").mkdir(exist_ok=True)
    head = f"Metadata-Version: 2.1\nName: {project.name}\nVersion: {project.version}\n"
    (facts / "METADATA").write_text(head)
    lines = (
        line
        for group, points in project.entry_points.items()
        for line in (f"[{group}]", *(f"{key} = {value}" for key, value in points.items()))
    )
    (facts / "entry_points.txt").write_text("\n".join(lines))
    if folder:
        (site / f"{name}.pth").write_text(f"/work/{folder}/src\n/work/{folder}\n")


def bytecode(sandbox: Sandbox, files: Files, where: str) -> Files:
    """Containers cannot keep any, so without this each one would compile what it imports."""
    argv = ["python3", "-I", "-m", "compileall", "-qq", "--invalidation-mode=unchecked-hash"]
    sources = [path for path in files if path.endswith(".py")]
    sizes, found = accumulate(len(files[path][0]) for path in sources), {}
    for _, group in groupby(zip(sources, sizes, strict=True), lambda pair: pair[1] // (50 * MIB)):
        part = {path: files[path] for path, _ in group}
        result = sandbox.run(Job([*argv, "-j0", "-d", where, "."], part, 600, read_back=True))
        for name, file in result.changes.items():
            if file and name.endswith(".pyc") and ".." not in name and name[0] != "/":
                found[name] = file
    return found
