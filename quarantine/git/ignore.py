"""Which paths a project's .gitignore files leave out."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from quarantine.git.checkout import GitError, find_checkout

Ignored = Callable[[str], bool]
"""Takes a path from the project's folder; a folder's path ends in a slash."""


def ignored_by(read: Callable[[str], bytes]) -> Ignored:
    """By the .gitignore files alone. `read` gives one's content by its path, or nothing."""

    @cache
    def rules(folder: str) -> GitIgnoreSpec:
        lines = read(f"{folder}.gitignore").decode("utf-8-sig", errors="replace").splitlines()
        return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))

    @cache
    def ignored(path: str) -> bool:
        names = path.rstrip("/").split("/")
        folders = ["".join(f"{name}/" for name in names[:depth]) for depth in range(len(names))]
        if folders[-1] and ignored(folders[-1]):  # nothing brings back a file of an ignored folder
            return True
        rulings = (rules(f).check_file(path.removeprefix(f)).include for f in reversed(folders))
        return next((ruling for ruling in rulings if ruling is not None), False)

    return ignored


def ignored_in(folder: Path) -> Ignored:
    """In a checkout git decides, since it also knows tracked files and rules kept elsewhere."""
    with suppress(GitError):
        if (checkout := find_checkout(folder)) and "" not in (paths := checkout.ignored()):
            return lambda path: path.rstrip("/") in paths
    return ignored_by(
        lambda path: (folder / path).read_bytes() if (folder / path).is_file() else b""
    )


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:  # git passes over such a line too
        return False
    return True
