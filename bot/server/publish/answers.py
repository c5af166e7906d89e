"""Sending one answer to each comment with slash commands, however often it is delivered or edited."""

import time
from collections.abc import Callable
from typing import NamedTuple

from bot.core import markers
from bot.core.model import Comment
from bot.github.errors import GitHubError, RateLimitedError
from bot.pulls.thread import Text, Thread
from bot.server.publish.access import RepositoryAccess

MAX_AGE_SECONDS = 24 * 3600


class Answer(NamedTuple):
    """A reaction is tried first. The reply is composed and sent only if there is none, or GitHub refuses it."""

    reaction: str | None = None
    reply: Callable[[], str] | None = None


def publish_answers(
    access: RepositoryAccess, thread: Thread, answer_for: Callable[[Text, Comment], Answer]
) -> GitHubError | None:
    """Returns the first failure instead of raising it, so that one failed answer does not hold up the others."""
    replied = _keep_first_replies(access, thread)
    comments = {comment.id: comment for comment in thread.comments}
    failure = None
    for text in thread.texts:
        comment = comments.get(text.source.comment_id or 0)
        if not (comment and text.commands) or time.time() - comment.created_at.timestamp() > MAX_AGE_SECONDS:
            continue
        with access.index() as index:
            if index.is_answered(comment.id):
                continue
        try:
            # A crash can lose the database's record of an answer, so GitHub is asked too.
            if comment.id not in replied and not _has_our_reaction(access, comment):
                _send(access, thread.pull.number, comment, answer_for(text, comment))
        except RateLimitedError:
            raise
        except GitHubError as error:
            failure = failure or error
            continue
        with access.index() as index:
            index.mark_answered(comment.id)
    return failure


def _keep_first_replies(access: RepositoryAccess, thread: Thread) -> set[int]:
    """Deletes each second reply to a comment, and returns the ids of the comments that have a reply.

    A reply is doubled when a paused worker and the one that took over from it both send it.
    """
    replied = set()
    for comment in thread.comments:
        if asked := markers.answered_by(comment, access.app.login):
            if asked in replied:
                access.repo.delete_comment(comment.id)
            replied.add(asked)
    return replied


def _has_our_reaction(access: RepositoryAccess, comment: Comment) -> bool:
    return comment.may_have_reactions and access.app.login in access.repo.reactors(comment.id)


def _send(access: RepositoryAccess, number: int, comment: Comment, answer: Answer) -> None:
    reacted = answer.reaction and access.repo.react(comment.id, answer.reaction)
    if answer.reply and not reacted:
        access.repo.add_comment(number, answer.reply())
