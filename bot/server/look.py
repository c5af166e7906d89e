"""What one job on one pull request works with."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

import sqlalchemy as sa

from bot.github.repo import Repo
from bot.server.nudges import Job, Nudge, Reason
from bot.server.store.index import Index, open_index


@dataclass(frozen=True)
class Look:
    job: Job
    repo: Repo
    engine: sa.Engine
    app_login: str
    _writers: dict[str, bool] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return self.job.target.number

    def index(self) -> AbstractContextManager[Index]:
        return open_index(self.engine, self.job.target.repository)

    def can_write(self, login: str) -> bool:
        if login not in self._writers:
            self._writers[login] = self.repo.can_write(login)
        return self._writers[login]

    def nudge(self, number: int, reason: Reason) -> Nudge:
        """A nudge for another pull request of this repository."""
        return replace(self.job.target, reason=reason, number=number, sha=None, delivery=None)
