"""Every call to DBOS, the durable queue that brings a job to one worker.

The names below are stored with each queued job, so they must never change.
"""

from collections.abc import Callable
from datetime import UTC, datetime

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, EnqueueOptions

_APPLICATION = "handoff"
# A job carries only a key, so every release can run it. DBOS's default version is a hash of the code, and would
# leave an older release's jobs unclaimed.
_APPLICATION_VERSION = "1"
_QUEUE = "handoff"
_WORKFLOW = "look"
_STEP = "run"
CONCURRENT_JOBS = 8


class Sender:
    """Enqueues jobs. It needs no worker in this process."""

    def __init__(self, engine: sa.Engine) -> None:
        self._client = DBOSClient(
            system_database_engine=engine, application_name=_APPLICATION, lazy=True, retry_connection_errors=False
        )

    def enqueue(self, connection: sa.Connection, key: str, delay: float | None = None) -> None:
        """Adds a job within the caller's transaction. Jobs with one key run one after another."""
        options: EnqueueOptions = {
            "workflow_name": _WORKFLOW,
            "queue_name": _QUEUE,
            "queue_partition_key": key,
            "app_version": _APPLICATION_VERSION,
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, key)


def migrate(url: str) -> None:
    DBOS.migrate(url)


def start(url: str, engine: sa.Engine, worker: str, run: Callable[[str], None], after: Callable[[], None]) -> None:
    """Starts taking jobs in this process. For each, it calls `run` with the job's key, and then `after`."""

    @DBOS.step(name=_STEP)
    def step(key: str) -> None:
        run(key)

    @DBOS.workflow(name=_WORKFLOW)
    def workflow(key: str) -> None:
        step(key)
        after()

    DBOS(
        config={
            "name": _APPLICATION,
            "system_database_url": url,
            "system_database_engine": engine,
            "application_version": _APPLICATION_VERSION,
            "executor_id": worker,
            "run_migrations": False,
            "enable_otlp": False,
            "log_level": "WARNING",
        }
    )
    DBOS.launch()
    # Polling costs an idle worker much of its time, so it is rare. The worker calls `wake` when it expects a job.
    DBOS.register_queue(_QUEUE, worker_concurrency=CONCURRENT_JOBS, partition_concurrency=1, polling_interval_sec=5)


def wake() -> None:
    """Makes this process look for jobs now, without waiting for its next poll."""
    DBOS.wake_queue(_QUEUE)


def stop(wait_seconds: int) -> None:
    DBOS.destroy(workflow_completion_timeout_sec=wait_seconds)


def take_over(worker: str) -> int:
    """Puts a stopped worker's jobs back in the queue, and returns how many there were."""
    return len(DBOS.recover_workflows([worker]))


def prune(before: float) -> None:
    """Deletes the records of ended jobs that were created before this time."""
    while jobs := DBOS.list_workflows(
        status=["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"],
        end_time=datetime.fromtimestamp(before, UTC).isoformat(),
        limit=500,
        load_input=False,
        load_output=False,
    ):
        DBOS.delete_workflows([job.workflow_id for job in jobs])
