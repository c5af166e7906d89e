"""Keeping the App's one summary comment on a pull request."""

from bot.core import markers
from bot.core.model import Comment
from bot.pulls.thread import Thread
from bot.server.publish.access import RepositoryAccess


class SummaryComment:
    def __init__(self, access: RepositoryAccess, thread: Thread) -> None:
        self._repo = access.repo
        self._number = thread.pull.number
        self._copies = [comment for comment in thread.comments if markers.is_summary(comment, access.app.login)]

    @property
    def existing(self) -> Comment | None:
        return self._copies[0] if self._copies else None

    def shows(self, body: str) -> bool:
        return self.existing is not None and self.existing.body.replace("\r\n", "\n").strip() == body

    def write(self, body: str) -> None:
        if self.existing:
            self._repo.edit_comment(self.existing.id, body)
        else:
            self._repo.add_comment(self._number, body)

    def delete(self, *, keep: int = 0) -> None:
        """Deletes all but the first `keep` copies. There are several when two workers have run the same job."""
        for surplus in self._copies[keep:]:
            self._repo.delete_comment(surplus.id)
