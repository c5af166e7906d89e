"""The hidden markers in the App's comments. They are stored data: every version must stay readable."""

import re

from bot.core.model import Comment

PREFIX = "<!-- handoff-bot:"
SUMMARY_PREFIX = f"{PREFIX}summary"
SUMMARY = f"{SUMMARY_PREFIX} v1 -->"


def is_summary(comment: Comment, app_login: str) -> bool:
    return comment.author == app_login and SUMMARY_PREFIX in comment.body


def is_from_app(comment: Comment, app_login: str | None) -> bool:
    """The command line does not know the App's login, so a bot's comment that opens with a marker counts too."""
    author = comment.author or ""
    return author == app_login or (author.endswith("[bot]") and comment.body.startswith(PREFIX))


def reply_to(comment_id: int | None) -> str:
    return f"{PREFIX}reply v1 comment={comment_id} -->"


def answered_by(comment: Comment, app_login: str) -> int | None:
    """The id of the comment that this one answers, if it is a reply of the App's."""
    found = re.search(rf"{PREFIX}reply v\d+ comment=(\d+)", comment.body) if comment.author == app_login else None
    return int(found[1]) if found else None


def push_by(session: str) -> str:
    return f"{PREFIX}push v1 session={session} -->"
