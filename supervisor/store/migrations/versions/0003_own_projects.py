"""A target's packages, its surveys and revealed cases, and metrics."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("registration", sa.Column("packages", sa.JSON()))
    op.add_column("registration", sa.Column("survey", sa.String()))
    op.add_column("run", sa.Column("revealed", sa.String()))
    op.add_column("run", sa.Column("gauge", sa.JSON()))
    op.add_column("run", sa.Column("base_value", sa.Double()))
    op.add_column("attempt", sa.Column("value", sa.Double()))
    op.add_column("scoring", sa.Column("revealed", sa.String()))
    op.create_table(
        "reveal",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("target", sa.String(), nullable=False, index=True),
        sa.Column("cases", sa.JSON(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
    )
