"""The list of real tasks, each from two releases in a row."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from tests.benchmarks.releases import edited, release

FOLDER = Path(__file__).with_name("tasks")


@dataclass(frozen=True)
class Task:
    name: str  # of the project
    project: dict
    id: str
    old: str
    new: str
    text: str
    judge: list  # tests of the newer release, which no model sees
    fix: list  # ranges of lines from the newer release
    half_done: list
    outdated: list = field(default_factory=list)
    witness: str = ""

    def release(self, version):
        return release(self.name, version, self.project["sha256"][version])

    @property
    def fixed(self):
        def text_of(edit):
            lines = self.release(self.new).files[edit["path"]].data.splitlines(keepends=True)
            return b"".join(lines[edit["new_first"] - 1 : edit["new_last"]]).decode()

        return edited(self.release(self.old), [one | {"text": text_of(one)} for one in self.fix])

    @property
    def half_fixed(self):
        return edited(self.release(self.old), self.half_done)


def tasks():
    projects = {
        path.stem: tomllib.loads(path.read_text()) for path in sorted(FOLDER.glob("*.toml"))
    }
    return [Task(name, one, **fields) for name, one in projects.items() for fields in one["task"]]
