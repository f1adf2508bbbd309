"""Branches and patches, in and out, with real git. Nothing of the project's runs."""

import pytest

from quarantine.errors import QuarantineError
from quarantine.git.branch import changes_in, changes_on, make_branch, unlike_head
from quarantine.git.checkout import find_checkout
from quarantine.patch import patch
from quarantine.snapshot import File, take_snapshot
from tests.support.project import contents, git, make_checkout, write_files

CHANGES = {"a.py": File(b"A = 2\n", True), "gone.py": None, "new/é.bin": File(b"\0\xff")}


@pytest.fixture
def folder(tmp_path):
    files = {
        "tool/a.py": "A = 1\n",
        "tool/gone.py": "B = 1\n",
        "other.txt": "",
        ".gitignore": "*.o\n",
    }
    return make_checkout(write_files(tmp_path / "root", files)) / "tool"


def test_a_branch_is_one_new_ref_and_reads_back_as_the_same_change(folder, tmp_path):
    root, mark = folder.parent, tmp_path / "ran"
    for hook in ("reference-transaction", "post-index-change", "pre-commit", "post-commit"):
        write_files(root, {f".git/hooks/{hook}": f"#!/bin/sh\ntouch {mark}\n"})
        (root / ".git/hooks" / hook).chmod(0o755)
    write_files(root, {".git/info/attributes": "* filter=spy\n"})
    git(root, "config", "filter.spy.clean", f"touch {mark}; cat")
    checkout, base = find_checkout(folder), take_snapshot(folder)
    before = contents(folder), (root / ".git/index").read_bytes(), git(root, "rev-parse", "HEAD")
    make_branch(checkout, "fix/a", base, CHANGES, "Fix it\n")
    assert changes_on(checkout, "fix/a") == (CHANGES, base)
    assert (
        contents(folder),
        (root / ".git/index").read_bytes(),
        git(root, "rev-parse", "HEAD"),
    ) == before
    assert not mark.exists()
    for name in ("fix/a", "no spaces", "../HEAD"):
        with pytest.raises(QuarantineError):
            make_branch(checkout, name, base, CHANGES, "Again\n")


def test_a_base_that_differs_from_the_commit_is_named(folder):
    write_files(folder, {"a.py": "A = 5\n", "gone.py": "B = 1\r\n", "new.py": "", "built.o": ""})
    checkout, base = find_checkout(folder), take_snapshot(folder, include=["built.o"])
    assert unlike_head(checkout, base, checkout.ignored()) == ["a.py", "new.py"]


@pytest.mark.parametrize("prefix", ["", "tool/"])
def test_a_patch_is_read_from_the_root_or_from_the_target(folder, prefix):
    base, changes = take_snapshot(folder), CHANGES
    assert changes_in(patch(base, changes, prefix), base, "tool/") == changes
    with pytest.raises(QuarantineError, match="does not fit"):
        changes_in(patch(base.changed({"a.py": File(b"A = 0\n")}), changes, prefix), base, "tool/")


def test_a_file_on_a_branch_that_is_too_large_is_named(folder, monkeypatch):
    checkout = find_checkout(folder)
    make_branch(checkout, "large", take_snapshot(folder), {"dump": File(b"x" * 11)}, "Add it\n")
    monkeypatch.setattr("quarantine.git.branch.MAX_BYTES", 10)
    with pytest.raises(QuarantineError, match="'tool/dump' is larger than"):
        changes_on(checkout, "large")
