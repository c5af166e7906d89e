"""The durable inbox. A nudge is stored as waiting, and given a job in the same transaction if there is room."""

import threading
import time
from collections import deque
from collections.abc import Collection, Iterable
from concurrent.futures import Future
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from bot.server.queue.dispatch import Sender
from bot.server.queue.nudges import Change, Job, Nudge, Reason
from bot.server.store.database import insert, upsert
from bot.server.store.tables import inbox, pauses

# How many jobs an installation may have in the queue at once, so that its burst cannot delay another's event.
JOBS_PER_INSTALLATION = 16

_unfinished = inbox.c.done_at.is_(None)
_due = (inbox.c.installation == sa.bindparam("own"), _unfinished, inbox.c.due_at <= sa.bindparam("now"))
_IN_HAND = sa.select(inbox.c.key).where(*_due, inbox.c.queued == sa.true())
_WAITING = (
    sa.select(inbox.c.seq, inbox.c.key, inbox.c.reason, inbox.c.priority)
    .where(*_due, inbox.c.queued == sa.false(), inbox.c.key.not_in(_IN_HAND.correlate(None)))
    .order_by(inbox.c.priority, inbox.c.seq)
    .limit(50)
)
_PAUSED_FROM = sa.select(sa.func.min(pauses.c.priority)).where(
    pauses.c.installation == sa.bindparam("own"), pauses.c.until > sa.bindparam("now")
)


class Inbox:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._sender = Sender(engine)
        self._insert = insert(engine, inbox).on_conflict_do_nothing().returning(inbox.c.seq)
        self._arrivals: deque[tuple[Nudge, Future[bool]]] = deque()
        self._storing = threading.Lock()

    def add(self, nudge: Nudge) -> bool:
        """Stores a nudge, or returns False if its delivery was stored before.

        Nudges that arrive while a commit is under way are stored together in the next commit.
        """
        stored: Future[bool] = Future()
        self._arrivals.append((nudge, stored))
        with self._storing:
            if not stored.done():
                self._store([self._arrivals.popleft() for _ in range(len(self._arrivals))])
        return stored.result()

    def take(self, key: str) -> Job | None:
        """Reads the key's unfinished nudges as one job, if any is due.

        The rows are not locked: the queue runs one job for a key at a time, and a job is safe to run twice.
        """
        with self._engine.connect() as connection:
            rows = connection.execute(inbox.select().where(inbox.c.key == key, _unfinished).order_by(inbox.c.seq)).all()
        if not any(row.queued and row.due_at <= time.time() for row in rows):
            return None
        return Job(tuple(map(_nudge, rows)), tuple(row.seq for row in rows), max(row.attempts for row in rows))

    def finish(self, job: Job) -> None:
        with self._engine.begin() as connection:
            connection.execute(inbox.update().where(inbox.c.seq.in_(job.rows)).values(done_at=time.time()))
            self._promote(connection, job.target.installation)

    def postpone(self, job: Job, seconds: float, *, failed: bool) -> None:
        """A live job is enqueued again with a delay; any other goes back to wait for its turn."""
        with self._engine.begin() as connection:
            later = {"due_at": time.time() + seconds, "attempts": job.attempts + failed, "queued": job.live}
            connection.execute(inbox.update().where(inbox.c.seq.in_(job.rows)).values(later))
            if job.live:
                self._sender.enqueue(connection, job.target.key, seconds + 0.01)
            # Background work is not started here, since in an outage it would all fail in quick succession.
            # The watchdog starts one such job every few seconds.
            self._promote(connection, job.target.installation, only_live=True)

    def promote_all(self) -> None:
        with self._engine.connect() as connection:
            waiting = connection.scalars(sa.select(inbox.c.installation).where(_unfinished).distinct()).all()
        for installation in waiting:
            with self._engine.begin() as connection:
                self._promote(connection, installation)

    def rescue(self, seconds: float) -> None:
        """Enqueues again what has been due for this long, in case its job ended without saying so."""
        overdue = (_unfinished, inbox.c.queued, inbox.c.due_at < time.time() - seconds)
        with self._engine.begin() as connection:
            for key in connection.scalars(sa.select(inbox.c.key).where(*overdue).distinct().order_by("key")).all():
                connection.execute(inbox.update().where(inbox.c.key == key, *overdue).values(due_at=time.time()))
                self._sender.enqueue(connection, key)

    def pause(self, installation: int, seconds: float, least: Reason = Reason.PUSHED) -> None:
        """Holds back the installation's work of this urgency and below: by default, all of it."""
        held = {"installation": installation, "priority": least.priority, "until": time.time() + seconds}
        with self._engine.begin() as connection:
            upsert(connection, pauses, held)

    def paused_for(self, installation: int) -> float:
        with self._engine.connect() as connection:
            until = connection.scalar(sa.select(pauses.c.until).filter_by(installation=installation, priority=0))
        return max(0.0, (until or 0.0) - time.time())

    def _store(self, batch: list[tuple[Nudge, Future[bool]]]) -> None:
        try:
            with self._engine.begin() as connection:
                results = [connection.scalar(self._insert, _row(nudge)) is not None for nudge, _ in batch]
                for installation in sorted({nudge.installation for nudge, _ in batch}):
                    self._promote(connection, installation)
        except Exception as error:
            for _, stored in batch:
                stored.set_exception(error)
        else:
            for (_, stored), result in zip(batch, results, strict=True):
                stored.set_result(result)

    def _promote(self, connection: sa.Connection, installation: int, *, only_live: bool = False) -> None:
        """Gives jobs to waiting nudges: to live ones while there is room, and to another only if no job is queued.

        Two processes may both give one a job, which is harmless, or both leave it, which `promote_all` mends.
        """
        now = time.time()
        own = {"own": installation, "now": now}
        in_hand = set(connection.scalars(_IN_HAND, own))
        if len(in_hand) >= JOBS_PER_INSTALLATION or not (waiting := connection.execute(_WAITING, own).all()):
            return
        paused_from = connection.scalar(_PAUSED_FROM, own)
        for row in waiting:
            room = JOBS_PER_INSTALLATION if Reason(row.reason).live else 0 if only_live else 1
            if len(in_hand) >= room or (paused_from is not None and row.priority >= paused_from):
                return
            if row.key not in in_hand:
                in_hand.add(row.key)
                connection.execute(inbox.update().where(inbox.c.seq == row.seq).values(queued=True, due_at=now))
                self._sender.enqueue(connection, row.key)


