"""What one job on a repository or a pull request works with."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

import sqlalchemy as sa

from bot.core.config.policy import Policy
from bot.core.markers import is_from_app
from bot.core.model import Comment, Pull
from bot.github.app import App
from bot.language import switch_to
from bot.pulls.policy import load_policy
from bot.pulls.thread import Thread, assemble, in_order
from bot.server.jobs.caches import Caches
from bot.server.publish.access import RepositoryAccess
from bot.server.queue.nudges import Job, Nudge, Reason
from bot.server.store import repositories
from bot.server.store.index import Entry, Index


class Stored(NamedTuple):
    """What the database held when the job began."""

    entry: Entry | None  # of the job's pull request
    policy_edition: float | None


@dataclass(frozen=True)
class JobContext(RepositoryAccess):
    job: Job
    caches: Caches
    _confirmed_logins: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, job: Job, app: App, engine: sa.Engine, caches: Caches) -> Self:
        return cls(app, engine, job.target.installation, job.target.repository, job, caches)

    @property
    def number(self) -> int:
        return self.job.target.number

    @cached_property
    def stored(self) -> Stored:
        with self.index() as index:
            return Stored(index.entry(self.number), repositories.read(index.connection, self.repository).policy_edition)

    @property
    def former_id(self) -> str | None:
        return self.stored.entry.last_item if self.stored.entry else None

    def save_repository(self, index: Index, **values: object) -> None:
        repositories.save(index.connection, self.repository, self.installation, **values)

    def policy(self, *, fresh: bool = False) -> Policy:
        """The repository's policy, from the cache until any worker calls `outdate_policy`.

        From then on, the job speaks the policy's language.
        """
        key = (self.repository, self.stored.policy_edition)
        policy = self.caches.policies.get(key, lambda: load_policy(self.repo), fresh=fresh)
        switch_to(policy.language)
        return policy

    def outdate_policy(self) -> None:
        with self.index() as index:
            self.save_repository(index, policy_edition=time.time())

    def comments(self) -> Iterator[Comment]:
        """Starts reading the comments and the reviews side by side, which saves the status two round trips."""
        return in_order(self._begun(self.repo.comments(self.number)), self._begun(self.repo.review_texts(self.number)))

    def _begun(self, comments: Iterator[Comment]) -> Iterator[Comment]:
        first = self.caches.fetchers.submit(lambda: list(islice(comments, 1)))

        def all_of_them() -> Iterator[Comment]:
            yield from first.result()
            yield from comments

        return all_of_them()

    def read_thread(self, pull: Pull, comments: Iterable[Comment]) -> Thread:
        thread = assemble(self.repo, pull, comments, self.policy(), self.can_write, self.app.login)
        if any(is_from_app(comment, None) and comment.author != self.app.login for comment in thread.comments):
            self.app.profile()  # Reads the App's name again: if it was renamed, those comments are its own.
        return thread

    def can_write(self, login: str, is_member: bool = False) -> bool:
        """A push uses the cached answer. Any other job asks GitHub once, since no event reports a change in access."""
        fresh = self.job.reasons != {Reason.PUSHED} and login not in self._confirmed_logins
        self._confirmed_logins.add(login)
        return self.caches.writers.get((self.repository, login), lambda: self.repo.can_write(login), fresh=fresh)

    def nudge(self, number: int, reason: Reason, sha: str | None = None) -> Nudge:
        """Makes a nudge for a pull request of this repository, without storing it."""
        return replace(self.job.target, reason=reason, number=number, sha=sha, delivery=None, change=None)
