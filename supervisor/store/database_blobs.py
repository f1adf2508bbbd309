"""Blobs that travel through the database, so that workers need no shared folder."""

import json
from collections.abc import Iterable, Mapping

from sqlmodel import col, select

from quarantine.snapshot import File, Snapshot, sha256
from sandbox.errors import Stopped
from supervisor.store.home import Home
from supervisor.store.tables.workers import DatabaseBlob


class DatabaseBlobs:
    """Those of one cycle. Each is sent once, and fetched once."""

    def __init__(self, home: Home, cycle_id: str) -> None:
        self._home, self._cycle_id = home, cycle_id
        self._sent = set(home.all(select(DatabaseBlob.digest).where(DatabaseBlob.run == cycle_id)))
        self._fetched: dict[str, bytes] = {}

    def has(self, digest: str) -> bool:
        return digest in self._sent

    def put(self, *blobs: bytes) -> str:
        """All or none. Returns the hash of the first."""
        new = {digest: data for data in blobs if (digest := sha256(data)) not in self._sent}
        with self._home.transaction() as session:
            session.add_all(
                DatabaseBlob(run=self._cycle_id, digest=key, data=new[key]) for key in new
            )
        self._sent.update(new)
        return sha256(blobs[0])

    def put_snapshot(self, snapshot: Snapshot) -> None:
        self.put(snapshot.index, *(file.data for file in snapshot.files.values()))

    def get(self, digest: str) -> bytes:
        return self._fetch([digest])[digest]

    def get_snapshot(self, digest: str) -> Snapshot:
        index = json.loads(self.get(digest))
        blobs = self._fetch(blob for blob, _ in index.values())
        return Snapshot({path: File(blobs[blob], x) for path, (blob, x) in index.items()})

    def _fetch(self, digests: Iterable[str]) -> Mapping[str, bytes]:
        """Raises Stopped if they are gone: the cycle has stopped."""
        if missing := set(digests) - self._fetched.keys():
            query = select(DatabaseBlob).where(
                DatabaseBlob.run == self._cycle_id, col(DatabaseBlob.digest).in_(missing)
            )
            self._fetched |= {sha256(row.data): row.data for row in self._home.all(query)}
            if missing - self._fetched.keys():
                raise Stopped
        return self._fetched
