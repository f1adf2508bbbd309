import pytest

from quarantine import snapshot as snapshots
from quarantine.blobs import Blobs
from quarantine.errors import QuarantineError
from quarantine.paths import matches
from quarantine.snapshot import File, Snapshot, take_snapshot


def test_the_hash_covers_paths_content_and_the_executable_bit():
    versions = [{"a": File(b"1")}, {"b": File(b"1")}, {"a": File(b"2")}, {"a": File(b"1", True)}]
    assert len({Snapshot(files).hash for files in versions}) == 4


def test_a_folder_that_is_too_large_is_refused(project, monkeypatch):
    monkeypatch.setattr(snapshots, "MAX_BYTES", 100)
    with pytest.raises(QuarantineError, match="holds more than"):
        take_snapshot(project)


def test_stored_content_is_hashed_as_it_is_read(tmp_path):
    blobs, snapshot = Blobs(tmp_path), Snapshot({"a": File(b"1", True)})
    name = blobs.put_snapshot(snapshot)
    assert blobs.get_snapshot(name) == snapshot
    blobs.path(snapshots.sha256(b"1")).write_bytes(b"2")
    with pytest.raises(QuarantineError, match="no longer matches"):
        blobs.get_snapshot(name)


@pytest.mark.parametrize(
    ("glob", "yes", "no"),
    [
        ("*.py", "a.py", "d/a.py"),
        ("**/*.py", "a.py", "a.pyi"),
        ("src/**/*.py", "src/a/b/c.py", "c.py"),
        ("src/**", "src/a/b", "src"),
    ],
)
def test_globs(glob, yes, no):
    assert matches(yes, [glob])
    assert not matches(no, [glob])
