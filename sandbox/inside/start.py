"""Goes before each command in an image that has it, and sets the project up as if it were built.

    /opt/coldframe/start.json   variables, links, the source's hashes, and how to build it again
    /opt/coldframe/toolchain    programs from conda-forge
    /opt/coldframe/project      what belongs into /work: node_modules, generated and compiled files
    /opt/coldframe/cache        the compilers' caches, of today's source; they become /tmp/.cache

Files come into /work as links, which are never read back, so no change holds any of them.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from typing import Any

HOME, COPY = "/opt/coldframe", "/tmp/.build"
BUILD_FAILED = "The build failed:"
BEFORE_THE_CACHE = 900_000_000


def link(source: str, place: str) -> None:
    """Tools keep their caches in node_modules, so that is a folder of links."""
    for name in os.listdir(source):
        there, here = f"{source}/{name}", f"{place}/{name}"
        if os.path.isdir(there) and (os.path.isdir(here) or name == "node_modules"):
            os.makedirs(here, exist_ok=True)
            link(there, here)
        elif not os.path.lexists(here):
            os.symlink(there, here)


def changed_files(hashes: dict[str, str]) -> set[str]:
    """The others are dated back, so that a compiler takes its cache for them."""
    changed = set(hashes)
    for folder, _, names in os.walk("."):
        for path in filter(os.path.isfile, (f"{folder}/{name}"[2:] for name in names)):
            with open(path, "rb") as file:
                is_same = hashlib.sha256(file.read()).hexdigest() == hashes.get(path)
            if is_same:
                changed.remove(path)
                os.utime(path, (BEFORE_THE_CACHE, BEFORE_THE_CACHE))
            else:
                changed.add(path)
    return changed


def build_again(rebuild: dict[str, Any]) -> str | None:
    """In a copy, so that only its results come back. Returns what went wrong."""
    shutil.copytree("/work", COPY, symlinks=True)
    log = ""
    for order in rebuild["orders"]:
        argv = ["python3", "-I", "-S", f"{HOME}/build.py", json.dumps(order)]
        done = subprocess.run(
            argv,
            cwd=COPY,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        log += done.stdout.decode(errors="replace")
        if done.returncode:
            return log
    # Many projects carry on without an extension that does not compile.
    if not all(os.path.exists(f"{COPY}/{path}") for path in rebuild["results"]):
        return log
    for path in rebuild["results"]:
        if os.path.isdir(os.path.dirname(path) or ".") and not os.path.lexists(path):
            os.symlink(f"{COPY}/{path}", path)
    return None


def set_up(settings: dict[str, Any]) -> str | None:
    rebuild, failure = settings["rebuild"], None
    changed = changed_files(settings["hashes"]) if settings["hashes"] else set()
    if rebuild and any(re.search(rebuild["inputs"], path) for path in changed):
        failure = build_again(rebuild)
    if os.path.isdir(f"{HOME}/cache"):
        shutil.copytree(f"{HOME}/cache", "/tmp/.cache")
    if os.path.isdir(f"{HOME}/project"):
        link(f"{HOME}/project", "/work")
    if failure is not None:
        for path in filter(os.path.islink, rebuild["results"]):
            os.unlink(path)
    return failure


def main() -> None:
    may_mend, *argv = sys.argv[1:]
    with open(f"{HOME}/start.json") as file:
        settings = json.load(file)
    os.environ.update({**settings["env"], **os.environ})
    os.environ["PATH"] = ":".join([*settings["path"], os.environ["PATH"]])
    for path, target in settings["links"].items():
        with contextlib.suppress(OSError):  # a file has taken its place
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
            os.symlink(target, path)
    is_the_project = any(map(os.path.exists, settings["manifests"]))
    if is_the_project and (failure := set_up(settings)) is not None:
        errors = re.findall(r"(?m)^(?:\S+ (?:fatal )?error: |error\[).*", failure)
        print(BUILD_FAILED, "\n".join(errors[:8]) or failure[-1500:], file=sys.stderr, flush=True)
        if not may_mend:
            sys.exit(126)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(argv[0], argv)
    except OSError as error:
        print(f"{argv[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(127)


if __name__ == "__main__":
    main()
