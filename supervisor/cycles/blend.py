"""Put together two versions that pass different cases. It costs containers, and no tokens."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import islice

from quarantine.errors import QuarantineError
from quarantine.merge import carry_over
from quarantine.snapshot import File, Snapshot

# This is work on the host, on text that an agent wrote, and comparing lines is quadratic or worse.
_MOST_LINES, _MOST_BYTES = 2000, 200_000  # in the changed files of one version
_GRAFTS_A_FILE = 12


def blends(base: Snapshot, host: Snapshot, donor: Snapshot) -> Iterator[Snapshot]:
    """New versions of `host`: with all that `donor` did to `base`, then with one part of it."""
    seen = {base.hash, host.hash, donor.hash}
    for blend in _mixtures(base, host, donor):
        if blend.hash not in seen:
            seen.add(blend.hash)
            yield blend


def _mixtures(base: Snapshot, host: Snapshot, donor: Snapshot) -> Iterator[Snapshot]:
    changes = donor.changes_from(base)
    if not all(_is_small(version, changes) for version in (base, host, donor)):
        return
    with suppress(QuarantineError):
        yield host.changed(carry_over(changes, base, host))
    for path, theirs in changes.items():
        if theirs and (ours := host.files.get(path)):
            for data in islice(_grafts(ours.data, theirs.data), _GRAFTS_A_FILE):
                if not path.endswith(".py") or _parses(data):
                    yield host.changed({path: File(data, ours.executable)})


def _is_small(version: Snapshot, paths: Iterable[str]) -> bool:
    data = b"\n".join(version.files[path].data for path in paths if path in version.files)
    return len(data) <= _MOST_BYTES and len(data.splitlines()) <= _MOST_LINES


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
