"""Read a branch or a patch as a change, and write a change as a new branch.

Only git's plumbing is used, so no hook or filter runs, and the working tree is left alone.
"""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from quarantine.errors import QuarantineError, Rejected
from quarantine.git.checkout import Checkout, GitError
from quarantine.snapshot import MAX_BYTES, Changes, File, Snapshot

_MODES = {"100644": False, "100755": True}
_ABSENT = "000000"


def changes_on(checkout: Checkout, branch: str) -> tuple[Changes, Snapshot]:
    """What it has changed since it left HEAD, and those files as they were then."""
    start = checkout.run("merge-base", "HEAD", "--end-of-options", branch).strip()
    changes, then = {}, {}
    for name, old, new in _differences(checkout, start, branch):
        if not name.startswith(checkout.prefix):
            raise Rejected([f"{name!r} is outside the target's folder."])
        path = name.removeprefix(checkout.prefix)
        changes[path] = new
        if old:
            then[path] = old
    return changes, Snapshot(then)


def changes_in(patch: bytes, base: Snapshot, prefix: str) -> Changes:
    """The patch may name its files from the checkout's root, with `prefix`, or from the target."""
    with tempfile.TemporaryDirectory() as scratch:
        git = Checkout(Path(scratch), "")
        git.run("init", "--quiet", "--bare", "--template=")
        prefix = prefix if os.fsencode(f" b/{prefix}") in patch else ""
        named = {p: file for p, file in base.files.items() if os.fsencode(p) in patch}
        before = _tree(git, None, {prefix + path: file for path, file in named.items()})
        try:
            git.run("read-tree", before)
            git.run("apply", "--cached", "--whitespace=nowarn", "-", stdin=patch)
        except GitError as error:
            remedy = "Make it against today's source, with `git diff`."
            raise QuarantineError(f"The patch does not fit. {error}", remedy) from error
        after = git.run("write-tree").strip()
        return {name.removeprefix(prefix): new for name, _, new in _differences(git, before, after)}


def unlike_head(checkout: Checkout, base: Snapshot, ignored: Iterable[str]) -> list[str]:
    """The files of `base` that HEAD has otherwise, or lacks without ignoring them."""
    entries = (line.partition("\t") for line in checkout.listed("ls-tree", "-r", "-z", "HEAD"))
    committed = {name: facts.split()[2] for facts, _, name in entries}
    starts = (
        *(f"{path}/" for path in ignored),
        *(f"{name}/"[len(checkout.prefix) :] for name in committed),
    )

    def is_committed(path: str, data: bytes) -> bool:
        if not (blob := committed.get(checkout.prefix + path)):
            return f"{path}/".startswith(starts)  # or it lies in a submodule
        return blob in (_name_of(one, blob) for one in (data, data.replace(b"\r\n", b"\n")))

    return [path for path, file in base.files.items() if not is_committed(path, file.data)]


def make_branch(
    checkout: Checkout, name: str, base: Snapshot, changes: Changes, message: str
) -> str:
    """One commit on top of HEAD. Raises GitError, also if the branch exists."""
    checkout.run("check-ref-format", ref := f"refs/heads/{name}")
    head, files = checkout.run("rev-parse", "HEAD").strip(), {}
    for path, file in changes.items():
        if file and (old := base.files.get(path)) and b"\r\n" in old.data:
            blob = checkout.run("rev-parse", f"{head}:{checkout.prefix}{path}").strip()
            if blob != _name_of(old.data, blob):  # git gave it those line endings on checkout
                file = file._replace(data=file.data.replace(b"\r\n", b"\n"))
        files[checkout.prefix + path] = file
    tree = _tree(checkout, head, files)
    made = checkout.run("commit-tree", "--no-gpg-sign", tree, "-p", head, stdin=message.encode())
    checkout.run("update-ref", "-m", "branch: from Coldframe", ref, made.strip(), "")
    return made.strip()


def _tree(git: Checkout, start: str | None, changes: Changes) -> str:
    nothing, lines = "0" * len(git.run("hash-object", "--stdin").strip()), []
    for name, file in changes.items():
        entry = f"0 {nothing}"
        if file:
            blob = git.run("hash-object", "-w", "--no-filters", "--stdin", stdin=file.data).strip()
            entry = f"{'100755' if file.executable else '100644'} {blob}"
        lines.append(f"{entry}\t{name}\0")
    with tempfile.TemporaryDirectory() as scratch:
        own = {"GIT_INDEX_FILE": f"{scratch}/index"}
        git.run("read-tree", start or "--empty", env=own)
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)), env=own)
        return git.run("write-tree", env=own).strip()


def _differences(
    git: Checkout, before: str, after: str
) -> Iterator[tuple[str, File | None, File | None]]:
    """Each path on which two trees differ, with its file in both. Raises Rejected."""
    fields = git.listed("diff-tree", "-r", "-z", "--no-renames", before, after)
    for facts, name in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old, new, _ = facts.removeprefix(":").split()
        yield name, _file(git, name, old_mode, old), _file(git, name, new_mode, new)


def _file(git: Checkout, name: str, mode: str, blob: str) -> File | None:
    if mode == _ABSENT:
        return None
    if mode not in _MODES:
        raise Rejected([f"{name!r} is a link, a submodule or a special file."])
    if int(git.run("cat-file", "-s", blob)) > MAX_BYTES:
        raise Rejected([f"{name!r} is larger than {MAX_BYTES >> 20} MB."])
    return File(os.fsencode(git.run("cat-file", "blob", blob)), _MODES[mode])


def _name_of(data: bytes, like: str) -> str:
    return hashlib.new(
        "sha1" if len(like) == 40 else "sha256", b"blob %d\0%s" % (len(data), data)
    ).hexdigest()
