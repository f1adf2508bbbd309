"""A snapshot as a folder that an agent on the host may change, and the way back."""

import stat
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

from quarantine.errors import Conflict
from quarantine.folder import parent_of
from quarantine.paths import path_fault
from quarantine.snapshot import MAX_BYTES, MAX_FILES, File, Snapshot, walk
from supervisor.agents.host.process import GaveUp

# These can name hooks and servers, or loosen a sandbox, and an earlier agent may have written them.
_CONFIGURATION = (".claude", ".claude.json", ".mcp.json", ".codex", ".agents")
_GARBAGE = (*_CONFIGURATION, ".coverage", ".coverage.*", "htmlcov", ".cache", "*.egg-info")


def write_copy(files: Snapshot, folder: Path) -> None:
    for path, file in files.files.items():
        if not _has_name(path, _CONFIGURATION):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(file.data)
            (folder / path).chmod(0o755 if file.executable else 0o644)


def read_copy(base: Snapshot, folder: Path) -> Snapshot:
    """`base` as it now stands in `folder`. Raises GaveUp if that is too large or unreadable.

    Unlike `take_snapshot` it never asks git, which would obey a repository that the agent made.
    Files that came in are read by name, whatever rule covers them.
    """
    files = {path: file for path, file in base.files.items() if _has_name(path, _CONFIGURATION)}
    copied = [path for path in base.files if path not in files]
    room = MAX_BYTES
    try:
        for path in chain(copied, _new_paths(base, folder)):
            with suppress(FileNotFoundError, Conflict), parent_of(folder, path) as (parent, name):
                if (info := parent.info(name)) and stat.S_ISREG(info.st_mode):
                    if (room := room - info.st_size) < 0 or len(files) >= MAX_FILES:
                        limits = f"{MAX_BYTES >> 20} MB or {MAX_FILES:,} files"
                        raise GaveUp(f"It left more than {limits}, such as {path}.")
                    files[path] = File(parent.read(name), bool(info.st_mode & stat.S_IXUSR))
    except (OSError, RecursionError) as error:
        raise GaveUp(f"What it left cannot be read: {error}.") from error
    return Snapshot(files)


def _new_paths(base: Snapshot, folder: Path) -> Iterator[str]:
    def unwanted(path: str) -> bool:
        return _has_name(path, _GARBAGE) or base.ignores(path)

    for path, info in walk(folder, ignored=unwanted):
        # A sandbox that is ended mid-command leaves the empty files that it mounted over.
        is_mount_point = path.startswith(".") and not info.st_size
        if path not in base.files and not is_mount_point and not path_fault(path):
            yield path


def _has_name(path: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, each) for name in path.lower().split("/") for each in patterns)
