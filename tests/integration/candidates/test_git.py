"""Ignore rules, patches and commits, against real git."""

import os
import shutil

import pytest

from quarantine.patch import patch
from quarantine.snapshot import File, take_snapshot
from supervisor.candidates import decide
from supervisor.candidates.status import decisions_on
from supervisor.candidates.submit import score_again
from supervisor.errors import SupervisorError
from supervisor.progress import Silent
from supervisor.store.evidence import newest_scoring
from tests.support.project import RIGHT, WRONG, append, contents, git, make_checkout, write_files

IGNORING = {
    ".gitignore": "*.log\n!keep.log\n/build/\ndata\n",
    "sub/.gitignore": "!a.log\nlocal.py\n",
    **dict.fromkeys(
        ["a.log", "keep.log", "build/x", "build/keep.log", "local.py", "sub/data/x"], "x"
    ),
    **dict.fromkeys(["sub/a.log", "sub/local.py", "sub/build/x"], "x"),
}


def test_gitignore_is_respected_with_and_without_git(tmp_path):
    folder = write_files(tmp_path / "p", IGNORING)
    without = list(take_snapshot(folder).files)
    assert (
        without
        == git(make_checkout(folder), "ls-files").split()
        == list(take_snapshot(folder).files)
    )
    git(folder, "add", "-f", "a.log")
    assert set(take_snapshot(folder, include=["build/**"]).files) - set(without) == {
        "a.log",
        "build/x",
        "build/keep.log",
    }
    assert list(take_snapshot(folder / "sub").files) == [".gitignore", "a.log", "build/x"]
    for ignored in ("build", "sub/data"):  # a target in an ignored folder still has its files
        assert "x" in take_snapshot(folder / ignored).files


@pytest.mark.parametrize("kind", ["submodule", "untracked", "in no checkout", "without its .git"])
def test_a_nested_repository_keeps_out_what_it_ignores(tmp_path, kind):
    folder = write_files(tmp_path / "p", {"a.txt": "x"})
    if kind == "untracked":
        make_checkout(folder)
    inner = write_files(folder / "vendor/lib", {".gitignore": "local.*\nbuild/\n", "a.txt": "x"})
    deep = write_files(inner / "deep", {".gitignore": "token\n", "token": "x"})
    write_files(inner, {"local.txt": "x", "build/x": "x"})
    make_checkout(deep)
    make_checkout(inner)
    write_files(deep, {".git/info/exclude": "mine\n", "mine": "x"})
    if kind in ("submodule", "without its .git"):
        make_checkout(folder)
    if kind == "without its .git":
        shutil.rmtree(inner / ".git")
    kept = [".gitignore", "a.txt", "deep/.gitignore"]
    assert list(take_snapshot(folder).files) == ["a.txt", *(f"vendor/lib/{path}" for path in kept)]
    assert list(take_snapshot(inner).files) == kept


def test_git_applies_a_patch_of_every_kind_of_change(tmp_path):
    files = {
        "crlf": "a\r\nb\r\n",
        "no end": "a",
        "gone": "x\n",
        "mode": "x\n",
        "bin": "\0a",
        "cr": "a\rb\n",
        "empty": "",
    }
    root = make_checkout(
        write_files(tmp_path / "p", {f"sub/{p}": text for p, text in files.items()})
    )
    base = take_snapshot(root / "sub")
    changes = {
        "crlf": File(b"a\r\nc\r\n"),
        "no end": File(b"a\nb"),
        "gone": None,
        "empty": None,
        "mode": File(b"x\n", True),
        "bin": File(bytes(range(256))),
        "cr": File(b"a\rc\n"),
        'new/é "x".sh': File(b"\xff\n", True),
        "new/empty": File(b""),
    }
    git(root, "apply", stdin=patch(base, changes, "sub/"))
    assert take_snapshot(root / "sub") == base.changed(changes)


@pytest.mark.timeout(60)
@pytest.mark.parametrize(("lines", "is_text"), [(40_000, True), (400_000, False)])
def test_a_patch_that_would_take_too_long_is_coarse_and_still_right(tmp_path, lines, is_text):
    old = "".join(f"{n}\n" for n in range(lines))
    root = make_checkout(write_files(tmp_path / "p", {"f": old}))
    new = old.replace("\n", "\nx\n").encode()
    text = patch(take_snapshot(root), {"f": File(new)})
    git(root, "apply", stdin=text)
    assert ((root / "f").read_bytes() == new, b"\n@@ -1," in text) == (True, is_text)


