import gzip
import io
import json
import tarfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quarantine.archive import Rules, check, pack, unpack
from quarantine.diff import diff
from quarantine.errors import Conflict, Rejected
from quarantine.intake import from_tar
from quarantine.snapshot import File, Snapshot, sha256
from quarantine.tar import MAX_ENTRIES, MAX_EXPANDED, MAX_PACKED, read_tar, write_tar

BASE = Snapshot({"a.py": File(b"a\n"), "lib/b.py": File(b"b\n"), "README": File(b"r\n")})
RULES = Rules("t", ["*.py", "lib/**"], ["lib/cases.jsonl"])
CHANGES = {"a.py": File(b"A\n", True), "lib/b.py": None, "lib/new/c.py": File(b"")}
FORMAT_1 = "8ab632cc4733f4df93f768461a1f88103bfce800f665961b4e3b46031ed09108"


def tar_of(*entries):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, kind in entries:
            entry = tarfile.TarInfo(name)
            entry.type = kind
            tar.addfile(entry)
    return buffer.getvalue()


def test_an_archive_depends_only_on_its_change():
    data = pack("t", BASE, CHANGES)
    assert data == pack("t", BASE, dict(reversed(CHANGES.items())))
    assert data[4:8] == bytes(4)  # gzip's time stamp
    assert sha256(gzip.decompress(data)) == FORMAT_1


def test_what_is_packed_is_what_is_unpacked():
    archive = unpack(pack("t", BASE, CHANGES))
    check(archive, RULES, BASE)
    assert archive.onto(BASE) == BASE.changed(CHANGES)
    assert archive.manifest.base == BASE.hash


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([("/etc/passwd", tarfile.REGTYPE)], "absolute"),
        ([("C:/x", tarfile.REGTYPE)], "absolute"),
        ([("files/../../x", tarfile.REGTYPE)], "leads out"),
        ([("a//b", tarfile.REGTYPE)], "empty part"),
        ([("a\\b", tarfile.REGTYPE)], "backslash"),
        ([("a\u202eb", tarfile.REGTYPE)], "invisible"),
        ([("a", tarfile.SYMTYPE)], "link"),
        ([("a", tarfile.LNKTYPE)], "link"),
        ([("a", tarfile.CHRTYPE)], "device"),
        ([("a", tarfile.BLKTYPE)], "device"),
        ([("a", tarfile.FIFOTYPE)], "special"),
        ([("a", tarfile.REGTYPE), ("./a", tarfile.REGTYPE)], "twice"),
        ([(f"f{n}", tarfile.REGTYPE) for n in range(MAX_ENTRIES + 1)], "entries"),
    ],
)
def test_bad_entries_are_rejected(entries, reason):
    with pytest.raises(Rejected, match=reason):
        read_tar(tar_of(*entries))


def test_sizes_are_limited_before_and_after_expanding():
    with pytest.raises(Rejected, match="larger than"):
        read_tar(bytes(MAX_PACKED + 1))
    with pytest.raises(Rejected, match="expands"):
        read_tar(write_tar({"zeros": File(bytes(MAX_EXPANDED + 1))}))


@pytest.mark.parametrize(
    ("paths", "reason"),
    [
        (["README"], "not editable"),
        (["sub/x.py"], "not editable"),
        (["lib/cases.jsonl"], "not editable"),
        (["lib/CASES.jsonl"], "not editable"),
        (["lib/.git/hooks/pre-commit"], "not editable"),
        (["lib/.env"], "not editable"),
        (["A.py"], "letter case"),
        (["lib/x", "lib/X"], "letter case"),
        (["lib/d/x", "lib/D/y"], "letter case"),
        (["lib/\u00e9", "lib/e\u0301"], "accent"),
        (["lib/b.py/x"], "file and a folder"),
    ],
)
def test_the_targets_rules_are_checked(paths, reason):
    with pytest.raises(Rejected, match=reason):
        check(unpack(pack("t", BASE, dict.fromkeys(paths, File(b"x")))), RULES, BASE)


def test_an_archive_for_another_target_is_rejected():
    with pytest.raises(Rejected, match="for the target 'other'"):
        check(unpack(pack("other", BASE, CHANGES)), RULES, BASE)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"deletions": ["../x"]}, "leads out"),
        ({"deletions": ["README"]}, "not editable"),
        ({"deletions": ["a.py"]}, "both written and deleted"),
        ({"files": {}}, "does not match the manifest"),
        ({"format": 2}, "upgrade Coldframe"),
        ({"base": 1}, "damaged"),
    ],
)
def test_the_manifest_is_not_trusted(edit, reason):
    entries = read_tar(pack("t", BASE, CHANGES))
    manifest = json.loads(entries["manifest.json"].data) | edit
    forged = write_tar(entries | {"manifest.json": File(json.dumps(manifest).encode())})
    with pytest.raises(Rejected, match=reason):
        check(unpack(forged), RULES, BASE)


def test_every_truncation_is_rejected():
    data = pack("t", BASE, CHANGES)
    for length in range(len(data)):
        with pytest.raises(Rejected, match="damaged"):
            unpack(data[:length])


@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_corrupted_archive_never_yields_other_content(flips):
    plain = bytearray(gzip.decompress(pack("t", BASE, CHANGES)))
    for position, byte in flips:
        plain[position] = byte
    with suppress(Rejected):
        written = [file.data for file in unpack(gzip.compress(plain)).changes.values() if file]
        assert written == [b"A\n", b""]


def test_an_archive_does_not_fit_a_base_whose_files_moved():
    moved = BASE.changed({"a.py": File(b"mine"), "lib/new/c.py": File(b"mine")})
    with pytest.raises(Conflict) as raised:
        unpack(pack("t", BASE, CHANGES)).onto(moved)
    assert raised.value.paths == ("a.py", "lib/new/c.py")


def test_the_diff_shows_lines_endings_and_modes():
    after = BASE.changed({"a.py": File(b"a\r\nb", True), "lib/b.py": None, "x": File(b"\0")})
    changed, deleted, binary = diff(BASE, after)
    lines = [(line.kind, line.text, line.ending) for line in changed.hunks[0]]
    assert lines == [
        ("removed", "a\n", ""),
        ("added", "a\r\n", "CRLF"),
        ("added", "b", "no line ending"),
    ]
    assert changed.notes == ["now executable"]
    assert (deleted.notes, deleted.count("removed")) == (["deleted"], 1)
    assert binary.notes == ["new file", "binary content, not shown"]


@pytest.mark.parametrize(
    ("given", "written"),
    [("fix/a.py", "a.py"), ("fix/new.py", "new.py"), ("lib/a.py", "lib/a.py"), ("a.py", "a.py")],
)
def test_a_plain_tar_is_unwrapped_only_from_a_meaningless_folder(given, written, tmp_path):
    archive = unpack(from_tar(write_tar({given: File(b"new")}), tmp_path, BASE, RULES))
    assert list(archive.changes) == [written]
