"""The last work item that a pull request was seen on."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("pulls", sa.Column("last_item", sa.Text(), nullable=True))
