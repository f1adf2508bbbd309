"""Commit some files of a checkout, and leave all other work, staged or not, as it is.

It uses git's plumbing, because `git commit`, `git add` and `git status` run hooks and filters.
"""

import os
import stat
import tempfile
from collections.abc import Sequence
from pathlib import Path

from quarantine.git.checkout import Checkout
from quarantine.snapshot import File, Snapshot

_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")

_Entries = dict[str, tuple[str, str]]
"""Mode and object name, by path from the checkout's root."""


def why_no_commit(checkout: Checkout, paths: Sequence[str]) -> str | None:
    """What would keep a change to `paths` from being committed on its own."""
    names = [checkout.prefix + path for path in paths]
    folder = Path(checkout.run("rev-parse", "--absolute-git-dir").rstrip("\n"))
    if not checkout.succeeds("rev-parse", "--verify", "HEAD"):
        return "the checkout has no commit yet"
    if any((folder / name).exists() for name in _UNDER_WAY):
        return "a merge, rebase or revert is under way"
    if (folder / "index.lock").exists():
        return "another git command holds the index"
    if not all(checkout.succeeds("var", f"GIT_{who}_IDENT") for who in ("AUTHOR", "COMMITTER")):
        return "git does not know your user.name and user.email"
    if set(checkout.listed("check-attr", "-z", "filter", "--", *names)[2::3]) - {"unspecified"}:
        return "a git filter, which could run the project's code, applies to these files"
    committed = _committed(checkout, "HEAD", names)
    staged = _staged(checkout, names)
    found = _on_disk(checkout, names, committed)
    if edited := [n for n in names if not committed.get(n) == staged.get(n) == found.get(n)]:
        return f"you have uncommitted changes in {', '.join(edited)}"
    return None


def commit(checkout: Checkout, paths: Sequence[str], message: str) -> str:
    """Commit `paths` as they now are on disk, and return the commit's name. Raises GitError."""
    names = [checkout.prefix + path for path in paths]
    head = checkout.run("rev-parse", "HEAD").strip()
    committed = _committed(checkout, head, names)
    found, gone = _on_disk(checkout, names, committed, "-w"), ("0", "0" * len(head))
    lines = os.fsencode("".join(f"{' '.join(found.get(name, gone))}\t{name}\0" for name in names))
    with tempfile.TemporaryDirectory() as scratch:
        own = {"GIT_INDEX_FILE": f"{scratch}/index"}
        checkout.run("read-tree", head, env=own)
        checkout.run("update-index", "-z", "--index-info", stdin=lines, env=own)
        tree = checkout.run("write-tree", env=own).strip()
    made = checkout.run("commit-tree", tree, "-p", head, stdin=message.encode()).strip()
    checkout.run("update-ref", "-m", f"commit: {message.splitlines()[0]}", "HEAD", made, head)
    # Writing the index makes git compare recently changed files, through their filters.
    checkout.run("update-index", "-z", "--index-info", stdin=lines, env=_no_filters(checkout))
    return made


def at_head(checkout: Checkout, paths: Sequence[str]) -> Snapshot:
    """Those of `paths` that the last commit has. Raises GitError."""
    found = _committed(checkout, "HEAD", [checkout.prefix + path for path in paths])
    return Snapshot(
        {
            name.removeprefix(checkout.prefix): File(
                os.fsencode(checkout.run("cat-file", "blob", blob)), mode == "100755"
            )
            for name, (mode, blob) in found.items()
        }
    )


def _on_disk(
    checkout: Checkout, names: Sequence[str], committed: _Entries, *flags: str
) -> _Entries:
    has_modes = checkout.run("config", "--bool", "--default=true", "core.fileMode") == "true\n"
    found = {}
    for name in names:
        if (path := checkout.root / name).is_file():
            mode = "100755" if path.stat().st_mode & stat.S_IXUSR else "100644"
            mode = mode if has_modes else committed.get(name, ("100644",))[0]
            blob = checkout.run("hash-object", "--no-filters", "--", name).strip()
            # A file that was committed with CRLF stays so, whatever core.autocrlf says now.
            is_raw = name in committed and (
                blob == committed[name][1]
                or "\r\n" in checkout.run("cat-file", "blob", committed[name][1])
            )
            options = [*flags, *(["--no-filters"] if is_raw else [])]
            found[name] = mode, checkout.run("hash-object", *options, "--", name).strip()
    return found


def _committed(checkout: Checkout, revision: str, names: Sequence[str]) -> _Entries:
    return _entries(checkout.listed("ls-tree", "-z", revision, "--", *names), object_column=2)


def _staged(checkout: Checkout, names: Sequence[str]) -> _Entries:
    return _entries(checkout.listed("ls-files", "-z", "--stage", "--", *names), object_column=1)


def _entries(lines: Sequence[str], object_column: int) -> _Entries:
    parts = (line.partition("\t") for line in lines)
    return {name: (facts.split()[0], facts.split()[object_column]) for facts, _, name in parts}


def _no_filters(checkout: Checkout) -> dict[str, str]:
    keys = checkout.listed("config", "-z", "--list", "--name-only")
    filters = [key for key in keys if key.startswith("filter.")]
    env = {"GIT_CONFIG_COUNT": str(len(filters))}
    for index, key in enumerate(filters):
        env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": ""}
    return env
