"""Whose turn it is: which of an installation's waiting nudges get a job now.

Live nudges run side by side. Background work runs one job at a time, the most urgent first. Within one priority the
order is that of `due_at`, so a retry goes to the back.
"""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from bot.server.queue.nudges import Reason
from bot.server.store.tables import inbox, pauses

# How many live jobs an installation may have in the queue at once, so that its burst cannot delay another's event.
LIVE_JOBS = 16
BACKGROUND_JOBS = 3  # the most at once, counting the slow ones and the retries, for which the next does not wait
GIVE_WAY_SECONDS = 2  # how long background work waits for live jobs, or for a slow job of its own kind
OVERDUE_SECONDS = 60  # after this, work gets turns however much else is more urgent

_LEAST_LIVE = Reason.POLICY.priority
_NO_PAUSE = 1000
_due = (
    inbox.c.installation == sa.bindparam("own"),
    inbox.c.done_at.is_(None),
    inbox.c.due_at <= sa.bindparam("now"),
)
# A pause holds back work of its priority and all that is less urgent.
_paused_from = sa.select(sa.func.coalesce(sa.func.min(pauses.c.priority), _NO_PAUSE)).where(
    pauses.c.installation == sa.bindparam("own"), pauses.c.until > sa.bindparam("now")
)
_rows = sa.select(inbox.c.seq, inbox.c.key, inbox.c.priority, inbox.c.attempts, inbox.c.due_at).where(*_due)
_IN_HAND = _rows.where(inbox.c.queued == sa.true())
_waiting = _rows.where(
    inbox.c.queued == sa.false(),
    inbox.c.priority < _paused_from.scalar_subquery(),
    inbox.c.key.not_in(_IN_HAND.with_only_columns(inbox.c.key).correlate(None)),
)
_in_turn = _waiting.order_by(inbox.c.priority, inbox.c.due_at, inbox.c.seq).limit(50)
_LIVE = _in_turn.where(inbox.c.priority <= _LEAST_LIVE)
_BACKGROUND = _in_turn.where(inbox.c.priority > _LEAST_LIVE)
_OVERDUE = _waiting.where(inbox.c.due_at < sa.bindparam("overdue")).order_by(inbox.c.due_at, inbox.c.seq).limit(1)


class Turns:
    """Each method returns the inbox rows that should get a job, one for a key, and then counts them as having one."""

    def __init__(self, connection: sa.Connection, installation: int, now: float) -> None:
        self._connection = connection
        self._installation = installation
        self._now = now
        rows = connection.execute(_IN_HAND, {"own": installation, "now": now}).all()
        self._live = {row.key for row in rows if row.priority <= _LEAST_LIVE}
        self._background = {row.key for row in rows} - self._live
        self._next_must_wait = any(
            row.key in self._background and not row.attempts and row.due_at > now - GIVE_WAY_SECONDS for row in rows
        )

    def live(self) -> list[Any]:
        chosen: list[Any] = []
        for row in self._read(_LIVE) if len(self._live) < LIVE_JOBS else ():
            if len(self._live) < LIVE_JOBS and row.key not in self._live | self._background:
                chosen.append(self._count(row))
        return chosen

    def background(self) -> list[Any]:
        chosen: list[Any] = []
        for row in self._read(_BACKGROUND) if self._has_background_room() else ():
            if not self._has_background_room() or (self._live and row.due_at > self._now - GIVE_WAY_SECONDS):
                break
            if row.key not in self._live | self._background:
                chosen.append(self._count(row))
        return chosen

    def overdue(self) -> list[Any]:
        """The row that has waited longest, if it is overdue. Live jobs have one place more for it."""
        for row in self._read(_OVERDUE, overdue=self._now - OVERDUE_SECONDS):
            live = row.priority <= _LEAST_LIVE
            if len(self._live) <= LIVE_JOBS if live else len(self._background) < BACKGROUND_JOBS:
                return [self._count(row)]
        return []

    def _has_background_room(self) -> bool:
        return not self._next_must_wait and len(self._background) < BACKGROUND_JOBS

    def _count(self, row: Any) -> Any:
        if row.priority <= _LEAST_LIVE:
            self._live.add(row.key)
        else:
            self._background.add(row.key)
            self._next_must_wait |= not row.attempts
        return row

    def _read(self, query: sa.Select[Any], **values: float) -> Sequence[Any]:
        own = {"own": self._installation, "now": self._now}
        return self._connection.execute(query, {**own, **values}).all()


def is_paused(connection: sa.Connection, installation: int, reason: Reason, now: float) -> bool:
    return bool(reason.priority >= connection.execute(_paused_from, {"own": installation, "now": now}).scalar_one())
