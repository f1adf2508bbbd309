"""Put together two versions that pass different cases. It costs containers, and no tokens."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher

from quarantine.errors import QuarantineError
from quarantine.merge import carry_over
from quarantine.snapshot import File, Snapshot

_LARGEST_FILE = 200_000  # comparing lines is quadratic


def blends(base: Snapshot, host: Snapshot, donor: Snapshot) -> Iterator[Snapshot]:
    """New versions of `host`: with all that `donor` did to `base`, then with one part of it."""
    seen = {base.hash, host.hash, donor.hash}
    for blend in _mixtures(base, host, donor):
        if blend.hash not in seen:
            seen.add(blend.hash)
            yield blend


def _mixtures(base: Snapshot, host: Snapshot, donor: Snapshot) -> Iterator[Snapshot]:
    changes = donor.changes_from(base)
    versions = [one.files[p] for one in (base, host, donor) for p in changes if p in one.files]
    if any(len(file.data) > _LARGEST_FILE for file in versions):
        return
    with suppress(QuarantineError):
        yield host.changed(carry_over(changes, base, host))
    for path, theirs in changes.items():
        if theirs and (ours := host.files.get(path)):
            for data in _grafts(ours.data, theirs.data):
                if not path.endswith(".py") or _parses(data):
                    yield host.changed({path: File(data, ours.executable)})


def _grafts(host: bytes, donor: bytes) -> Iterator[bytes]:
    """Wherever they differ: the donor's lines in place of the host's, then only its first."""
    ours, theirs = host.splitlines(keepends=True), donor.splitlines(keepends=True)
    for tag, start, end, first, last in SequenceMatcher(None, ours, theirs).get_opcodes():
        if tag != "equal":
            yield b"".join([*ours[:start], *theirs[first:last], *ours[end:]])
        if tag == "replace" and last - first > 1:
            yield b"".join([*ours[:start], theirs[first], *ours[start:]])


def _parses(code: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
