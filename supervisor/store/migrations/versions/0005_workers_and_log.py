"""Workers and budgets of tokens, indexes for long lists, and the sealed, append-only log."""

import hashlib
import json

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_REFUSAL = "'The log is append-only.'"


def upgrade() -> None:
    _workers()
    _indexes()
    _log()


def _workers() -> None:
    op.add_column("run", sa.Column("max_tokens", sa.BigInteger()))
    op.add_column("attempt", sa.Column("passing", sa.String()))
    op.add_column("attempt", sa.Column("worker", sa.String()))
    op.create_table(
        "worker",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("expires", sa.Double(), nullable=False),
    )
    op.create_table(
        "errand",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("run", sa.String(), nullable=False, index=True),
        sa.Column("kit", sa.String(), nullable=False),
        sa.Column("assignment", sa.JSON(), nullable=False),
        sa.Column("worker", sa.String()),
        sa.Column("result", sa.String()),
        sa.Column("fault", sa.String()),
    )
    op.create_table(
        "parcel",
        sa.Column("run", sa.String(), primary_key=True),
        sa.Column("digest", sa.String(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )


def _indexes() -> None:
    for table, state in (("candidate", "state"), ("run", "status")):
        op.drop_index(f"ix_{table}_{state}")
        op.drop_index(f"ix_{table}_target")
        op.create_index(f"ix_{table}_newest", table, ["created", state])
        op.create_index(f"ix_{table}_in_state", table, [state, "created"])
        op.create_index(f"ix_{table}_on_target", table, ["target", "created", state])
        op.create_index(f"ix_{table}_on_target_in_state", table, ["target", state, "created"])
    op.create_index("ix_candidate_announced", "candidate", ["announced", "state"])
    op.create_index("ix_event_attempt", "event", ["run", "attempt"])
    unread = sa.text("kind = 'unread'")
    op.create_index(
        "ix_event_unread", "event", ["id"], sqlite_where=unread, postgresql_where=unread
    )


def _log() -> None:
    seal = op.create_table(
        "seal",
        sa.Column("decision", sa.Integer(), sa.ForeignKey("decision.id"), primary_key=True),
        *(
            sa.Column(name, sa.String(), nullable=False)
            for name in ("target", "sha256", "verdict", "headline", "digest")
        ),
    )
    connection = op.get_bind()
    op.bulk_insert(seal, _seals(connection))
    if connection.dialect.name == "sqlite":
        _append_only_on_sqlite("decision", "id = NEW.id OR journal = NEW.journal")
        _append_only_on_sqlite("seal", "decision = NEW.decision")
    else:
        _append_only_on_postgresql("decision", "seal")


def _seals(connection: sa.Connection) -> list[dict[str, object]]:
    """Written out, so that no later change to `store.log` or its tables can break this step."""
    query = sa.text(
        "SELECT decision.*, candidate.target, candidate.sha256, scoring.evidence FROM decision"
        " JOIN scoring ON scoring.id = decision.scoring"
        " JOIN candidate ON candidate.id = scoring.candidate ORDER BY decision.id"
    )
    seals, digest = [], ""
    for row in connection.execute(query.columns(evidence=sa.JSON)):
        headline = "".join(row.evidence["reasons"][:1]).replace("\0", "\u2400")
        about = {
            "target": row.target,
            "sha256": row.sha256,
            "verdict": row.evidence["verdict"],
            "headline": headline.encode(errors="replace").decode(),
        }
        did = row.id, row.candidate, row.scoring, row.action, row.reason, row.journal
        facts = digest, *did, float(row.created), *about.values()
        digest = hashlib.sha256(json.dumps(facts).encode()).hexdigest()
        seals.append({"decision": row.id, **about, "digest": digest})
    return seals


def _append_only_on_sqlite(table: str, same_row: str) -> None:
    # INSERT OR REPLACE deletes a row without firing a trigger for that.
    replaces = f"WHEN EXISTS (SELECT 1 FROM {table} WHERE {same_row})"
    for verb, condition in (("update", ""), ("delete", ""), ("insert", replaces)):
        op.execute(
            f"CREATE TRIGGER {table}_{verb} BEFORE {verb} ON {table} {condition} "
            f"BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
        )


def _append_only_on_postgresql(*tables: str) -> None:
    op.execute(
        "CREATE FUNCTION append_only() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$"
    )
    for table in tables:
        op.execute(
            f"CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "FOR EACH STATEMENT EXECUTE FUNCTION append_only()"
        )
