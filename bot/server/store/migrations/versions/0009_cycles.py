"""The cycles that people run from a chat."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "cycles",
        sa.Column("person", sa.BigInteger(), primary_key=True),
        sa.Column("repository", sa.BigInteger(), primary_key=True),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("content", sa.Text()),
        sa.Column("ended_at", sa.Double()),
        sa.Column("holder", sa.Text()),
        sa.Column("held_until", sa.Double()),
    )
