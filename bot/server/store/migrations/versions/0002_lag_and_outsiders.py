"""What a webhook announced, what the App has just written, and which answers went to outsiders."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("inbox", sa.Column("change", sa.JSON(none_as_null=True), nullable=True))
    op.add_column("answers", sa.Column("outsider", sa.Text(), nullable=True))
    op.create_table(
        "writes",
        sa.Column("repository", sa.BigInteger(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("comment", sa.BigInteger(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "subject"),
    )
