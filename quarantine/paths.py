"""Which paths may stand in a snapshot or an archive."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache

MAX_PATH = 1000
_PRIVATE = (
    # history
    *(".git", ".hg", ".svn", ".jj"),
    # secrets
    *(".env", ".env.*", "*.env", ".envrc", ".netrc", ".pypirc", ".npmrc", ".git-credentials"),
    *(".ssh", ".aws", ".gnupg", ".kube", ".docker", "*.pem", "*.key", "*.p12", "*.pfx"),
    *("id_rsa*", "id_ecdsa*", "id_ed25519*", "credentials.json", "secrets.toml", "secrets.y*ml"),
    "secrets.json",
    # made by tools
    *("__pycache__", "*.pyc", ".venv", "node_modules", ".tox", ".nox", ".*_cache", ".hypothesis"),
    *(".ds_store", "._*", "*.swp", "*~", "~$*", "#*#", ".ipynb_checkpoints", ".coldframe-*"),
    *(".coverage", ".coverage.*"),
)
# These decide what goes into the image and into the next snapshot.
_GOVERNING = (
    *("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "**/*requirements*.txt"),
    *("*requirements*.in", "requirements/*.txt", "requirements/*.in", "*constraints*.txt"),
    *("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", ".python-version"),
    *("**/.gitignore", "**/.gitattributes"),
)


def is_private(path: str) -> bool:
    """History, secrets and tools' leavings: never in a snapshot, never written by Apply."""
    return any(_is_private_name(name) for name in path.split("/"))


@cache
def _is_private_name(name: str) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in _PRIVATE)


def path_fault(path: str, longest: int = MAX_PATH) -> str | None:
    """Why `path` is not a plain relative path, or None if it is one."""
    names = path.split("/")
    if path.startswith("/") or re.match(r"[A-Za-z]:", path):
        return "is an absolute path"
    if ".." in names:
        return "leads out of the folder"
    if "" in names or "." in names:
        return "has an empty part"
    if "\\" in path or any(unicodedata.category(c) in ("Cc", "Cf", "Cs") for c in path):
        return "has a backslash or an invisible character"
    if len(path) > longest or any(len(name.encode()) > 255 for name in names):
        return "is too long"
    return None


def write_fault(path: str, editable: Sequence[str], withheld: Sequence[str] = ()) -> str | None:
    """Why a change may not touch `path`, or None if it may."""
    if fault := path_fault(path):
        return fault
    if is_private(path) or is_withheld(path, withheld) or not matches(path, editable):
        return f"is not editable (the target allows: {', '.join(editable)})"
    if matches(path.lower(), _GOVERNING):
        return "is not editable: only a person changes dependencies, and what git ignores"
    return None


def is_changelog(path: str) -> bool:
    return bool(
        re.fullmatch(r"(?i)(docs?/)?(changelog|changes|history|news)(\.(md|rst|txt))?", path)
    )


def is_withheld(path: str, withheld: Sequence[str]) -> bool:
    """Whether `path` is one of the target's own files, or a backup such as cases.jsonl.bak.

    An entry of `withheld` may also be a glob.
    """
    names, globs = _names_and_globs(tuple(withheld))
    stems = (path[: dot.start()] for dot in re.finditer(r"\.", path))
    return any(_fold(one) in names for one in (path, *stems)) or matches(path, globs)


@lru_cache(maxsize=8)  # a data set can have thousands of files
def _names_and_globs(withheld: tuple[str, ...]) -> tuple[set[str], list[str]]:
    return set(map(_fold, withheld)), [one for one in withheld if re.search(r"[*?[]", one)]


def matches(path: str, globs: Iterable[str]) -> bool:
    """`*` and `?` stay within a name; `**` spans folders."""
    return any(_match(path.split("/"), glob.split("/")) for glob in globs)


def _match(names: list[str], pattern: list[str]) -> bool:
    if not names or not pattern:
        return not names and not pattern
    if pattern[0] == "**":
        skips = range(len(names))
        return len(pattern) == 1 or any(_match(names[skip:], pattern[1:]) for skip in skips)
    return fnmatchcase(names[0], pattern[0]) and _match(names[1:], pattern[1:])


def clashes(new: Iterable[str], existing: Iterable[str]) -> list[str]:
    """How new paths fail to fit beside the others on a file system that ignores case."""
    taken: dict[str, tuple[str, bool]] = {}

    def claim(path: str) -> str | None:
        names = path.split("/")
        for depth in range(1, len(names) + 1):
            part, is_file = "/".join(names[:depth]), depth == len(names)
            other, other_is_file = taken.setdefault(_fold(part), (part, is_file))
            if other != part:
                return f"{part!r} and {other!r} differ only in letter case or accent encoding."
            if is_file != other_is_file:
                return f"{part!r} would be both a file and a folder."
        return None

    for path in existing:
        claim(path)
    return [fault for path in new if (fault := claim(path))]


def _fold(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