def add_waiting(connection: sa.Connection, nudges: Iterable[Nudge]) -> None:
    """Stores nudges within the caller's transaction. A nudge that is already waiting is not stored again."""
    for nudge in nudges:
        same_key = sa.select(inbox.c.reason, inbox.c.sha, inbox.c.queued).where(inbox.c.key == nudge.key, _unfinished)
        rows = connection.execute(same_key).all()
        # If the key has a job, that job may already have read GitHub, so a new row is needed in any case.
        if any(row.queued for row in rows) or (nudge.reason, nudge.sha, False) not in rows:
            connection.execute(inbox.insert(), _row(nudge))


def is_waiting(connection: sa.Connection, installation: int, reason: Reason, besides: Collection[int] = ()) -> bool:
    """Whether work of this kind is waiting. Work that has failed before is left out, so that it holds up nothing."""
    waiting = inbox.select().filter_by(installation=installation, queued=False, priority=reason.priority, attempts=0)
    return connection.execute(waiting.where(_unfinished, inbox.c.seq.not_in(besides)).limit(1)).first() is not None


def backlog(engine: sa.Engine) -> tuple[int, float | None]:
    """How many nudges are unfinished, and when the oldest live one was stored."""
    live = sa.case((inbox.c.priority <= Reason.POLICY.priority, inbox.c.stored_at))
    with engine.connect() as connection:
        count, oldest = connection.execute(sa.select(sa.func.count(), sa.func.min(live)).where(_unfinished)).one()
    return count, oldest


def _nudge(row: Any) -> Nudge:
    change = Change(**row.change) if row.change else None
    return Nudge(Reason(row.reason), row.installation, row.repository, row.number, row.sha, row.delivery, change)


def _row(nudge: Nudge) -> dict[str, object]:
    now = time.time()
    turn = {"priority": nudge.reason.priority, "attempts": 0, "stored_at": now, "due_at": now, "queued": False}
    return {**asdict(nudge), "key": nudge.key, **turn}
