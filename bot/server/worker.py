"""The worker: runs the queue's jobs in this process, and keeps watch for dead workers."""

import threading
import uuid

import sqlalchemy as sa
import structlog
from dbos import DBOS

from bot.github.app import App
from bot.server.jobs import Jobs
from bot.server.settings import Settings
from bot.server.store import heartbeats
from bot.server.store.inbox import APPLICATION, APPLICATION_VERSION, QUEUE, WORKFLOW, Inbox

log = structlog.get_logger()
CONCURRENT_JOBS = 8
SHUTDOWN_SECONDS = 10


class Worker:
    """At most one per process, started after any fork."""

    def __init__(self, settings: Settings, engine: sa.Engine, inbox: Inbox, app: App) -> None:
        self._id = uuid.uuid4().hex
        self._settings = settings
        self._engine = engine
        self._inbox = inbox
        self._jobs = Jobs(engine, inbox, app)
        self._stopping = threading.Event()
        self._watch = threading.Thread(target=self._keep_watch, name="watch", daemon=True)

    def start(self) -> None:
        @DBOS.step(name="run")
        def run(key: str) -> None:
            self._jobs.run(key)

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
        self._watch.start()

    def wake(self) -> None:
        if not self._stopping.is_set():
            DBOS.wake_queue(QUEUE)

    def stop(self) -> None:
        """Lets running jobs finish for a while, then leaves the rest to be recovered at once."""
        self._stopping.set()
        DBOS.destroy(workflow_completion_timeout_sec=SHUTDOWN_SECONDS)
        self._watch.join(SHUTDOWN_SECONDS)
        heartbeats.resign(self._engine, self._id)

    def _keep_watch(self) -> None:
        timeout = self._settings.handoff_worker_timeout_seconds
        while not self._stopping.is_set():
            try:
                heartbeats.beat(self._engine, self._id)
                for worker in heartbeats.silent(self._engine, timeout):
                    recovered = DBOS.recover_workflows([worker])
                    heartbeats.forget(self._engine, worker, timeout)
                    log.info("took over from a stopped worker", jobs=len(recovered))
                for installation in self._inbox.installations_waiting():
                    if not self._inbox.paused_for(installation):
                        self._inbox.promote(installation)
            except Exception as error:
                log.warning("upkeep failed", error=str(error))
            self._stopping.wait(min(2, timeout / 4))
