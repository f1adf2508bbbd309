"""A change as a patch that `git apply` takes."""

import base64
import difflib
import hashlib
import io
import string
import zlib
from collections.abc import Iterator

from quarantine.snapshot import Changes, File, Snapshot

_LENGTHS = string.ascii_uppercase + string.ascii_lowercase  # 1 to 52 bytes on a binary line


def patch(base: Snapshot, changes: Changes, prefix: str = "") -> bytes:
    """`prefix` leads from the checkout's root to the target, where git expects paths to start."""
    parts = (_file(prefix + path, base.files.get(path), changes[path]) for path in sorted(changes))
    return b"".join(line for part in parts for line in part)


def _file(path: str, before: File | None, after: File | None) -> Iterator[bytes]:
    old, new = (file.data if file else b"" for file in (before, after))
    a, b = (_quoted(f"{side}/{path}") for side in "ab")
    yield f"diff --git {a} {b}\n".encode()
    if before and after and before.executable != after.executable:
        yield f"old mode {_mode(before)}\nnew mode {_mode(after)}\n".encode()
    elif not (before and after):
        yield f"{'new' if after else 'deleted'} file mode {_mode(after or before)}\n".encode()
    if before and after and old == new:
        return
    yield f"index {_name(before)}..{_name(after)}\n".encode()
    if b"\0" in old or b"\0" in new:
        yield from (b"GIT binary patch\n", *_literal(new), *_literal(old))
        return
    names = (f"{a}\t" if before else "/dev/null"), (f"{b}\t" if after else "/dev/null")
    sides = (io.BytesIO(data).readlines() for data in (old, new))  # only LF ends a line for git
    lines = difflib.diff_bytes(
        difflib.unified_diff, next(sides), next(sides), names[0].encode(), names[1].encode()
    )
    for line in lines:
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _literal(data: bytes) -> Iterator[bytes]:
    yield f"literal {len(data)}\n".encode()
    packed = zlib.compress(data)
    for start in range(0, len(packed), len(_LENGTHS)):
        piece = packed[start : start + len(_LENGTHS)]
        yield _LENGTHS[len(piece) - 1].encode() + base64.b85encode(piece, pad=True) + b"\n"
    yield b"\n"


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '\\"')) if '"' in name else name


def _mode(file: File | None) -> str:
    return "100755" if file and file.executable else "100644"


def _name(file: File | None) -> str:
    if file is None:
        return "0" * 40
    return hashlib.sha1(b"blob %d\0" % len(file.data) + file.data).hexdigest()
