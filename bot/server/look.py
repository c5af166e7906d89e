"""What one job on one pull request works with."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

import sqlalchemy as sa

from bot.core.model import Pull
from bot.core.policy import Policy
from bot.github.repo import Repo
from bot.server.nudges import Job, Nudge, Reason
from bot.server.remembered import Remembered
from bot.server.store.index import Index, open_index
from bot.service.policy import load_policy
from bot.service.snapshot import Snapshot, assemble, read_comments


@dataclass(frozen=True)
class Look:
    job: Job
    repo: Repo
    engine: sa.Engine
    app_login: str
    policies: Remembered[Policy]
    _writers: dict[str, bool] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return self.job.target.number

    def index(self) -> AbstractContextManager[Index]:
        return open_index(self.engine, self.job.target.repository)

    def policy(self, *, fresh: bool = False) -> Policy:
        """Remembered until any worker hears that it changed, which the database tells all of them."""
        with self.index() as index:
            key = (index.repository, index.policy_edition())
        return self.policies.get(key, lambda: load_policy(self.repo), fresh=fresh)

    def snapshot(self, pull: Pull) -> Snapshot:
        return assemble(self.repo, pull, read_comments(self.repo, pull), self.policy(), self.can_write, self.app_login)

    def can_write(self, login: str) -> bool:
        if login not in self._writers:
            self._writers[login] = self.repo.can_write(login)
        return self._writers[login]

    def nudge(self, number: int, reason: Reason) -> Nudge:
        """A nudge for another pull request of this repository."""
        return replace(self.job.target, reason=reason, number=number, sha=None, delivery=None)
