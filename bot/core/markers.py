"""The hidden markers in the App's comments. They are stored data: every version must stay readable."""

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
