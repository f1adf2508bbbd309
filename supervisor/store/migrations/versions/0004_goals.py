"""Goals."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("registration", sa.Column("config", sa.String()))
    op.add_column("run", sa.Column("goal", sa.String()))
    for name, so_far in (("uncontained", sa.false()), ("announced", sa.true())):
        op.add_column(
            "candidate", sa.Column(name, sa.Boolean(), nullable=False, server_default=so_far)
        )
    op.create_table(
        "goal",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("parent", sa.String(), index=True),
        sa.Column("target", sa.String()),
        sa.Column("agent", sa.String(), nullable=False),
        sa.Column("dimensions", sa.JSON(), nullable=False),
        sa.Column("deadline", sa.Double()),
        sa.Column("budget", sa.JSON(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("cleared", sa.JSON(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("due", sa.Double()),
        sa.Column("ladder_from", sa.Integer(), nullable=False),
        sa.Column("decision", sa.Integer(), nullable=False),
        sa.Column("staged", sa.String()),
        sa.Column("staged_by", sa.String()),
        sa.Column("candidate", sa.String()),
        sa.Column("running", sa.Boolean(), nullable=False),
        sa.Column("doing", sa.String(), nullable=False),
        sa.Column("workflow", sa.String()),
        sa.Column("wishes", sa.JSON(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_table(
        "pursuit",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("goal", sa.String(), sa.ForeignKey("goal.id"), nullable=False, index=True),
        sa.Column("tokens", sa.BigInteger(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("ending", sa.String()),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("ended", sa.Double()),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_table(
        "loop",
        sa.Column("goal", sa.String(), sa.ForeignKey("goal.id"), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("pursuit", sa.String(), sa.ForeignKey("pursuit.id"), nullable=False),
        sa.Column("turn", sa.JSON(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_table(
        "observation",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("goal", sa.String(), sa.ForeignKey("goal.id"), nullable=False, index=True),
        sa.Column("dimension", sa.String(), nullable=False),
        sa.Column("source", sa.String(), nullable=False, index=True),
        sa.Column("side", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("scheduled", sa.Boolean(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.Column("layer", sa.String(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("evidence", sa.String(), nullable=False),
        sa.Column("advice", sa.String(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_table(
        "task",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("goal", sa.String(), sa.ForeignKey("goal.id"), nullable=False, index=True),
        sa.Column("pursuit", sa.String(), sa.ForeignKey("pursuit.id"), nullable=False),
        sa.Column("loop", sa.Integer(), nullable=False),
        sa.Column("rung", sa.Integer(), nullable=False),
        sa.Column("dimension", sa.String(), nullable=False),
        sa.Column("why", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("advice", sa.String(), nullable=False),
        sa.Column("scope", sa.String(), nullable=False),
        sa.Column("check", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("estimate", sa.Double(), nullable=False),
        sa.Column("agent", sa.String(), nullable=False, index=True),
        sa.Column("contained", sa.Boolean(), nullable=False),
        sa.Column("basis", sa.JSON()),
        sa.Column("start", sa.String()),
        sa.Column("before", sa.JSON(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("ethics", sa.String(), nullable=False),
        sa.Column("report", sa.String(), nullable=False),
        sa.Column("delivered", sa.String(), nullable=False),
        sa.Column("checked", sa.String(), nullable=False),
        sa.Column("review", sa.String(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=False),
        sa.Column("tokens", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("ended", sa.Double()),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_table(
        "ask",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("goal", sa.String(), sa.ForeignKey("goal.id"), nullable=False, index=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False, index=True),
        sa.Column("answer", sa.String(), nullable=False),
        sa.Column("announced", sa.Boolean(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_table(
        "note",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("goal", sa.String(), index=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
    )
    op.create_table(
        "datasource",
        sa.Column("name", sa.String(), primary_key=True),
        sa.Column("options", sa.JSON(), nullable=False),
    )
