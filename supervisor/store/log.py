"""The log: every decision, sealed in a chain of hashes as it is written.

Triggers in the database refuse to change or delete a decision or a seal.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError
from sqlmodel import Field, SQLModel, col, select

from corpus.verdict import Verdict
from quarantine.journal import Journal
from quarantine.snapshot import sha256
from supervisor.errors import SupervisorError
from supervisor.store.events import storable
from supervisor.store.evidence import newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision, Scoring

STATE_AFTER = {
    "apply": "applied",
    "apply by hand": "applied",
    "undo": "undone",
    "undo by hand": "undone",
    "reject": "rejected",
    "carry over": "carried",
}
_PAST = {
    "apply": "applied",
    "apply by hand": "applied by hand",
    "undo": "undone",
    "undo by hand": "undone by hand",
    "reject": "rejected",
    "carry over": "carried over",
    "commit": "committed",
    "revert": "reverted",
    "note": "noted",
    "dismiss": "dismissed",
    "branch": "branched",
    "forget": "forgot notes",
}


class Seal(SQLModel, table=True):
    """What a decision was about at the time, and a hash of all that and of the seal before."""

    decision: int = Field(primary_key=True, foreign_key="decision.id")
    target: str
    sha256: str
    verdict: str
    headline: str
    digest: str


@dataclass(frozen=True)
class Entry:
    id: int
    created: float
    event: str  # the action in the past tense; an Apply against its verdict is "overridden"
    target: str
    candidate: str
    sha256: str
    verdict: str
    headline: str
    reason: str
    seal: str | None

    @property
    def is_choice(self) -> bool:
        """Whether a person made it in view of the verdict."""
        return self.event in ("applied", "overridden", "rejected")

    @property
    def why(self) -> str:
        if self.event in ("committed", "reverted"):
            return f"As commit {self.reason[:12]}"
        return f"To candidate {self.reason}" if self.event == "carried over" else self.reason


def entries(
    home: Home, target: str | None = None, *, before: int | None = None, most: int | None = None
) -> list[Entry]:
    """Newest first."""
    query = select(Decision, Candidate, Seal).select_from(Decision).join(Candidate).outerjoin(Seal)
    query = query.where(Candidate.target == target) if target else query
    query = query.where(col(Decision.id) < before) if before else query
    with home.transaction() as session:
        rows = session.exec(query.order_by(col(Decision.id).desc()).limit(most)).all()
    return [_entry(*row) for row in rows]


def _entry(decision: Decision, candidate: Candidate, seal: Seal | None) -> Entry:
    then, event = seal or candidate, _PAST.get(decision.action, decision.action)
    if event == "applied" and then.verdict in [one for one in Verdict if one.needs_reason]:
        event = "overridden"
    about = then.target, candidate.id, then.sha256, then.verdict, then.headline
    digest = seal.digest if seal else None
    return Entry(decision.id, decision.created, event, *about, decision.reason, digest)


def decision_of(home: Home, journal: str) -> Decision | None:
    return home.first(select(Decision).where(Decision.journal == journal))


def log_conflict(home: Home, journal: Journal, paths: list[str]) -> None:
    """Whichever process finds a conflict, the person can read of it later."""
    candidate = home.first(select(Candidate).where(Candidate.id == journal.plan.subject))
    reason = f"Your edit, made meanwhile, is in {', '.join(paths)} (journal {journal.folder.name})."
    if candidate and not home.first(select(Decision).where(Decision.reason == reason)):
        scoring = newest_scoring(home, candidate.id).id
        home.save(
            Decision(candidate=candidate.id, scoring=scoring, action="conflict", reason=reason)
        )


@contextmanager
def database_faults() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise SupervisorError(
            f"The database failed: {error.orig}.",
            "Check that it is running and has free space. `coldframe log` shows what was done.",
        ) from error


def digest_of(previous: str, decision: Decision, seal: Seal) -> str:
    """Part of the stored format: a change here would break every chain."""
    did = decision.id, decision.candidate, decision.scoring, decision.action, decision.reason
    about = seal.target, seal.sha256, seal.verdict, seal.headline
    facts = previous, *did, decision.journal, float(decision.created), *about
    return sha256(json.dumps(facts).encode())


@sa.event.listens_for(Decision, "after_insert")
def _seal(_: object, connection: sa.Connection, decision: Decision) -> None:
    query = sa.select(col(Candidate.target), col(Candidate.sha256), col(Scoring.evidence))
    target, archive, evidence = connection.execute(
        query.join(Scoring).where(col(Scoring.id) == decision.scoring)
    ).one()
    seal = Seal(
        decision=decision.id,
        target=target,
        sha256=archive,
        verdict=evidence["verdict"],
        headline=storable("".join(evidence["reasons"][:1])),
        digest="",
    )
    previous = connection.scalar(select(Seal.digest).order_by(col(Seal.decision).desc()).limit(1))
    seal.digest = digest_of(previous or "", decision, seal)
    connection.execute(sa.insert(Seal).values(seal.model_dump()))


@sa.event.listens_for(Decision, "before_insert")
def _one_at_a_time(_: object, connection: sa.Connection, __: Decision) -> None:
    if connection.dialect.name == "postgresql":  # SQLite has one writer anyway
        connection.exec_driver_sql("LOCK TABLE seal IN EXCLUSIVE MODE")
