"""The host's side of `inside/start.py`: what an image does before each command."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from sandbox.container import inside_source
from sandbox.environment.layer import HOME, Layer
from sandbox.process import Files, Job
from sandbox.sandbox import Sandbox

BUILD_FAILED = b"The build failed:"
"""A command's standard error begins so if the project's compiled parts could not be built."""


@dataclass
class Start:
    manifests: list[str]  # a job without any of them is not the project's
    links: dict[str, str]
    path: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)
    rebuild: dict[str, Any] = field(default_factory=dict)  # inputs, orders and results
    has_files: bool = False  # for /work

    def note_source(self, source: Files) -> None:
        self.hashes = {path: hashlib.sha256(data).hexdigest() for path, (data, _) in source.items()}

    def add_to(self, layer: Layer) -> None:
        """An image that needs none is spared its time."""
        if self.path or self.env or self.links or self.has_files:
            texts = {f"{name}.py": inside_source(name) for name in ("start", "build")}
            texts["start.json"] = json.dumps(asdict(self))
            layer.add_files(HOME, {name: (text.encode(), False) for name, text in texts.items()})


def built_again(sandbox: Sandbox, paths: list[str]) -> list[str]:
    """Those whose change makes this image compile the project again."""
    result = sandbox.run(Job(["cat", f"{HOME}/start.json"]))
    inputs = json.loads(result.stdout)["rebuild"].get("inputs") if result.code == 0 else None
    return [path for path in paths if inputs and re.search(inputs, path)]
