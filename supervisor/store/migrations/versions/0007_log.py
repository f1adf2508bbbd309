"""The log of decisions: sealed, and append-only."""

import sqlalchemy as sa
from alembic import op

from supervisor.store.log import add_seal

revision = "0007"
down_revision = "0006"

_REFUSAL = "'The log is append-only.'"


def upgrade() -> None:
    op.create_table(
        "seal",
        sa.Column("decision", sa.Integer(), sa.ForeignKey("decision.id"), primary_key=True),
        *(
            sa.Column(name, sa.String(), nullable=False)
            for name in ("target", "sha256", "verdict", "headline", "digest")
        ),
    )
    connection = op.get_bind()
    for decision in connection.execute(sa.text("SELECT * FROM decision ORDER BY id")).all():
        add_seal(connection, decision)
    if connection.dialect.name == "sqlite":
        _append_only_on_sqlite("decision", "id = NEW.id OR journal = NEW.journal")
        _append_only_on_sqlite("seal", "decision = NEW.decision")
    else:
        _append_only_on_postgresql("decision", "seal")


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
