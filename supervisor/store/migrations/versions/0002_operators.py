"""Operators, ZenCode's page, and the built-in targets."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("registration", sa.Column("shipped", sa.String()))
    op.add_column("run", sa.Column("agent", sa.String()))
    op.add_column("run", sa.Column("via", sa.String(), nullable=False, server_default="direct"))
    op.add_column("run", sa.Column("operating", sa.JSON()))
    op.add_column("run", sa.Column("held", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("run", sa.Column("operator", sa.String()))
    op.add_column("run", sa.Column("page", sa.String()))
    op.add_column(
        "attempt", sa.Column("shipped", sa.Boolean(), nullable=False, server_default=sa.false())
    )
