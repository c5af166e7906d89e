"""Prometheus metrics. No label holds a repository's name."""

import time
from collections.abc import Iterator

import sqlalchemy as sa
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from bot.server.queue import heartbeats
from bot.server.queue.inbox import backlog

WEBHOOKS = Counter("handoff_webhooks", "Webhooks, by the HTTP status of the answer", ["status"])
JOBS = Counter("handoff_jobs", "Jobs run by this process", ["result"])
JOB_TIME = Histogram("handoff_job_seconds", "How long this process's jobs took")


def exposition(engine: sa.Engine, worker_timeout: float) -> bytes:
    shared = CollectorRegistry()
    shared.register(_Database(engine, worker_timeout))
    return generate_latest(REGISTRY) + generate_latest(shared)


class _Database(Collector):
    """Figures that every process shares, so that workers need no port."""

    def __init__(self, engine: sa.Engine, worker_timeout: float) -> None:
        self._engine = engine
        self._worker_timeout = worker_timeout

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            unfinished, oldest = backlog(self._engine)
            workers = heartbeats.alive(self._engine, self._worker_timeout)
        except sa.exc.SQLAlchemyError:
            yield GaugeMetricFamily("handoff_database_up", "Whether the database answers", 0)
            return
        age = time.time() - oldest if oldest else 0
        yield GaugeMetricFamily("handoff_database_up", "Whether the database answers", 1)
        yield GaugeMetricFamily("handoff_inbox_unfinished", "Events and background work not yet handled", unfinished)
        yield GaugeMetricFamily("handoff_oldest_event_seconds", "Age of the oldest event not yet handled", age)
        yield GaugeMetricFamily("handoff_workers", "Workers that are alive", workers)
