"""A change as a patch that `git apply` takes."""

import base64
import hashlib
import io
import string
import zlib
from collections.abc import Iterator

from quarantine.matching import Allowance, Matcher
from quarantine.snapshot import Changes, File, Snapshot

_LENGTHS = string.ascii_uppercase + string.ascii_lowercase  # 1 to 52 bytes on a binary line


def patch(base: Snapshot, changes: Changes, prefix: str = "") -> bytes:
    """`prefix` leads from the checkout's root to the target, where git expects paths to start."""
    allowance = Allowance()
    return b"".join(
        line
        for path in sorted(changes)
        for line in _file(prefix + path, base.files.get(path), changes[path], allowance)
    )


def _file(
    path: str, before: File | None, after: File | None, allowance: Allowance
) -> Iterator[bytes]:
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
    if b"\0" in old or b"\0" in new or not allowance.take_lines(old, new):
        yield from (b"GIT binary patch\n", *_literal(new), *_literal(old))
        return
    if old == new:  # an empty file comes or goes
        return
    yield (f"--- {a}\t\n" if before else "--- /dev/null\n").encode()
    yield (f"+++ {b}\t\n" if after else "+++ /dev/null\n").encode()
    # Only LF ends a line for git.
    for line in _hunks(io.BytesIO(old).readlines(), io.BytesIO(new).readlines(), allowance):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _hunks(old: list[bytes], new: list[bytes], allowance: Allowance) -> Iterator[bytes]:
    """As `difflib.unified_diff` writes them, which cannot be given a matcher."""
    for group in Matcher(old, new, allowance).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{_span(old_start, old_end)} +{_span(new_start, new_end)} @@\n".encode()
        for tag, i1, i2, j1, j2 in group:
            if tag == "equal":
                yield from (b" " + line for line in old[i1:i2])
            else:
                yield from (b"-" + line for line in old[i1:i2])
                yield from (b"+" + line for line in new[j1:j2])


def _span(start: int, end: int) -> str:
    """Lines count from 1, and an empty span names the line before it."""
    if end == start:
        return f"{start},0"
    return f"{start + 1}" if end == start + 1 else f"{start + 1},{end - start}"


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
