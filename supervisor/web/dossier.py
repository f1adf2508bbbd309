"""All that a candidate's page shows, and what stands between it and Apply."""

from pathlib import Path
from typing import Any

from sqlmodel import select

from quarantine.archive import unpack
from quarantine.merge import carry_over
from supervisor.errors import EXPECTED, explain
from supervisor.goals.staging import contributions
from supervisor.review.committing import Committer
from supervisor.review.standing import decisions_on, moved_since, newest_apply
from supervisor.store.basis import current_basis
from supervisor.store.events import events_of
from supervisor.store.evidence import evidence_of, newest_scoring, times_consulted
from supervisor.store.goal_tables import Task
from supervisor.store.home import Home
from supervisor.store.tables import Candidate, Registration
from supervisor.web.engine import KeptEngine
from supervisor.web.listing import Change, Reading, read
from supervisor.web.lists import neighbours


def facts_of(home: Home, engine: KeptEngine, candidate_id: str) -> dict[str, Any]:
    candidate, scoring = home.get(Candidate, candidate_id), newest_scoring(home, candidate_id)
    registration, evidence = home.get(Registration, candidate.target), evidence_of(scoring)
    reading, moved, obstacle, must_merge, committer = Reading(), [], None, False, None
    try:
        if evidence.verdict != "rejected":
            # The diff is made from the archive itself, hashed as it is read.
            archive = unpack(home.blobs.get(candidate.sha256))
            base = home.blobs.get_snapshot(scoring.base)
            reading = read(Change.of(base, archive.onto(base), evidence.copied))
            if candidate.state in ("waiting", "undone"):
                basis = current_basis(home, registration)
                if must_merge := not archive.fits(basis.base):
                    carry_over(archive.changes, base, basis.base)  # to name a conflict now
                elif not (moved := moved_since(scoring, basis, engine.settings)):
                    committer = Committer.of(Path(registration.folder), list(archive.changes))
    except EXPECTED as error:
        obstacle = explain(error)
    newest = newest_apply(home, candidate.target) if candidate.state == "applied" else None
    last_task = home.first(select(Task).where(Task.id == candidate.id))
    previous, following = neighbours(home, candidate)
    return {
        "candidate": candidate,
        "folder": registration.folder,
        "scoring": scoring,
        "evidence": evidence,
        "consulted": times_consulted(home, scoring.hidden_set) if scoring.hidden_set else 0,
        "files": reading.files,
        "hints": reading.hints,
        "more_hints": reading.more_hints + evidence.more_copied,
        "moved": moved,
        "must_merge": must_merge,
        "committer": committer if evidence.verdict.can_apply else None,
        "obstacle": obstacle,
        "applied_later": newest.candidate if newest and newest.candidate != candidate_id else None,
        "decisions": decisions_on(home, candidate_id),
        "tasks": contributions(home, last_task) if last_task else [],
        "transcript": events_of(home, candidate.run, candidate.attempt) if candidate.run else [],
        "previous": previous,
        "following": following,
    }
