"""A cycle's budget of tokens, which cases an attempt passes, and workers."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("run", sa.Column("max_tokens", sa.BigInteger()))
    op.add_column("attempt", sa.Column("passing", sa.String()))
    op.add_column("attempt", sa.Column("worker", sa.String()))
