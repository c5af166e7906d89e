"""Posting a comment once, although GitHub's reply can be lost and its list of comments can trail."""

import time

from bot.github.errors import GitHubError
from bot.pulls.texts import digest
from bot.pulls.thread import LAG_SECONDS
from bot.server.publish.access import NotYetError, RepositoryAccess
from bot.server.store import sent


def require_listed(last: sent.Write | None) -> None:
    """Waits while a comment that the list does not show may have arrived all the same."""
    if last and last.digest and time.time() - last.at < LAG_SECONDS:
        raise NotYetError


def post_once(access: RepositoryAccess, number: int, subject: str, body: str) -> None:
    """Posts a comment on a subject that the list shows none for."""
    with access.index() as index:
        require_listed(sent.last_write(index, subject))
        sent.note_write(index, subject, None, digest(body))
    try:
        comment = access.repo.add_comment(number, body)
    except GitHubError as error:
        refused = 400 <= error.status < 500
        with access.index() as index:  # The wait counts from now, since a request can hang before it arrives.
            sent.note_write(index, subject, None, None if refused else digest(body))
        raise
    with access.index() as index:
        sent.note_write(index, subject, comment.id, digest(body))
