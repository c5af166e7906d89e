"""Sending one answer to each comment with slash commands, however often it is delivered or edited."""

import time
from collections.abc import Callable
from typing import NamedTuple

from bot.core import markers
from bot.core.model import Comment
from bot.github.errors import GitHubError, RateLimitedError
from bot.pulls.thread import Text, Thread
from bot.server.publish.access import NotYetError, RepositoryAccess
from bot.server.publish.posting import post_once
from bot.server.store import sent

MAX_AGE_SECONDS = 24 * 3600
# How many answers an hour one outsider gets in a repository, and all of them together.
PER_OUTSIDER, FOR_ALL_OUTSIDERS = 5, 20


class Answer(NamedTuple):
    """A reaction is tried first. The reply is composed and sent only if there is none, or GitHub takes none."""

    reaction: str | None = None
    reply: Callable[[], str] | None = None


def publish_answers(
    access: RepositoryAccess, thread: Thread, insider: bool, answer_for: Callable[[Text, Comment], Answer]
) -> GitHubError | NotYetError | None:
    """Returns the first failure instead of raising it, so that one failed answer does not hold up the others."""
    replied = _keep_first_replies(access, thread)
    failure: GitHubError | NotYetError | None = None
    for text, comment in _unanswered(access, thread):
        is_outsider = not text.counts or (comment.author == thread.pull.author and not insider)
        outsider = (comment.author or "ghost") if is_outsider else None
        if outsider and _passes_over(access, comment, outsider):
            continue
        try:
            # A crash can lose the database's record of an answer, so GitHub is asked too.
            if comment.id not in replied and not _has_our_reaction(access, comment):
                _send(access, thread.pull.number, comment, answer_for(text, comment))
        except RateLimitedError:
            raise
        except (GitHubError, NotYetError) as error:
            failure = failure or error
            continue
        with access.index() as index:
            sent.mark_answered(index, comment.id, outsider)
    return failure


def _unanswered(access: RepositoryAccess, thread: Thread) -> list[tuple[Text, Comment]]:
    oldest = time.time() - MAX_AGE_SECONDS
    recent = {comment.id: comment for comment in thread.comments if comment.created_at.timestamp() > oldest}
    asking = [
        (text, recent[text.source.comment_id])
        for text in thread.texts
        if text.commands and text.source.comment_id in recent
    ]
    if not asking:
        return []
    with access.index() as index:
        answered = sent.answered(index, [comment.id for _, comment in asking])
    return [(text, comment) for text, comment in asking if comment.id not in answered]


def _passes_over(access: RepositoryAccess, comment: Comment, outsider: str) -> bool:
    """Leaves a comment unanswered for good if the outsiders' budget is spent, and returns whether it did."""
    with access.index() as index:
        given = sent.answers_to_outsiders(index, since=time.time() - 3600)
        spent = given[outsider] >= PER_OUTSIDER or given.total() >= FOR_ALL_OUTSIDERS
        if spent:
            sent.mark_answered(index, comment.id)
    return spent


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
    reacted = answer.reaction and not comment.is_review and access.repo.react(comment.id, answer.reaction)
    if answer.reply and not reacted:
        post_once(access, number, f"reply {comment.id}", answer.reply())
