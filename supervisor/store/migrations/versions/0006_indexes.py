"""Indexes for the dashboard's lists."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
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
