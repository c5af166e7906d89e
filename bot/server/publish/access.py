"""All that publishing may use: one repository on GitHub, and its rows in the database."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

import sqlalchemy as sa

from bot.github.app import App
from bot.github.repo import Repo
from bot.server.store.index import Index, open_index


class NotYetError(Exception):
    """Nothing has failed, but the job must run again in a moment."""

    def __init__(self, seconds: float = 1) -> None:
        super().__init__(seconds)
        self.seconds = seconds


@dataclass(frozen=True)
class RepositoryAccess:
    app: App
    engine: sa.Engine
    installation: int
    repository: int

    @property
    def repo(self) -> Repo:
        return self.app.repo(self.installation, self.repository)

    def index(self) -> AbstractContextManager[Index]:
        """Opens one transaction on the repository's rows."""
        return open_index(self.engine, self.repository)
