"""Indexed IDs lose their remarks, as the reader now drops them, so that old and new pull requests stay linked."""

import hashlib

import sqlalchemy as sa
from alembic import op

from bot.core.names import bare_id, id_key, without_remark

revision = "0003"
down_revision = "0002"

_pulls = sa.table(
    "pulls",
    sa.column("repository", sa.BigInteger),
    sa.column("number", sa.Integer),
    sa.column("work_item", sa.Text),
    sa.column("predecessors", sa.JSON),
    sa.column("successors", sa.JSON),
)
_mentions = sa.table("mentions", sa.column("repository", sa.BigInteger), sa.column("digest"), sa.column("number"))


def upgrade() -> None:
    connection = op.get_bind()
    for row in connection.execute(_pulls.select().where(_pulls.c.work_item.is_not(None))).all():
        work_item = bare_id(row.work_item)
        before, after = list(map(bare_id, row.predecessors)), list(map(bare_id, row.successors))
        if (work_item, before, after) == (row.work_item, row.predecessors, row.successors):
            continue
        own = {"repository": row.repository, "number": row.number}
        links = {id_key(item) for item in before + after}
        keys = {id_key(work_item), *links, *map(without_remark, links)}
        digests = [{**own, "digest": hashlib.sha256(key.encode()).hexdigest()[:32]} for key in keys]
        connection.execute(
            _pulls.update().filter_by(**own).values(work_item=work_item, predecessors=before, successors=after)
        )
        connection.execute(_mentions.delete().filter_by(**own))
        connection.execute(_mentions.insert(), digests)
