"""A source folder's git checkout, reached in a way that runs none of the project's programs."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from packaging.version import InvalidVersion, Version

from quarantine.errors import QuarantineError
from quarantine.paths import path_fault

# A hook may call code that an agent wrote. Newer versions of git also take hooks from their
# configuration; these two are the events that the commands used here can fire.
_NO_HOOKS = (
    *("core.hooksPath=/dev/null", "core.fsmonitor=false"),
    *("hook.reference-transaction.enabled=false", "hook.post-index-change.enabled=false"),
)
_ELSEWHERE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class GitError(QuarantineError):
    pass


@dataclass(frozen=True)
class Checkout:
    root: Path
    prefix: str  # from the root to the source folder: "" or "tools/parser/"

    def run(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] = {}) -> str:
        """What git printed. Raises GitError."""
        options = [word for setting in _NO_HOOKS for word in ("-c", setting)]
        inherited = {name: value for name, value in os.environ.items() if name not in _ELSEWHERE}
        done = subprocess.run(
            ["git", *options, "--literal-pathspecs", *arguments],
            cwd=self.root,
            env={**inherited, "GIT_OPTIONAL_LOCKS": "0", **env},
            input=stdin,
            capture_output=True,
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()[-300:]
            raise GitError(f"git {arguments[0]} failed: {said}", f"Look at {self.root} with git.")
        return os.fsdecode(done.stdout)

    def succeeds(self, *arguments: str) -> bool:
        try:
            self.run(*arguments)
        except GitError:
            return False
        return True

    def branch(self) -> str:
        """Empty if HEAD is detached."""
        return self.run("branch", "--show-current").strip()

    def listed(self, *arguments: str) -> list[str]:
        """The entries of a command that was given -z."""
        return self.run(*arguments).split("\0")[:-1]

    def ignored(self) -> set[str]:
        """Untracked paths that git ignores, from the source folder; "" if it ignores all."""
        options = "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        found = self.listed("ls-files", *options, "--", self.prefix or ".")
        inside = (path if path.startswith(self.prefix) else "" for path in found)
        return {path.removeprefix(self.prefix).rstrip("/") for path in inside}

    def submodules(self) -> set[str]:
        """Their paths from the source folder; "" if it is one itself, and has lost its .git."""
        entries = self.listed("ls-files", "-z", "--stage", "--", self.prefix.rstrip("/") or ".")
        found = (entry.partition("\t")[2] for entry in entries if entry.startswith("160000 "))
        return {f"{path}/".removeprefix(self.prefix).rstrip("/") for path in found}


def tagged_version(folder: Path) -> str:
    """The version in the newest tag that leads to today's commit, or nothing."""
    try:
        checkout = find_checkout(folder)
        tag = (
            checkout.run("describe", "--tags", "--abbrev=0", "--match=*[0-9]*") if checkout else ""
        )
        return str(Version(re.sub(r"^(.*?[-_/@])??v?(?=\d)", "", tag)))
    except (GitError, InvalidVersion):
        return ""


def committed_links(folder: Path) -> dict[str, str]:
    """Where each one leads, of those that stay within the folder."""
    if not (checkout := find_checkout(folder)):
        return {}
    entries = checkout.listed("ls-files", "-z", "--stage", "--", checkout.prefix or ".")
    paths = (one.partition("\t")[2] for one in entries if one.startswith("120000"))
    links = {path.removeprefix(checkout.prefix): checkout.root / path for path in paths}
    targets = {path: os.readlink(link) for path, link in links.items() if link.is_symlink()}
    places = {path: os.path.normpath(os.path.join(path, "..", to)) for path, to in targets.items()}
    return {path: to for path, to in targets.items() if not path_fault(places[path])}


def find_checkout(folder: Path, *, even_if_refused: bool = False) -> Checkout | None:
    """git refuses a checkout that is damaged, or that belongs to another user."""
    folder = folder.resolve()
    root = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)
    if root is None or not shutil.which("git"):
        return None
    checkout = Checkout(root, "" if root == folder else f"{folder.relative_to(root)}/")
    return (
        checkout if even_if_refused or checkout.succeeds("rev-parse", "--show-toplevel") else None
    )
