"""Whatever the reader is given is an archive or is Rejected; and pack and unpack agree."""

import gzip
import json
import tarfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from quarantine.archive import MANIFEST, check, pack, unpack
from quarantine.errors import Conflict, QuarantineError, Rejected
from quarantine.intake import from_tar
from quarantine.paths import path_fault
from quarantine.snapshot import File, Snapshot, sha256
from quarantine.tar import MAX_EXPANDED, MAX_NAME, read_tar, write_tar
from tests.unit.quarantine.test_archive import BASE, CHANGES, RULES

patient = settings(suppress_health_check=[HealthCheck.too_slow])
WHOLE = pack("t", BASE, CHANGES)
_NAMES = st.sampled_from(
    ["a.py", "lib", "b.py", "files", MANIFEST, "coldframe.toml", "", ".", "..", "é", "x" * 255]
)
PATHS = st.lists(_NAMES | st.text(max_size=4), min_size=1, max_size=5).map("/".join)
FILES = st.builds(File, st.binary(max_size=600), st.booleans())
NUMBERS = st.integers(-1030, 1030) | st.sampled_from([2**31, 2**40, 2**63, 2**80, -(2**40)])
PAX = st.dictionaries(
    st.sampled_from(
        ["path", "linkpath", "size", "mtime", "uid", "hdrcharset", "GNU.sparse.name"]
        + [f"GNU.sparse.{key}" for key in ("map", "size", "major", "minor", "realsize", "offset")]
    ),
    NUMBERS.map(str) | PATHS | st.sampled_from(["0", "1", "0,1", "BINARY", "nan", "1e999"]),
    max_size=3,
)
JSON = st.recursive(
    st.none() | st.integers(0, 2) | PATHS | st.just(sha256(b"b\n")),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PATHS, inner, max_size=3),
    max_leaves=5,
)


def header(name, kind=tarfile.REGTYPE, size=0):
    """With a right checksum, whatever it claims."""
    entry = tarfile.TarInfo(name)
    entry.type, entry.size = kind, size
    return entry.tobuf(tarfile.GNU_FORMAT)


def padded(data):
    return data + bytes(-len(data) % 512)


@st.composite
def members(draw):
    name, data = draw(PATHS), draw(st.binary(max_size=40) | st.just(b"1\n0\n1\n"))
    kind = draw(st.sampled_from([bytes([byte]) for byte in b"000001234567LKSxgX\0?"]))
    size = draw(st.just(len(data)) | NUMBERS)
    records, scope = draw(PAX), draw(st.sampled_from([tarfile.XHDTYPE, tarfile.XGLTYPE]))
    head = bytearray(header(name, kind, size))
    for place, byte in draw(
        st.lists(st.tuples(st.integers(0, 511), st.integers(0, 255)), max_size=2)
    ):
        head[place] = byte
    head[148:156] = b"%06o\0 " % tarfile.calc_chksums(head)[0]
    return (pax(records, scope) if records else b"") + bytes(head) + padded(data)


def read(data):
    """Raises if the reader, or what is done next with its archive, fails in an unforeseen way."""
    with suppress(Rejected):
        files = read_tar(data)
        assert not any(path_fault(path, MAX_NAME) for path in files)
        assert sum(len(file.data) for file in files.values()) <= MAX_EXPANDED
    with suppress(Rejected, Conflict):
        archive = unpack(data)
        check(archive, RULES, BASE)
        assert not any(map(path_fault, archive.changes))
        assert archive.onto(BASE).hash
    with suppress(QuarantineError):
        unpack(from_tar(data, Path(__file__).parent, BASE, RULES))


@patient
@given(st.sampled_from([b"", b"\x1f\x8b\x08", WHOLE[:40], WHOLE]), st.binary(max_size=1200))
def test_any_bytes(start, rest):
    read(start + rest)


@patient
@given(st.lists(members(), max_size=4), st.sampled_from([0, 1, 512, 1024, 1024]), st.booleans())
def test_any_shape_of_tar(parts, end, zipped):
    plain = b"".join(parts) + bytes(end)
    read(gzip.compress(plain) if zipped else plain)


@patient
@given(st.dictionaries(PATHS, FILES, max_size=3))
def test_any_names(files):
    read(write_tar(files))


@patient
@given(
    st.dictionaries(st.sampled_from(list(unpack(WHOLE).manifest.model_dump())), JSON, max_size=2)
)
def test_any_manifest(edit):
    entries = read_tar(WHOLE)
    manifest = json.loads(entries[MANIFEST].data) | edit
    read(write_tar(entries | {MANIFEST: File(json.dumps(manifest).encode())}))


_GOOD = (
    PATHS | st.integers(985, 1000).map(lambda n: ("d" * 99 + "/") * 9 + "f" * (n - 900))
).filter(lambda path: not path_fault(path))


@patient
@given(
    st.dictionaries(_GOOD, FILES, max_size=3), st.dictionaries(_GOOD, st.none() | FILES, max_size=4)
)
@example({}, {"d/" * 499 + "ff": File(b"of the longest path")})
def test_what_is_packed_is_unpacked(files, changes):
    base = Snapshot(files)
    archive = unpack(data := pack("t", base, changes))
    assert (archive.changes, archive.onto(base)) == (changes, base.changed(changes))
    assert pack("t", base, archive.changes) == data


def pax(records, kind=tarfile.XHDTYPE):
    return tarfile.TarInfo._create_pax_generic_header(records, kind, "utf-8")


def sparse_and_cut_short():
    head = bytearray(header("a", tarfile.GNUTYPE_SPARSE))
    head[482] = 1  # more of its map follows
    head[148:156] = b"%06o\0 " % tarfile.calc_chksums(head)[0]
    return bytes(head)


@pytest.mark.timeout(120)
@pytest.mark.parametrize(
    "data",
    [
        pytest.param(header("a") + header("b", size=-512) + bytes(1024), id="leads back"),
        pytest.param(
            header("a") + pax({"size": "-1536"}) + header("b") + bytes(1024), id="pax leads back"
        ),
        pytest.param(pax({"comment": "1" * 70_000}) + header("a") + bytes(1024), id="long pax"),
        pytest.param(
            pax({f"k{n}": "" for n in range(101)}, tarfile.XGLTYPE) + header("a") + bytes(1024),
            id="many global fields",
        ),
        pytest.param(sparse_and_cut_short(), id="sparse and cut short"),
    ],
)
def test_headers_that_would_hang_or_crash_tarfile_are_rejected(data):
    with pytest.raises(Rejected, match="damaged"):
        read_tar(data)
