"""Pack a change as an archive, and make the candidate that is named by its SHA-256."""

from typing import Any

from quarantine.archive import pack
from quarantine.snapshot import Snapshot
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate


def create_candidate(
    home: Home, target: str, base: Snapshot, changed: Snapshot, origin: str, **columns: Any
) -> Candidate:
    """The archive is stored. The row is not: `score_candidate` saves it, with its verdict."""
    archive = pack(target, base, changed.changes_from(base))
    return Candidate(target=target, sha256=home.blobs.put(archive), origin=origin, **columns)
