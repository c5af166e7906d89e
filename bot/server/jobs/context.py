"""What one job on a repository or a pull request works with."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from itertools import islice

import sqlalchemy as sa

from bot.core.config.policy import Policy
from bot.core.markers import is_from_app
from bot.core.model import Comment, Pull
from bot.github.app import App
from bot.github.errors import GitHubError
from bot.github.repo import Repo
from bot.pulls.policy import load_policy
from bot.pulls.thread import Thread, assemble
from bot.server.jobs.caches import Cache
from bot.server.queue.nudges import Job, Nudge, Reason
from bot.server.store import repositories
from bot.server.store.index import Index, open_index


class Caches:
    """What a worker's jobs share."""

    def __init__(self) -> None:
        self.policies = Cache[Policy](most=256, seconds=600)
        self.writers = Cache[bool](most=4096, seconds=60)
        self.fetchers = ThreadPoolExecutor(8)


@dataclass(frozen=True)
class JobContext:
    job: Job
    repo: Repo
    engine: sa.Engine
    app: App
    memory: Caches
    _confirmed: set[str] = field(default_factory=set)

    @property
    def number(self) -> int:
        return self.job.target.number

    @property
    def app_login(self) -> str:
        return self.app.login

    def index(self) -> AbstractContextManager[Index]:
        return open_index(self.engine, self.job.target.repository)

    def save_repository(self, index: Index, **values: object) -> None:
        repositories.save(index.connection, index.repository, self.job.target.installation, **values)

    def policy(self, *, fresh: bool = False) -> Policy:
        """Remembered until any worker hears that it changed, which the database tells all of them."""
        with self.index() as index:
            key = (index.repository, repositories.read(index.connection, index.repository).policy_edition)
        return self.memory.policies.get(key, lambda: load_policy(self.repo), fresh=fresh)

    def outdate_policy(self) -> None:
        with self.index() as index:
            self.save_repository(index, policy_edition=time.time())

    def comments(self) -> Iterator[Comment]:
        """After a push the first page is fetched in the background, which saves the status a round trip."""
        comments = self.repo.comments(self.number)
        if Reason.PUSHED not in self.job.reasons or self.job.attempts:
            return comments
        first = self.memory.fetchers.submit(lambda: list(islice(comments, 1)))

        def in_order() -> Iterator[Comment]:
            yield from first.result()
            yield from comments

        return in_order()

    def thread(self, pull: Pull, comments: Iterable[Comment]) -> Thread:
        thread = assemble(self.repo, pull, comments, self.policy(), self.can_write, self.app_login)
        if any(is_from_app(comment, None) and comment.author != self.app_login for comment in thread.comments):
            self.app.profile()  # perhaps the App was renamed, and those comments are its own
        return thread

    def observes(self, otherwise: bool = False) -> bool:
        """Whether the policy is in observe mode, for a status that must be written although GitHub is failing."""
        try:
            return self.policy().observe
        except GitHubError:
            return otherwise

    def can_write(self, login: str) -> bool:
        """No event tells of a change in access, so every job but a push asks again: once, and at no cost in quota."""
        fresh = self.job.reasons != {Reason.PUSHED} and login not in self._confirmed
        self._confirmed.add(login)
        key = (self.job.target.repository, login)
        return self.memory.writers.get(key, lambda: self.repo.can_write(login), fresh=fresh)

    def nudge(self, number: int, reason: Reason, sha: str | None = None) -> Nudge:
        """A nudge for a pull request of this repository."""
        return replace(self.job.target, reason=reason, number=number, sha=sha, delivery=None)