def apply(home, candidate):
    scoring = newest_scoring(home, candidate.id).id
    decide.apply(home, candidate.id, sha256=candidate.sha256, scoring_id=scoring, commit=True)


def test_apply_commits_only_its_files_and_runs_no_hook_and_undo_reverts(
    home, propose, project, tmp_path
):
    root = make_checkout(
        write_files(tmp_path, {"staged": "1", "edited": "1", ".gitignore": "home"})
    )
    write_files(root, {"staged": "2", "untracked": "2"})
    git(root, "add", "staged")
    write_files(root, {"edited": "2"})
    before, mark = git(root, "status", "--short"), tmp_path / "home/ran"
    hooks = [
        "pre-commit",
        "post-commit",
        "commit-msg",
        "reference-transaction",
        "post-index-change",
    ]
    candidate = propose(RIGHT, {"lib/new.py": "x = 1\n"})
    for hook in hooks:
        write_files(root, {f".git/hooks/{hook}": f"#!/bin/sh\ntouch {mark}\n"})
        (root / ".git/hooks" / hook).chmod(0o755)
    write_files(root, {".git/info/attributes": "staged filter=own\nedited filter=own\n"})
    git(root, "config", "filter.own.clean", f"touch {mark}; cat")
    git(root, "config", "core.fsmonitor", f"touch {mark}; false")
    plain = "-c", "core.fsmonitor=", "-c", "filter.own.clean=", "-c", "core.hooksPath=/dev/null"

    apply(home, candidate)
    shown = git(root, *plain, "show", "--name-only", "--format=%B")
    assert shown.split()[-2:] == ["project/lib/new.py", "project/shout.py"]
    assert "hidden: 4 -> 12 of 12" in shown
    assert candidate.sha256 in shown
    assert git(root, *plain, "status", "--short") == before

    decide.undo(home, candidate.id)
    assert git(root, *plain, "log", "--format=%s").startswith('Revert "Fix 16 failing cases in')
    assert git(root, *plain, "diff", "HEAD~2", "HEAD") == ""
    assert git(root, *plain, "status", "--short") == before
    assert [d.action for d in decisions_on(home, candidate.id)] == [
        "apply",
        "commit",
        "undo",
        "revert",
    ]
    assert not mark.exists()


def test_uncommitted_work_in_the_same_file_is_never_committed(home, propose, project):
    append(make_checkout(project) / "shout.py", "# mine\n")
    with pytest.raises(
        SupervisorError, match=r"Nothing was applied.*uncommitted changes in shout\.py"
    ):
        apply(home, propose(RIGHT + "# mine\n"))
    assert (project / "shout.py").read_text() == WRONG + "# mine\n"


def test_a_snapshot_leaves_out_answers_history_secrets_and_links(project):
    answers = (project / "cases.jsonl").read_text()
    left_out = {
        **dict.fromkeys(
            [".env", "sub/.env.local", ".git/config", "tls.pem", "env/pyvenv.cfg"], "x"
        ),
        "cases.jsonl.bak": "an older version",
        "copy of the cases": answers,
        "stale copy": "".join(answers.splitlines(keepends=True)[:-1]),
    }
    for path, text in left_out.items():
        (project / path).parent.mkdir(exist_ok=True)
        (project / path).write_text(text)
    (project / "link").symlink_to(project / ".env")
    (project / "folder").symlink_to(project / ".git")
    os.mkfifo(project / "pipe")
    assert list(take_snapshot(project, ["cases.jsonl", "coldframe.toml"]).files) == ["shout.py"]


def test_scoring_again_keeps_a_mode_that_the_person_set(home, propose, project):
    candidate = propose(RIGHT)
    (project / "shout.py").chmod(0o755)
    make_checkout(project)
    apply(home, score_again(home, candidate.id, Silent()))
    assert contents(project)["shout.py"] == (RIGHT.encode(), 0o100755)
