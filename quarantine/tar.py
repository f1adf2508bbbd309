"""Write a tar.gz that depends only on its files; read one that nobody vouches for."""

import gzip
import io
import tarfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Self

from quarantine.errors import Rejected
from quarantine.paths import MAX_PATH, is_private, path_fault
from quarantine.snapshot import File

MAX_PACKED = 20 * 1024 * 1024
MAX_EXPANDED = 50 * 1024 * 1024
MAX_ENTRIES = 2000
MAX_NAME = MAX_PATH + len("files/")
_MAX_HEADER = 64 * 1024
_MAX_GLOBAL_FIELDS = 100  # tarfile copies them into every entry
_DAMAGE = (tarfile.TarError, OSError, EOFError, zlib.error, ValueError, OverflowError, IndexError)


class _Header(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        header = super().frombuf(buf, encoding, errors)
        is_pax = header.type in (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.SOLARIS_XHDTYPE)
        if header.size < 0 or (is_pax and header.size > _MAX_HEADER):
            raise tarfile.ReadError("a header has an impossible size")
        return header


def write_tar(files: Mapping[str, File]) -> bytes:
    packed = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w", format=tarfile.PAX_FORMAT) as tar,
    ):
        for path, file in sorted(files.items()):
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode = len(file.data), 0o755 if file.executable else 0o644
            tar.addfile(entry, io.BytesIO(file.data))
    return packed.getvalue()


def read_tar(data: bytes, whole_copy_mark: str | None = None) -> dict[str, File]:
    """The regular files, in memory; nothing is ever extracted to disk. Raises Rejected.

    A whole copy of a project, known by a file of that name, drags .git, .env and the like along.
    Those are passed over; in any other archive they are kept, for the checks to name.
    """
    if len(data) > MAX_PACKED:
        raise Rejected([f"The archive is larger than {MAX_PACKED >> 20} MB."])
    try:
        plain = data
        if data.startswith(b"\x1f\x8b"):
            plain = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_EXPANDED + 1)
        if len(plain) > MAX_EXPANDED:
            raise Rejected([f"The archive expands to more than {MAX_EXPANDED >> 20} MB."])
        with tarfile.open(fileobj=io.BytesIO(plain), mode="r:", tarinfo=_Header) as tar:
            entries = list(_entries(tar))
            if any(entry.name.rpartition("/")[2] == whole_copy_mark for entry in entries):
                entries = [e for e in entries if not is_private(e.name) or ".." in e.name]
            files = _regular_files(tar, entries)
            # tarfile takes a bad header for the end, which would hide what follows it.
            end = plain[tar.offset :]
            if not end or end.strip(b"\0"):
                raise tarfile.ReadError("it does not end where its last entry does")
            return files
    except _DAMAGE as error:
        reason = f"The archive is damaged or is not a tar.gz ({error}). Pack or copy it again."
        raise Rejected([reason]) from error
    except RecursionError as error:
        raise Rejected(["The archive is damaged: its headers nest without end."]) from error


def _entries(tar: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    """A negative size would send tarfile back to an earlier header, for ever."""
    for entry in tar:
        if entry.size < 0 or tar.offset < entry.offset_data:
            raise tarfile.ReadError("a header has an impossible size")
        if len(tar.pax_headers) > _MAX_GLOBAL_FIELDS:
            raise tarfile.ReadError("it has too many global headers")
        yield entry


def _regular_files(tar: tarfile.TarFile, entries: list[tarfile.TarInfo]) -> dict[str, File]:
    files: dict[str, File] = {}
    faults = []
    if len(entries) > MAX_ENTRIES:
        raise Rejected([f"The archive has more than {MAX_ENTRIES:,} entries."])
    for entry in entries:
        path = entry.name.removeprefix("./")
        if entry.isdir() and path == ".":
            continue
        if fault := path_fault(path, MAX_NAME) or _kind_fault(entry):
            faults.append(f"{path!r} {fault}.")
        elif path in files:
            faults.append(f"{path!r} is in the archive twice.")
        elif stream := tar.extractfile(entry):
            files[path] = File(stream.read(), bool(entry.mode & 0o100))
    if faults:
        raise Rejected(faults)
    return files


def _kind_fault(entry: tarfile.TarInfo) -> str | None:
    if entry.issym() or entry.islnk():
        return "is a link"
    if entry.issparse() or not (entry.isfile() or entry.isdir()):
        return "is a device or another special file"
    return None
