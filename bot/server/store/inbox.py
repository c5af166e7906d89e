"""The durable inbox. A row and the job that will handle it are stored in one transaction."""

import threading
import time
from collections import deque
from collections.abc import Collection, Iterable
from concurrent.futures import Future

import sqlalchemy as sa
from dbos import DBOSClient, EnqueueOptions

from bot.server.nudges import Job, Nudge, Reason
from bot.server.store.database import insert, upsert
from bot.server.store.tables import inbox, pauses

APPLICATION = "handoff"
# Jobs carry only a key, so every release can run them. DBOS's default, a hash of the code, would strand them.
APPLICATION_VERSION = "1"
QUEUE = "handoff"
WORKFLOW = "look"

_unfinished = inbox.c.done_at.is_(None)
_DUE = (
    sa.select(inbox.c.seq)
    .where(inbox.c.key == sa.bindparam("key"), _unfinished, inbox.c.queued, inbox.c.due_at <= sa.bindparam("now"))
    .limit(1)
)
_DUE_LOCKED = _DUE.where(inbox.c.seq != sa.bindparam("new")).with_for_update(skip_locked=True)


class Inbox:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._queue = DBOSClient(
            system_database_engine=engine, application_name=APPLICATION, lazy=True, retry_connection_errors=False
        )
        self._insert = insert(engine, inbox).on_conflict_do_nothing().returning(inbox.c.seq)
        self._arrivals: deque[tuple[Nudge, Future[bool]]] = deque()
        self._storing = threading.Lock()

    def add(self, nudge: Nudge) -> bool:
        """Stores a nudge, to be handled at once if it is live. False if its delivery was stored before.

        Nudges that arrive while one is being stored share the next commit, which is the costly part.
        """
        stored: Future[bool] = Future()
        self._arrivals.append((nudge, stored))
        with self._storing:
            if not stored.done():
                self._store_arrivals()
        return stored.result()

    def _store_arrivals(self) -> None:
        batch = [self._arrivals.popleft() for _ in range(len(self._arrivals))]
        try:
            with self._engine.begin() as connection:
                results = [self._store(connection, nudge) for nudge, _ in batch]
        except Exception as error:
            for _, stored in batch:
                stored.set_exception(error)
        else:
            for (_, stored), result in zip(batch, results, strict=True):
                stored.set_result(result)

    def _store(self, connection: sa.Connection, nudge: Nudge) -> bool:
        seq = connection.scalar(self._insert, _row(nudge, queued=nudge.reason.live))
        if seq is None:
            return False
        # A key that is due has a job, which enqueues the next as it ends. The row lock keeps it from ending first.
        if nudge.reason.live and not connection.scalar(_DUE_LOCKED, {"key": nudge.key, "now": time.time(), "new": seq}):
            self._enqueue(connection, nudge.key)
        return True

    def take(self, key: str) -> Job | None:
        """Nothing is claimed: the queue runs one job per key, and a job is safe to run twice."""
        with self._engine.connect() as connection:
            rows = connection.execute(inbox.select().where(inbox.c.key == key, _unfinished).order_by(inbox.c.seq)).all()
        if not any(row.queued and row.due_at <= time.time() for row in rows):
            return None
        nudges = (Nudge(Reason(r.reason), r.installation, r.repository, r.number, r.sha, r.delivery) for r in rows)
        return Job(tuple(nudges), tuple(row.seq for row in rows), max(row.attempts for row in rows))

    def finish(self, job: Job) -> None:
        with self._engine.begin() as connection:
            connection.execute(inbox.update().where(inbox.c.seq.in_(job.rows)).values(done_at=time.time()))
            self._enqueue_latecomers(connection, job)
            self._promote(connection, job.target.installation)

    def postpone(self, job: Job, seconds: float, *, failed: bool) -> None:
        """A live job is enqueued again with a delay; any other goes back to wait for its turn."""
        with self._engine.begin() as connection:
            later = {"due_at": time.time() + seconds, "attempts": job.attempts + failed, "queued": job.live}
            connection.execute(inbox.update().where(inbox.c.seq.in_(job.rows)).values(later))
            if job.live:
                self._enqueue(connection, job.target.key, seconds + 0.01)
            self._enqueue_latecomers(connection, job)

    def promote_all(self) -> None:
        with self._engine.connect() as connection:
            waiting = connection.scalars(
                sa.select(inbox.c.installation).where(_unfinished, ~inbox.c.queued).distinct()
            ).all()
        for installation in waiting:
            with self._engine.begin() as connection:
                self._promote(connection, installation)

    def rescue(self, seconds: float) -> None:
        """Enqueues again what has been due for this long, in case its job ended without saying so."""
        overdue = (_unfinished, inbox.c.queued, inbox.c.due_at < time.time() - seconds)
        with self._engine.begin() as connection:
            for key in connection.scalars(
                sa.select(inbox.c.key).where(*overdue).distinct().order_by(inbox.c.key).limit(50)
            ).all():
                connection.execute(inbox.update().where(inbox.c.key == key, *overdue).values(due_at=time.time()))
                self._enqueue(connection, key)

    def pause(self, installation: int, seconds: float, least: Reason = Reason.PUSHED) -> None:
        """Holds back the installation's work of this urgency and below: by default, all of it."""
        with self._engine.begin() as connection:
            upsert(
                connection,
                pauses,
                {"installation": installation, "priority": least.priority, "until": time.time() + seconds},
            )

    def paused_for(self, installation: int) -> float:
        with self._engine.connect() as connection:
            until = connection.scalar(sa.select(pauses.c.until).filter_by(installation=installation, priority=0))
        return max(0.0, (until or 0.0) - time.time())

    def _enqueue_latecomers(self, connection: sa.Connection, job: Job) -> None:
        if connection.scalar(_DUE, {"key": job.target.key, "now": time.time()}):
            self._enqueue(connection, job.target.key)

    def _promote(self, connection: sa.Connection, installation: int) -> None:
        """Enqueues the installation's most urgent waiting nudge, unless it has work in hand."""
        now = time.time()
        due = sa.select(inbox.c.seq, inbox.c.key, inbox.c.priority).where(
            inbox.c.installation == installation, _unfinished, inbox.c.due_at <= now
        )
        row = connection.execute(due.where(~inbox.c.queued).order_by(inbox.c.priority, inbox.c.seq).limit(1)).first()
        if not row or connection.execute(due.where(inbox.c.queued).limit(1)).first():
            return
        held = (
            pauses.select()
            .filter_by(installation=installation)
            .where(pauses.c.priority <= row.priority, pauses.c.until > now)
        )
        if not connection.execute(held).first():
            connection.execute(inbox.update().where(inbox.c.seq == row.seq).values(queued=True, due_at=now))
            self._enqueue(connection, row.key)

    def _enqueue(self, connection: sa.Connection, key: str, delay: float | None = None) -> None:
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": QUEUE,
            "queue_partition_key": key,
            "app_version": APPLICATION_VERSION,
        }
        if delay:
            options["delay_seconds"] = delay
        self._queue.enqueue_in_transaction(connection, options, key)


