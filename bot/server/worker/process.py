"""The worker: runs the queue's jobs, and the upkeep, in this process."""

import threading
import uuid
from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa
import structlog

from bot.github.app import App
from bot.server.queue import dispatch, heartbeats
from bot.server.queue.inbox import Inbox
from bot.server.settings import Settings
from bot.server.worker.runner import JobRunner
from bot.server.worker.upkeep import Timers, Watchdog

log = structlog.get_logger()
SHUTDOWN_SECONDS = 10


class Worker:
    """At most one per process, started after any fork."""

    def __init__(self, settings: Settings, engine: sa.Engine, inbox: Inbox, app: App) -> None:
        self._id = uuid.uuid4().hex
        self._settings = settings
        self._engine = engine
        self._runner = JobRunner(engine, inbox, app)
        self._stopping = threading.Event()
        timeout = settings.handoff_worker_timeout_seconds
        watchdog = Watchdog(self._id, engine, inbox, timeout)
        timers = Timers(engine, inbox, app, settings.handoff_sweep_seconds, settings.handoff_recheck_seconds)
        self._watchdog = threading.Thread(target=self._repeat, args=(watchdog.tick, min(2, timeout / 5)), daemon=True)
        self._timers = threading.Thread(target=self._repeat, args=(timers.tick, 0.5), daemon=True)

    def start(self) -> None:
        # The heartbeat comes first, because only a worker that has one gets its jobs taken over.
        heartbeats.beat(self._engine, self._id)
        dispatch.start(self._settings.database, self._engine, self._id, self._run, after=self._wake_soon)
        self._watchdog.start()
        self._timers.start()

    def wake(self) -> None:
        if not self._stopping.is_set():
            dispatch.wake()

    def stop(self) -> None:
        """Lets running jobs finish for a while, then leaves the rest to be taken over at once."""
        self._stopping.set()
        self._watchdog.join(2)
        dispatch.stop(SHUTDOWN_SECONDS)
        with suppress(sa.exc.SQLAlchemyError):  # If this fails, the jobs are taken over after the timeout.
            heartbeats.resign(self._engine, self._id)

    def _wake_soon(self) -> None:
        """The key's next job can start only once DBOS has recorded the last one as ended, which takes a moment."""
        for seconds in (0.02, 0.25):
            threading.Timer(seconds, self.wake).start()

    def _run(self, key: str) -> None:
        """Runs a job, and tries again while the database is down, since even postponing it needs the database."""
        pause = 0.5
        while not self._stopping.is_set():
            try:
                self._runner.run(key)
                return
            except (sa.exc.OperationalError, sa.exc.TimeoutError) as error:
                log.warning("the database is unavailable", error=type(getattr(error, "orig", error)).__name__)
                self._stopping.wait(pause := min(2 * pause, 8))

    def _repeat(self, task: Callable[[], None], seconds: float) -> None:
        while not self._stopping.is_set():
            try:
                task()
            except Exception as error:
                if not self._stopping.is_set():
                    log.warning("upkeep failed", error=str(error).partition("\n")[0] or type(error).__name__)
                self._stopping.wait(2)
            self._stopping.wait(seconds)
