"""The durable inbox. A nudge is stored as waiting, and given a job in the same transaction if there is room."""

import threading
import time
from collections import deque
from collections.abc import Collection, Iterable
from concurrent.futures import Future

import sqlalchemy as sa
from dbos import DBOSClient, EnqueueOptions

from bot.server.queue.nudges import Job, Nudge, Reason
from bot.server.store.database import insert, upsert
from bot.server.store.tables import inbox, pauses

APPLICATION = "handoff"
# Jobs carry only a key, so every release can run them. DBOS's default, a hash of the code, would strand them.
APPLICATION_VERSION = "1"
QUEUE = "handoff"
WORKFLOW = "look"
JOBS_PER_INSTALLATION = 16  # at once; so one installation's burst cannot bury another's event in the queue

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
        self._queue = DBOSClient(
            system_database_engine=engine, application_name=APPLICATION, lazy=True, retry_connection_errors=False
        )
        self._insert = insert(engine, inbox).on_conflict_do_nothing().returning(inbox.c.seq)
        self._arrivals: deque[tuple[Nudge, Future[bool]]] = deque()
        self._storing = threading.Lock()

    def add(self, nudge: Nudge) -> bool:
        """False if its delivery was stored before. Nudges that arrive during a commit share the next one."""
        stored: Future[bool] = Future()
        self._arrivals.append((nudge, stored))
        with self._storing:
            if not stored.done():
                self._store([self._arrivals.popleft() for _ in range(len(self._arrivals))])
        return stored.result()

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
            self._promote(connection, job.target.installation)

    def postpone(self, job: Job, seconds: float, *, failed: bool) -> None:
        """A live job is enqueued again with a delay; any other goes back to wait for its turn."""
        with self._engine.begin() as connection:
            later = {"due_at": time.time() + seconds, "attempts": job.attempts + failed, "queued": job.live}
            connection.execute(inbox.update().where(inbox.c.seq.in_(job.rows)).values(later))
            if job.live:
                self._enqueue(connection, job.target.key, seconds + 0.01)
            # In an outage, the rest would fail one after another. The watch lets one try every few seconds.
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
                self._enqueue(connection, key)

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
        """Gives jobs to waiting nudges: to live ones while there is room, to another only if nothing is in hand.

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
    """Stores nudges within the caller's transaction. One that waits already is enough."""
    for nudge in nudges:
        same_key = sa.select(inbox.c.reason, inbox.c.sha, inbox.c.queued).where(inbox.c.key == nudge.key, _unfinished)
        rows = connection.execute(same_key).all()
        # Once any row of the key is queued, its job may have taken them all, and read GitHub before this news.
        if any(row.queued for row in rows) or (nudge.reason, nudge.sha, False) not in rows:
            connection.execute(inbox.insert(), _row(nudge))


def is_waiting(connection: sa.Connection, installation: int, reason: Reason, besides: Collection[int] = ()) -> bool:
    """Work that has failed does not count: nothing else should wait for it."""
    waiting = inbox.select().filter_by(installation=installation, queued=False, priority=reason.priority, attempts=0)
    return connection.execute(waiting.where(_unfinished, inbox.c.seq.not_in(besides)).limit(1)).first() is not None


def backlog(engine: sa.Engine) -> tuple[int, float | None]:
    """How many nudges are unfinished, and when the oldest live one was stored."""
    live = sa.case((inbox.c.priority <= Reason.POLICY.priority, inbox.c.stored_at))
    with engine.connect() as connection:
        count, oldest = connection.execute(sa.select(sa.func.count(), sa.func.min(live)).where(_unfinished)).one()
    return count, oldest


def _row(nudge: Nudge) -> dict[str, object]:
    now = time.time()
    turn = {"priority": nudge.reason.priority, "attempts": 0, "stored_at": now, "due_at": now, "queued": False}
    return {**vars(nudge), "key": nudge.key, **turn}