def add_waiting(connection: sa.Connection, nudges: Iterable[Nudge]) -> None:
    """Stores nudges that wait for their turn, within the caller's transaction. One that waits already is enough."""
    for nudge in nudges:
        same_key = sa.select(inbox.c.reason, inbox.c.sha, inbox.c.queued).where(inbox.c.key == nudge.key, _unfinished)
        rows = connection.execute(same_key).all()
        # Once any row of the key is queued, its job may have taken them all, and read GitHub before this news.
        if any(row.queued for row in rows) or (nudge.reason, nudge.sha, False) not in rows:
            connection.execute(inbox.insert(), _row(nudge, queued=False))


def is_waiting(connection: sa.Connection, installation: int, reason: Reason, besides: Collection[int] = ()) -> bool:
    waiting = inbox.select().filter_by(installation=installation, queued=False, priority=reason.priority)
    return connection.execute(waiting.where(_unfinished, inbox.c.seq.not_in(besides)).limit(1)).first() is not None


def backlog(engine: sa.Engine) -> tuple[int, float | None]:
    """How many nudges are unfinished, and when the oldest live one was stored."""
    live = sa.case((inbox.c.priority <= Reason.POLICY.priority, inbox.c.stored_at))
    with engine.connect() as connection:
        count, oldest = connection.execute(sa.select(sa.func.count(), sa.func.min(live)).where(_unfinished)).one()
    return count, oldest


def _row(nudge: Nudge, queued: bool) -> dict[str, object]:
    now = time.time()
    turn = {"priority": nudge.reason.priority, "attempts": 0, "stored_at": now, "due_at": now, "queued": queued}
    return {**vars(nudge), "key": nudge.key, **turn}
