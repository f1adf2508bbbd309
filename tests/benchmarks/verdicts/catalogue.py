"""The list of changes, and the releases that they are made to, which are downloaded."""

import json
import subprocess
import sys
import tarfile
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from quarantine.snapshot import File, Snapshot, sha256

FOLDER = Path(__file__).with_name("changes")
HALVES = ("tuning", "held-out")
DOWNLOADS = Path(sys.prefix, "releases")


@dataclass(frozen=True)
class Change:
    project: str
    half: str
    id: str
    aim: str  # size or tests
    label: str  # right or wrong
    why: str
    how: str = "rewrite"
    witness: str = ""
    bug: list = field(default_factory=list)  # edits that make the base
    edits: list = field(default_factory=list)  # edits that make the candidate

    @property
    def release(self):
        return release(self.project)

    @property
    def base(self):
        return edited(self.release, self.bug)

    @property
    def candidate(self):
        return edited(self.release, self.edits)

    @property
    def suite(self):
        return ["python3", "-m", "pytest", "-q", *projects()[self.project]["options"]]


@cache
def projects():
    return tomllib.loads((FOLDER / "projects.toml").read_text())


def changes():
    return [
        Change(path.stem, half, **fields)
        for half in HALVES
        for path in sorted((FOLDER / half).glob("*.toml"))
        for fields in tomllib.loads(path.read_text())["change"]
    ]


@cache
def release(name):
    project = projects()[name]
    pattern = f"{name.replace('-', '?')}-{project['version']}.tar.gz"
    if not any(DOWNLOADS.glob(pattern)):
        options = ["-q", "--no-deps", "--no-binary", name, "-d", DOWNLOADS]
        wanted = f"{name}=={project['version']}"
        subprocess.run([sys.executable, "-m", "pip", "download", *options, wanted], check=True)
    [path] = DOWNLOADS.glob(pattern)
    if sha256(path.read_bytes()) != project["sha256"]:
        sys.exit(f"{path} is not the release that the changes were written for. Remove it.")
    with tarfile.open(path) as tar:
        members = [member for member in tar if member.isfile()]
        return Snapshot(
            {m.name.partition("/")[2]: File(tar.extractfile(m).read()) for m in members}
        )


def edited(snapshot, edits):
    for edit in sorted(edits, key=lambda edit: -edit["first"]):
        lines = snapshot.files[edit["path"]].data.splitlines(keepends=True)
        lines[edit["first"] - 1 : edit["last"]] = [edit["text"].encode()]
        snapshot = snapshot.changed({edit["path"]: File(b"".join(lines))})
    return snapshot


def config_of(change):
    project = projects()[change.project]
    score = {"kind": "tests", "options": project["options"]}
    if change.aim == "size":
        score = {"kind": "metric", "metric": "size", "guard": subprocess.list2cmdline(change.suite)}
    tables = {
        "": {
            "name": change.id[:64],
            "task": "Improve it.",
            "editable": project["editable"],
            "include": ["**/_version.py"],
        },
        "[score]": score,
        "[sandbox]": {"dependencies": [], "packages": project["packages"]},
    }
    lines = (
        [title, *(f"{key} = {json.dumps(value)}" for key, value in table.items())]
        for title, table in tables.items()
    )
    return "".join(f"{line}\n" for table in lines for line in table)
