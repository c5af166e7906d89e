"""Keeping the App's one summary comment on a pull request."""

from contextlib import suppress

from bot.core import markers
from bot.core.model import Comment
from bot.github.errors import NotFoundError
from bot.pulls.texts import digest
from bot.pulls.thread import Thread
from bot.server.publish.access import RepositoryAccess
from bot.server.publish.posting import post_once, require_listed
from bot.server.store import sent
from bot.server.store.index import Index


class SummaryComment:
    """GitHub's list can trail the App's own writes, so the database's record of the last one is asked too."""

    def __init__(self, access: RepositoryAccess, thread: Thread) -> None:
        self._access = access
        self._number = thread.pull.number
        self._subject = f"summary {self._number}"
        self._copies = [comment for comment in thread.comments if markers.is_summary(comment, access.app.login)]

    @property
    def listed(self) -> Comment | None:
        return self._copies[0] if self._copies else None

    def find(self, index: Index) -> int | None:
        """The summary's id, whether or not it is listed yet."""
        if self.listed:
            return self.listed.id
        last = sent.last_write(index, self._subject)
        require_listed(last if last and not last.comment else None)
        return last.comment if last else None

    def shows(self, index: Index, body: str) -> bool:
        last = sent.last_write(index, self._subject)
        is_listed = self.listed is not None and self.listed.body.replace("\r\n", "\n").strip() == body
        return is_listed and (last is None or last.digest == digest(body))

    def announce_edit(self, index: Index, comment: int, body: str) -> None:
        """Must come before `edit`. It is apart so that it can share the caller's transaction."""
        sent.note_write(index, self._subject, comment, digest(body))

    def edit(self, comment: int, body: str) -> bool:
        """False if the comment has been deleted."""
        with suppress(NotFoundError):
            self._access.repo.edit_comment(comment, body)
            return True
        self._note_deleted()
        return False

    def post(self, body: str) -> None:
        post_once(self._access, self._number, self._subject, body)

    def delete_copies(self) -> None:
        """Deletes all but the first. There are several when two workers have run the same job."""
        for surplus in self._copies[1:]:
            self._access.repo.delete_comment(surplus.id)

    def delete(self) -> None:
        with self._access.index() as index:
            comment = self.find(index)
        if comment:
            self._access.repo.delete_comment(comment)
            self._note_deleted()

    def _note_deleted(self) -> None:
        with self._access.index() as index:
            sent.note_write(index, self._subject, None, None)
