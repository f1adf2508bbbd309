"""Candidates that the real pipeline scores once in a run, however many tests ask for them."""

import pickle
import tempfile
from pathlib import Path

from filelock import FileLock

from quarantine.snapshot import sha256
from supervisor.candidates.submit import submit
from supervisor.progress import Silent
from supervisor.store.evidence import newest_scoring
from supervisor.store.tables.core import Candidate, Scoring
from supervisor.targets.registry import add_target
from supervisor.targets.state import current_state
from tests.support.project import write_files


def submitted(home, project, files):
    """Through the real pipeline, in containers."""
    with tempfile.TemporaryDirectory() as change:
        return submit(home, add_target(home, project), write_files(Path(change), files), Silent())


def scored(home, project, files, shelf):
    """The same, but copied from the folder `shelf` if that change to that target lies there."""
    columns = current_state(home, add_target(home, project)).columns
    kept = shelf / sha256(repr((columns, files)).encode())
    with FileLock(kept.with_suffix(".lock")):
        if not kept.exists():
            candidate = submitted(home, project, files)
            rows = candidate, newest_scoring(home, candidate.id)
            fields = [row.model_dump(exclude={"id", "candidate", "created"}) for row in rows]
            blobs = [home.blobs.get(digest) for digest in home.blobs.digests()]
            kept.write_bytes(pickle.dumps((*fields, blobs)))
            return candidate
    of_candidate, of_scoring, blobs = pickle.loads(kept.read_bytes())
    for data in blobs:
        home.blobs.put(data)
    home.save(candidate := Candidate(**of_candidate), Scoring(candidate=candidate.id, **of_scoring))
    return candidate
