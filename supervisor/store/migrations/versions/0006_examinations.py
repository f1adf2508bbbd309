"""Tasks in words, the examiner's tests, and cycles that revise a candidate."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for name in ("task", "briefing", "start", "revises"):
        op.add_column("run", sa.Column(name, sa.String()))
    op.add_column("candidate", sa.Column("examination", sa.String()))
    texts = ("target", "task", "model", "path", "source", "trouble")
    op.create_table(
        "examination",
        sa.Column("id", sa.String(), primary_key=True),
        *(sa.Column(name, sa.String(), nullable=False) for name in texts),
        *(
            sa.Column(name, sa.JSON(), nullable=False)
            for name in ("tests", "dismissed", "revealed", "transcript")
        ),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
    )
