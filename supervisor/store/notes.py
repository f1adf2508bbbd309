"""What a person tells the next attempts on a target when they reject a candidate.

A note is a decision of its own. The reason of a Reject or an Apply is for the log, and no model
reads it.
"""

from itertools import takewhile

from sqlmodel import col, select

from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision

_MOST = 3


def notes_on(home: Home, target: str) -> list[Decision]:
    """The newest few, oldest first. An Apply on the target ends them, and so does Forget."""
    own = select(Candidate.target).where(Candidate.id == Decision.candidate).scalar_subquery()
    query = select(Decision).where(col(Decision.action).in_(["note", "forget", "apply"]))
    newest = home.all(query.where(own == target).order_by(col(Decision.id).desc()).limit(_MOST))
    return list(takewhile(lambda decision: decision.action == "note", newest))[::-1]


def with_notes(task: str, notes: list[str]) -> str:
    """The task as an agent reads it."""
    lines = ["The reviewer rejected an earlier change, and wrote:", *notes]
    return "\n\n".join([task, "\n".join(lines)]) if notes else task
