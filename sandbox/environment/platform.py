"""An image's machine and Python, so that the host can download what fits them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from sandbox.container import inside_source
from sandbox.errors import NoImage
from sandbox.process import Job
from sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class Platform:
    machine: str
    glibc: str  # its version; empty with another C library
    python: str
    site: str  # where its packages lie
    lacks: Sequence[str]  # of the modules that were asked about


def platform_of(sandbox: Sandbox, modules: Sequence[str] = ()) -> Platform:
    result = sandbox.run(Job(["python3", "-I", "-c", inside_source("python"), *modules]))
    if result.code != 0:
        raise NoImage(f"The image's Python failed: {result.tail(300)}", "Name another image.")
    return Platform(**json.loads(result.stdout))
