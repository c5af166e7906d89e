"""The worker: runs the queue's jobs, and the upkeep, in this process."""

import threading
import uuid
from collections.abc import Callable
from contextlib import suppress

import sqlalchemy as sa
import structlog
from dbos import DBOS

from bot.github.app import App
from bot.server.queue import heartbeats
from bot.server.queue.inbox import APPLICATION, APPLICATION_VERSION, QUEUE, WORKFLOW, Inbox
from bot.server.settings import Settings
from bot.server.worker.runner import JobRunner
from bot.server.worker.upkeep import Timers, Watchdog

log = structlog.get_logger()
CONCURRENT_JOBS = 8
SHUTDOWN_SECONDS = 10


class Worker:
    """At most one per process, started after any fork."""

    def __init__(self, settings: Settings, engine: sa.Engine, inbox: Inbox, app: App) -> None:
        self._id = uuid.uuid4().hex
        self._settings = settings
        self._engine = engine
        self._jobs = JobRunner(engine, inbox, app)
        self._stopping = threading.Event()
        timeout = settings.handoff_worker_timeout_seconds
        watch, schedule = (
            Watchdog(self._id, engine, inbox, timeout),
            Timers(engine, inbox, app, settings.handoff_sweep_seconds),
        )
        self._watching = threading.Thread(target=self._repeat, args=(watch.tick, min(2, timeout / 5)), daemon=True)
        self._scheduling = threading.Thread(target=self._repeat, args=(schedule.tick, 0.5), daemon=True)

    def start(self) -> None:
        @DBOS.step(name="run")
        def run(key: str) -> None:
            self._run(key)

        @DBOS.workflow(name=WORKFLOW)
        def look(key: str) -> None:
            run(key)
            # The key's next job can start only once this one is recorded as ended, a moment from now.
            threading.Timer(0.02, self.wake).start()

        heartbeats.beat(self._engine, self._id)  # before taking any job, or nobody would recover it
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": self._settings.database,
                "system_database_engine": self._engine,
                "application_version": APPLICATION_VERSION,
                "executor_id": self._id,
                "run_migrations": False,
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )
        DBOS.launch()
        DBOS.register_queue(
            QUEUE, worker_concurrency=CONCURRENT_JOBS, partition_concurrency=1, polling_interval_sec=0.25
        )
        self._watching.start()
        self._scheduling.start()

    def wake(self) -> None:
        if not self._stopping.is_set():
            DBOS.wake_queue(QUEUE)

    def stop(self) -> None:
        """Lets running jobs finish for a while, then leaves the rest to be taken over at once."""
        self._stopping.set()
        self._watching.join(2)
        DBOS.destroy(workflow_completion_timeout_sec=SHUTDOWN_SECONDS)
        with suppress(sa.exc.SQLAlchemyError):  # then its silence says the same, later
            heartbeats.resign(self._engine, self._id)

    def _run(self, key: str) -> None:
        """Without the database a job can neither be finished nor postponed, so it waits here."""
        pause = 0.5
        while not self._stopping.is_set():
            try:
                self._jobs.run(key)
                return
            except sa.exc.OperationalError as error:
                log.warning("the database is unavailable", error=type(error.orig).__name__)
                self._stopping.wait(pause := min(2 * pause, 8))

    def _repeat(self, task: Callable[[], None], seconds: float) -> None:
        while not self._stopping.is_set():
            try:
                task()
            except Exception as error:
                if not self._stopping.is_set():
                    log.warning("upkeep failed", error=str(error).partition("\n")[0])
                self._stopping.wait(2)
            self._stopping.wait(seconds)
