"""Which paths a project's .gitignore files leave out."""

import os
import posixpath
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path

from pathspec import GitIgnoreSpec

from quarantine.git.checkout import GitError, find_checkout

_LARGEST = 100 * 1024 * 1024  # git passes over a larger .gitignore too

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
    """git does not look into a submodule or a nested repository, so each is asked for itself."""
    own, submodules = _own_rules(folder)

    @cache
    def inner(path: str) -> Ignored | None:
        is_repository = path in submodules or os.path.lexists(folder / path / ".git")
        return ignored_in(folder / path) if is_repository else None

    def ignored(path: str) -> bool:
        if own(path):
            return True
        for parent in accumulate(path.rstrip("/").split("/")[:-1], posixpath.join):
            if rules := inner(parent):
                return rules(path.removeprefix(f"{parent}/"))
        return False

    return ignored


def _own_rules(folder: Path) -> tuple[Ignored, set[str]]:
    """In a checkout git decides, since it also knows tracked files and rules kept elsewhere.

    Its submodules come with them.
    """
    with suppress(GitError):
        if checkout := find_checkout(folder):
            paths, submodules = checkout.ignored(), checkout.submodules()
            if "" not in paths | submodules:
                return lambda path: path.rstrip("/") in paths, submodules
    return ignored_by(lambda path: _rules_in(folder / path)), set()


def _rules_in(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() and path.stat().st_size <= _LARGEST else b""


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:  # git passes over such a line too
        return False
    return True
