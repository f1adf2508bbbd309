"""An earlier version of a target's source, as the start of a cycle."""

from sqlmodel import col, select

from quarantine.paths import write_fault
from quarantine.snapshot import Snapshot
from supervisor.errors import FieldError
from supervisor.store.evidence import evidence_of
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Scoring
from supervisor.targets.state import TargetState

NAME_LENGTH = 10  # of a hash, as of a candidate's id
_REMEDY = "Name a candidate, or a version in the family tree on the target's page."


def start_from(home: Home, state: TargetState, name: str | None) -> Snapshot:
    """Today's source, with the editable files as they were in that version, if one is named."""
    if not name:
        return state.base
    version, rules = home.blobs.get_snapshot(_hash_of(home, state, name.strip())), state.rules
    changes = version.changes_from(state.base)
    return state.base.changed(
        {
            path: file
            for path, file in changes.items()
            if not write_fault(path, rules.editable, rules.withheld)
        }
    )


def can_start_from(candidate: Candidate) -> bool:
    """A new candidate would not say that an agent on the host had a hand in it."""
    return candidate.verdict != "rejected" and not (
        candidate.uncontained and candidate.state != "applied"
    )


def _hash_of(home: Home, state: TargetState, name: str) -> str:
    """A candidate's id names its source. The start of a hash names one that a verdict rested on."""
    target = state.target.name
    scorings = select(Scoring).join(Candidate).where(Candidate.target == target)
    is_named = col(Candidate.id) == name
    if len(name) >= NAME_LENGTH:
        is_named |= col(Scoring.base).startswith(name, autoescape=True)
    if not (scoring := home.first(scorings.where(is_named).order_by(col(Scoring.id).desc()))):
        raise FieldError("version", f"{target} has no version {name!r}.", _REMEDY)
    if scoring.candidate != name:
        return scoring.base
    candidate, snapshot = home.get(Candidate, name), evidence_of(scoring).snapshot
    if not (snapshot and can_start_from(candidate)):
        why = "is uncontained, and not applied" if snapshot else "failed the archive's checks"
        raise FieldError("version", f"The candidate {name} {why}.", "Start from another version.")
    return snapshot
