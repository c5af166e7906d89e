"""Running one key's job, and what follows when it fails."""

import random
import time

import sqlalchemy as sa
import structlog

from bot.core.policy import Policy
from bot.github.app import App
from bot.github.errors import GitHubError, NotFoundError, RateLimitedError, SuspendedError, UninstalledError
from bot.server.look import Look
from bot.server.nudges import Job
from bot.server.refresh import refresh
from bot.server.remembered import Remembered
from bot.server.repository_jobs import tend_repository
from bot.server.store.inbox import Inbox

log = structlog.get_logger()
MAX_BACKOFF_SECONDS = 300
SECONDARY_LIMIT_SECONDS = 60  # what GitHub asks for when its answer names no time


class Jobs:
    def __init__(self, engine: sa.Engine, inbox: Inbox, app: App) -> None:
        self._engine = engine
        self._inbox = inbox
        self._app = app
        self._policies = Remembered[Policy](most=256, seconds=600)

    def run(self, key: str) -> None:
        if not (job := self._inbox.take(key)):
            return
        if paused := self._inbox.paused_for(job.target.installation):
            self._inbox.postpone(job, paused, failed=False)
            return
        deliveries = [nudge.delivery for nudge in job.nudges if nudge.delivery]
        with structlog.contextvars.bound_contextvars(key=key, deliveries=deliveries[-20:]):
            self._attempt(job)

    def _attempt(self, job: Job) -> None:
        started = time.monotonic()
        try:
            self._work(job)
        except RateLimitedError as error:
            wait = error.wait_seconds
            wait = min(SECONDARY_LIMIT_SECONDS * 2 ** min(job.attempts, 4) if wait is None else max(wait, 1), 3700)
            log.warning("rate limited", retry_in=round(wait))
            self._inbox.pause(job.target.installation, wait)
            self._inbox.postpone(job, wait, failed=True)
        except Exception as error:
            wait = min(2 ** min(job.attempts, 10), MAX_BACKOFF_SECONDS) * random.uniform(1, 1.25)
            log.warning(
                "job failed", error=str(error), retry_in=round(wait), exc_info=not isinstance(error, GitHubError)
            )
            self._inbox.postpone(job, wait, failed=True)
        else:
            log.info("job done", reasons=sorted(job.reasons), ms=round((time.monotonic() - started) * 1000))
            self._inbox.finish(job)
            self._inbox.promote(job.target.installation)

    def _work(self, job: Job) -> None:
        target = job.target
        look = Look(
            job, self._app.repo(target.installation, target.repository), self._engine, self._app.login, self._policies
        )
        try:
            if target.number:
                refresh(look)
            else:
                tend_repository(look)
        except (UninstalledError, SuspendedError):
            log.info("installation is gone or suspended")
        except NotFoundError:
            if job.attempts < 3:  # GitHub can send an event before its API shows the pull request
                raise
            log.info("pull request is gone")
