"""The record of what the App has sent: which comments it has answered, and what it has lately written."""

import time
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from bot.server.store.database import upsert
from bot.server.store.index import Index
from bot.server.store.tables import answers, writes


class Write(NamedTuple):
    comment: int | None  # None until GitHub has confirmed a new comment
    digest: str | None  # None once the comment is deleted
    at: float


def last_write(index: Index, subject: str) -> Write | None:
    row = index.connection.execute(writes.select().filter_by(repository=index.repository, subject=subject)).first()
    return Write(row.comment, row.digest, row.at) if row else None


def note_write(index: Index, subject: str, comment: int | None, digest: str | None) -> None:
    write = Write(comment, digest, time.time())
    upsert(index.connection, writes, {"repository": index.repository, "subject": subject, **write._asdict()})


def answered(index: Index, comments: Collection[int]) -> set[int]:
    among = sa.select(answers.c.comment).filter_by(repository=index.repository).where(answers.c.comment.in_(comments))
    return set(index.connection.scalars(among))


def mark_answered(index: Index, comment: int, outsider: str | None = None) -> None:
    row = {"repository": index.repository, "comment": comment, "answered_at": time.time(), "outsider": outsider}
    upsert(index.connection, answers, row)


def answers_to_outsiders(index: Index, since: float) -> Counter[str]:
    recent = answers.c.outsider.is_not(None), answers.c.answered_at > since
    return Counter(
        index.connection.scalars(sa.select(answers.c.outsider).filter_by(repository=index.repository).where(*recent))
    )
