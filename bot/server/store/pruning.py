"""Deleting rows that have served their purpose. The index and the audit log stay."""

import sqlalchemy as sa

from bot.server.store.tables import (
    answers,
    clients,
    cycles,
    inbox,
    pauses,
    sign_in_requests,
    sign_ins,
    statuses,
    tokens,
    writes,
)

FINISHED_SECONDS = 3600  # a delivery that is repeated later costs one more job, and nothing else
COPY_DAYS = 30  # of a cycle that has ended. An open one is never pruned.
_DAY = 86_400


def prune(engine: sa.Engine, now: float) -> None:
    with engine.begin() as connection:
        connection.execute(inbox.delete().where(inbox.c.done_at < now - FINISHED_SECONDS))
        connection.execute(writes.delete().where(writes.c.at < now - FINISHED_SECONDS))
        connection.execute(pauses.delete().where(pauses.c.until < now))
        connection.execute(answers.delete().where(answers.c.answered_at < now - 2 * _DAY))
        connection.execute(statuses.delete().where(statuses.c.written_at < now - 30 * _DAY))
        connection.execute(cycles.delete().where(cycles.c.ended_at < now - COPY_DAYS * _DAY))
        for table in (tokens, sign_in_requests, clients):
            connection.execute(table.delete().where(table.c.expires_at < now))
        connection.execute(sign_ins.delete().where(sign_ins.c.id.not_in(sa.select(tokens.c.sign_in))))
