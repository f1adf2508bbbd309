"""How the candidates of one night bear on each other, and scoring them again after an Apply."""

from dataclasses import dataclass
from pathlib import Path

from sqlmodel import select

from corpus.verdict import Verdict
from quarantine.archive import unpack
from quarantine.errors import QuarantineError
from quarantine.merge import carry_over
from supervisor.candidates.status import decisions_on
from supervisor.candidates.submit import score_again
from supervisor.cycles.plan import candidate_of
from supervisor.progress import Progress
from supervisor.queue.entries import entries_of
from supervisor.queue.nights import newest_nights
from supervisor.store.evidence import newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Registration
from supervisor.store.tables.queue import Night, QueueEntry
from supervisor.targets.state import current_state


@dataclass(frozen=True)
class Change:
    """An entry's candidate that waits and can be applied, or that has been applied."""

    entry: QueueEntry
    candidate: Candidate
    folder: Path  # two targets can share files

    def shares_source(self, other: "Change") -> bool:
        here, there = self.folder, other.folder
        return other is not self and (here.is_relative_to(there) or there.is_relative_to(here))


def current_candidate(home: Home, entry: QueueEntry) -> Candidate | None:
    """Its cycle's, or the one that this was carried over to."""
    candidate = candidate_of(home, entry.cycle)
    while candidate and candidate.state == "carried":
        steps = [one for one in decisions_on(home, candidate.id) if one.action == "carry over"]
        candidate = home.get(Candidate, steps[-1].reason)
    return candidate


def changes_of(home: Home, night: Night) -> list[Change]:
    folders = {target.name: Path(target.folder) for target in home.all(select(Registration))}
    return [
        Change(entry, candidate, folders[entry.target])
        for entry in entries_of(home, night)
        if entry.target in folders
        and (candidate := current_candidate(home, entry))
        and candidate.state != "rejected"
        and Verdict(candidate.verdict).can_apply
    ]


def shared_files(home: Home, change: Change, other: Change) -> list[str]:
    both = _files(home, change) & _files(home, other)
    return sorted(str(path.relative_to(change.folder)) for path in both)


def waiting_beside(home: Home, candidate_id: str) -> list[Change]:
    """The candidates of its night that an Apply or Undo of it may have put out of date."""
    for night in newest_nights(home):
        changes = changes_of(home, night)
        if own := next((one for one in changes if one.candidate.id == candidate_id), None):
            return [o for o in changes if o.candidate.state == "waiting" and own.shares_source(o)]
    return []


def needs_scoring(home: Home, candidate: Candidate) -> bool:
    """Whether its target has moved on. Raises QuarantineError if it can no longer be merged."""
    state = current_state(home, home.get(Registration, candidate.target))
    if not state.differences(scoring := newest_scoring(home, candidate.id)):
        return False
    archive, then = unpack(home.blobs.get(candidate.sha256)), home.blobs.get_snapshot(scoring.base)
    if not archive.fits(state.base, then):
        carry_over(archive.changes, then, state.base)
    return True


def score_if_outdated(home: Home, change: Change, progress: Progress) -> Candidate:
    """One at a time, so that no metric is measured beside another. Returns the entry's newest."""
    with home.lock("queue-scoring"):
        while True:  # another may be applied meanwhile
            candidate = current_candidate(home, change.entry) or change.candidate
            if candidate.state != "waiting" or not needs_scoring(home, candidate):
                return candidate
            score_again(home, candidate.id, progress)


def _files(home: Home, change: Change) -> set[Path]:
    try:
        archive = unpack(home.blobs.get(change.candidate.sha256))
    except QuarantineError:  # its own page says what is damaged
        return set()
    return {change.folder / path for path in archive.changes}
