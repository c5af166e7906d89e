"""Waiting work takes its turn by when it is due, so that a retry goes to the back."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    unfinished = sa.text("done_at IS NULL")
    columns = ["installation", "queued", "priority", "due_at", "seq"]
    op.drop_index("inbox_by_turn", "inbox")
    op.create_index("inbox_by_turn", "inbox", columns, sqlite_where=unfinished, postgresql_where=unfinished)
