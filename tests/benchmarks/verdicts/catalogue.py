"""The list of changes, and the releases that they are made to, which are downloaded."""

import shlex
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tests.benchmarks.releases import as_target, edited, release

FOLDER = Path(__file__).with_name("changes")
HALVES = ("tuning", "held-out")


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
        project = projects()[self.project]
        return release(self.project, project["version"], project["sha256"])

    @property
    def base(self):
        return edited(self.release, self.bug)

    @property
    def candidate(self):
        return edited(self.release, self.edits)

    @property
    def suite(self):
        return ["python3", "-m", "pytest", "-q", *projects()[self.project]["options"]]

    def target_in(self, folder):
        project = projects()[self.project]
        score = {"kind": "tests", "options": project["options"]}
        if self.aim == "size":
            score = {"kind": "metric", "metric": "size", "guard": shlex.join(self.suite)}
        return as_target(folder, self.base, self.id, project, score)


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
