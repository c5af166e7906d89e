"""Sending one answer to each comment with slash commands, however often it is delivered or edited."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot import clock
from bot.core import markers
from bot.core.header.slash_commands import HANDOVERS
from bot.core.model import Comment
from bot.github.errors import GitHubError, RateLimitedError
from bot.pulls.texts import Text
from bot.reconcile.context import Context, NotYetError
from bot.reconcile.posting import post_once

MAX_AGE_SECONDS = 24 * 3600
# How many answers an hour one outsider gets in a repository, and all of them together.
PER_OUTSIDER, FOR_ALL_OUTSIDERS = 5, 20


class Answer(NamedTuple):
    """A reaction is tried first. The reply is composed and sent only if there is none, or GitHub takes none."""

    reaction: str | None = None
    reply: Callable[[], str] | None = None


def publish_answers(
    context: Context,
    comments: Sequence[Comment],
    texts: Sequence[Text],
    answer_for: Callable[[Text, Comment], Answer],
    outside_author: str | None = None,
) -> GitHubError | NotYetError | None:
    """Returns the first failure instead of raising it, so that one failed answer does not hold up the others."""
    replied = _keep_first_replies(context, comments)
    failure: GitHubError | NotYetError | None = None
    for text, comment in _unanswered(context, comments, texts):
        is_outsider = not text.counts or comment.author == outside_author
        outsider = (comment.author or "ghost") if is_outsider else None
        if outsider and _passes_over(context, comment, outsider):
            continue
        try:
            # A crash can lose the memory's record of an answer, so GitHub is asked too.
            if comment.id not in replied and (needs_reply(text, comment) or not _has_our_reaction(context, comment)):
                _send(context, context.number, comment, answer_for(text, comment))
        except RateLimitedError:
            raise
        except (GitHubError, NotYetError) as error:
            failure = failure or error
            continue
        with context.memory() as memory:
            memory.mark_answered(comment.id, outsider)
    return failure


def needs_reply(text: Text, comment: Comment) -> bool:
    """Whether it asks for words whatever the state, so that a reaction, perhaps another workflow's, is no answer."""
    return text.counts and any(
        (each.name in HANDOVERS and markers.BRIEFED not in comment.body)
        or not (each.patch or each.name in ("approve", "unapprove"))
        for each in text.commands
    )


def _unanswered(context: Context, comments: Sequence[Comment], texts: Sequence[Text]) -> list[tuple[Text, Comment]]:
    oldest = clock.now() - MAX_AGE_SECONDS
    recent = {comment.id: comment for comment in comments if comment.created_at.timestamp() > oldest}
    asking = [
        (text, recent[text.source.comment_id]) for text in texts if text.commands and text.source.comment_id in recent
    ]
    if not asking:
        return []
    with context.memory() as memory:
        answered = memory.answered([comment.id for _, comment in asking])
    return [(text, comment) for text, comment in asking if comment.id not in answered]


def _passes_over(context: Context, comment: Comment, outsider: str) -> bool:
    """Leaves a comment unanswered for good if the outsiders' budget is spent, and returns whether it did."""
    with context.memory() as memory:
        given = memory.answers_to_outsiders(since=clock.now() - 3600)
        spent = given[outsider] >= PER_OUTSIDER or given.total() >= FOR_ALL_OUTSIDERS
        if spent:
            memory.mark_answered(comment.id)
    return spent


def _keep_first_replies(context: Context, comments: Sequence[Comment]) -> set[int]:
    """Deletes each second reply to a comment, and returns the ids of the comments that have a reply.

    A reply is doubled when a paused worker and the one that took over from it both send it.
    """
    replied = set()
    for comment in comments:
        if asked := markers.answered_by(comment, context.login()):
            if asked in replied:
                context.repo.delete_comment(comment.id)
            replied.add(asked)
    return replied


def _has_our_reaction(context: Context, comment: Comment) -> bool:
    return comment.may_have_reactions and context.login() in context.repo.reactors(comment.id)


def _send(context: Context, number: int, comment: Comment, answer: Answer) -> None:
    reacted = answer.reaction and not comment.is_review and context.repo.react(comment.id, answer.reaction)
    if answer.reply and not reacted:
        post_once(context, number, f"reply {comment.id}", answer.reply())
