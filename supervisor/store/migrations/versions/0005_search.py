"""A cycle's budget of tokens, which cases an attempt passes, and workers."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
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
