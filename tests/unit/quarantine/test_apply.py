"""Promise 6, on the files themselves: Apply is all-or-nothing and can be undone."""

import errno
import os
import shutil

import pytest

from quarantine.apply import applying, undoing
from quarantine.archive import pack, unpack
from quarantine.errors import Conflict, QuarantineError
from quarantine.folder import Folder
from quarantine.journal import Journal, recover
from quarantine.snapshot import File, sha256, take_snapshot
from tests.support.faults import kill, sabotaged
from tests.support.project import contents, write_files

CHANGES = {
    "a.py": File(b"new a"),
    "gone.sh": None,
    "lib/deep/new.py": File(b"new"),
    "z": File(b"z", True),
}


class Source:
    def __init__(self, scratch):
        shutil.rmtree(scratch, ignore_errors=True)
        self.root, self.journals, self.record = (
            scratch / "src",
            scratch / "journals",
            scratch / "record",
        )
        self.root.mkdir(parents=True)
        for name, data, mode in (
            ("a.py", b"a\r\n", 0o600),
            ("gone.sh", b"g", 0o750),
            ("z", b"z", 0o640),
        ):
            (self.root / name).write_bytes(data)
            (self.root / name).chmod(mode)
        self.archive = unpack(pack("t", take_snapshot(self.root), CHANGES))

    def apply(self):
        with applying(self.archive, self.root, Journal(self.journals / "apply")):
            self.record.write_text("apply")

    def undo(self):
        with undoing(Journal(self.journals / "apply"), self.root, Journal(self.journals / "undo")):
            self.record.write_text("undo")

    def recorded(self, name):
        return self.record.exists() and self.record.read_text() == name

    def files(self):
        return {path: found for path, found in contents(self.root).items() if found[0] is not None}


@pytest.fixture
def source(tmp_path):
    return Source(tmp_path / "scratch")


def test_apply_keeps_modes_and_undo_restores_everything(source):
    before = contents(source.root)
    source.apply()
    assert source.files() == {
        "a.py": (b"new a", 0o100600),
        "lib/deep/new.py": (b"new", 0o100644),
        "z": (b"z", 0o100750),
    }
    source.undo()
    assert contents(source.root) == before


def test_a_failure_to_record_rolls_back(source):
    before = contents(source.root)
    with (
        pytest.raises(RuntimeError),
        applying(source.archive, source.root, Journal(source.journals / "j")),
    ):
        raise RuntimeError
    assert contents(source.root) == before


@pytest.mark.parametrize("path", ["a.py", "gone.sh", "lib/deep/new.py"])
@pytest.mark.parametrize("action", ["apply", "undo"])
def test_an_edit_made_meanwhile_is_never_overwritten(source, action, path):
    if action == "undo":
        source.apply()
    (source.root / path).parent.mkdir(parents=True, exist_ok=True)
    (source.root / path).write_text("mine")
    before = contents(source.root)
    with pytest.raises(Conflict, match=path):
        getattr(source, action)()
    assert contents(source.root) == before


@pytest.mark.parametrize("path", ["z", "lib/deep/new.py"])
def test_nor_is_an_edit_that_lands_in_the_middle_of_apply(source, monkeypatch, path):
    before, rename = source.files(), Folder.rename

    def edit_then_rename(folder, old, new):
        if old == "a.py" and new.endswith(".old"):
            (source.root / path).write_text("mine")
        rename(folder, old, new)

    monkeypatch.setattr(Folder, "rename", edit_then_rename)
    with pytest.raises(Conflict, match=path):
        source.apply()
    after = source.files()
    assert after.pop(path)[0] == b"mine"
    assert after == {name: found for name, found in before.items() if name != path}


def crash_before_recording(source):
    def crash():
        with applying(source.archive, source.root, Journal(source.journals / "apply")):
            os._exit(9)

    assert sabotaged(crash, -1, kill).killed


def test_an_edit_after_a_crash_stays_and_is_named(source):
    crash_before_recording(source)
    (source.root / "a.py").write_text("mine")
    assert recover(source.journals, source.recorded) == {"apply": ["a.py"]}
    assert {path: data for path, (data, _) in source.files().items()} == {
        "a.py": b"mine",
        "gone.sh": b"g",
        "z": b"z",
    }


def test_a_chmod_after_a_crash_stays(source):
    before = source.files()
    crash_before_recording(source)
    (source.root / "a.py").chmod(0o755)
    assert recover(source.journals, source.recorded) == {"apply": []}
    assert source.files() == before | {"a.py": (b"a\r\n", 0o100755)}


def test_a_chmod_in_the_middle_of_apply_stops_it(source, monkeypatch):
    before, rename = source.files(), Folder.rename

    def chmod_then_rename(folder, old, new):
        if old == "z":
            (source.root / "z").chmod(0o600)
        rename(folder, old, new)

    monkeypatch.setattr(Folder, "rename", chmod_then_rename)
    with pytest.raises(Conflict, match="z changed"):
        source.apply()
    assert source.files() == before | {"z": (b"z", 0o100600)}


@pytest.mark.parametrize("link", ["lib", "a.py"])
def test_nothing_is_written_through_a_link(source, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    if link == "a.py":
        (source.root / "a.py").rename(outside / "a.py")
    (source.root / link).symlink_to(outside / "a.py" if link == "a.py" else outside)
    before = contents(outside)
    with pytest.raises(Conflict):
        source.apply()
    assert contents(outside) == before


def test_it_works_where_there_are_no_hard_links(source, monkeypatch):
    def no_links(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", no_links)
    before = contents(source.root)
    source.apply()
    source.undo()
    assert contents(source.root) == before


def test_a_full_disk_is_explained(source, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Folder, "create", full)
    with pytest.raises(QuarantineError, match=r"No space left on device\. The change was not made"):
        source.apply()


def test_recovery_waits_for_a_folder_that_is_away(source, tmp_path):
    before = source.files()
    crash_before_recording(source)
    source.root.rename(tmp_path / "away")
    with pytest.raises(QuarantineError, match="that folder is gone"):
        recover(source.journals, source.recorded)
    (tmp_path / "away").rename(source.root)
    recover(source.journals, source.recorded)
    assert source.files() == before


def test_a_folder_moved_after_a_crash_is_named_and_its_backup_kept(source):
    source.apply()
    sabotaged(source.undo, "os.link", kill)
    (source.root / "lib").rename(source.root / "library")
    assert recover(source.journals, source.recorded) == {"undo": ["lib/deep/new.py"]}
    assert Journal(source.journals / "undo").backup.get(sha256(b"new")) == b"new"


def test_a_late_edit_to_a_file_with_the_longest_name_is_kept(tmp_path):
    path = write_files(tmp_path / "src", {"é" * 127: "old"}) / ("é" * 127)
    archive = unpack(pack("t", take_snapshot(path.parent), {path.name: File(b"new")}))
    with (
        path.open("ab", buffering=0) as editor,
        applying(archive, path.parent, Journal(tmp_path / "j")),
    ):
        editor.write(b", mine")
    assert sorted(p.read_bytes() for p in path.parent.iterdir()) == [b"new", b"old, mine"]
