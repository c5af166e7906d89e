"""Signing in from a chat: the registered clients, their requests, the sign-ins and their tokens."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "clients",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("registration", sa.JSON(), nullable=False),
        sa.Column("used", sa.Boolean(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "sign_in_requests",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("request", sa.JSON(), nullable=False),
        sa.Column("browser", sa.Text()),
        sa.Column("expires_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "sign_ins",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("person", sa.BigInteger(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("resource", sa.Text(), nullable=False),
        sa.Column("request", sa.JSON(), nullable=False),
        sa.Column("github_tokens", sa.Text(), nullable=False),
        sa.Column("renewing_until", sa.Double(), nullable=False),
    )
    op.create_table(
        "tokens",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("sign_in", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
    )
