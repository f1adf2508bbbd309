"""The queue and its nights, and the kind of fault that halted a cycle."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("run", sa.Column("fault", sa.String()))
    op.create_table(
        "night",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("max_seconds", sa.Double()),
        sa.Column("max_tokens", sa.BigInteger()),
        sa.Column("stop_requested", sa.Boolean(), nullable=False),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("status", "outcome", "remedy")),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("created", "seen")),
    )
    texts = ("target", "cycle", "outcome", "remedy")
    op.create_table(
        "entry",
        sa.Column("id", sa.Integer(), primary_key=True),
        *(sa.Column(name, sa.String(), nullable=False) for name in texts),
        *(sa.Column(name, sa.String()) for name in ("require", "record")),
        *(sa.Column(name, sa.Double(), nullable=False) for name in ("seconds", "created")),
        *(sa.Column(name, sa.Double()) for name in ("dollars", "ended")),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("night", sa.String(), sa.ForeignKey("night.id"), index=True),
        sqlite_autoincrement=True,
    )
