"""The hidden markers in the App's comments. They are stored data: every version must stay readable."""

import base64
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from bot.core.model import Comment
from bot.core.names import read_sha

ACTIONS_LOGIN = "github-actions[bot]"  # the Action's, and every other workflow's
PREFIX = "<!-- handoff-bot:"
SUMMARY_PREFIX = f"{PREFIX}summary"
SUMMARY = f"{SUMMARY_PREFIX} v1 -->"
LOST = f"{PREFIX}lost v1 -->"  # opens the comment that shows what a description has lost
REPLY_PREFIX = f"{PREFIX}reply v1 "
BRIEFED = f"{PREFIX}briefed v1 -->"  # ends a handover whose sender has been given the brief
BOARD = f"{PREFIX}board v1 -->"
_UNCHANGED = re.compile(rf"\n\n{PREFIX}unchanged v1 since=(\d{{1,10}}) head=(\w*) -->\s*\Z")
RECORD_PREFIX = f"{PREFIX}record"
_RECORD = re.compile(rf"^{RECORD_PREFIX} v1 ([A-Za-z0-9+/=]+) -->", re.MULTILINE)
_FOOTER = re.compile(r"\n---\s*\n[_*]Generated (?:by|with) [^\n]*[_*]\Z")
_FOOTER_CHARACTERS = 400


def without_footer(body: str) -> str:
    """Without the line that a cloud agent's proxy adds under a rule, to each comment that it passes on."""
    text = body.rstrip()
    found = _FOOTER.search(text, max(len(text) - _FOOTER_CHARACTERS, 0))
    return text[: found.start()].rstrip() if found else body


def _is_own(comment: Comment, app_login: str | None, marker: str) -> bool:
    """Under the login that all workflows share, only a comment that opens with the marker is ours."""
    return comment.author == app_login and (app_login != ACTIONS_LOGIN or comment.body.startswith(marker))


def is_summary(comment: Comment, app_login: str) -> bool:
    return _is_own(comment, app_login, SUMMARY_PREFIX) and SUMMARY_PREFIX in comment.body


def is_from_app(comment: Comment, app_login: str | None) -> bool:
    """The command line does not know the App's login, so a bot's comment that opens with a marker counts too."""
    is_marked = (comment.author or "").endswith("[bot]") and comment.body.startswith(PREFIX)
    return is_marked or (app_login is not None and _is_own(comment, app_login, PREFIX))


def reply_to(comment_id: int | None) -> str:
    return f"{REPLY_PREFIX}comment={comment_id} -->"


def answered_by(comment: Comment, app_login: str) -> int | None:
    """The id of the comment that this one answers, if it is a reply of the App's."""
    marker = f"{PREFIX}reply"
    found = _is_own(comment, app_login, marker) and re.search(rf"{marker} v\d+ comment=(\d+)", comment.body)
    return int(found[1]) if found else None


def recorded_heads(comments: Iterable[Comment]) -> dict[int, str | None]:
    """For each comment that a bot has replied to, the commit that the first reply records, if it records one."""
    heads: dict[int, str | None] = {}
    for comment in comments:
        if is_from_app(comment, None) and (asked := re.match(rf"{REPLY_PREFIX}comment=(\d+)", comment.body)):
            head = None
            with suppress(KeyError, TypeError, ValueError):
                head = read_sha(str(record_in(comment, REPLY_PREFIX)["head"]))
            heads.setdefault(int(asked[1]), head)
    return heads


def unchanged(since: datetime, head: str) -> str:
    """Ends a summary that is written although the work has stood still."""
    return f"\n\n{PREFIX}unchanged v1 since={int(since.timestamp())} head={head} -->"


def unchanged_since(comment: Comment, head: str) -> datetime | None:
    found = is_from_app(comment, None) and comment.body.startswith(SUMMARY_PREFIX) and _UNCHANGED.search(comment.body)
    return datetime.fromtimestamp(int(found[1]), UTC) if found and found[2] == head else None


def without_unchanged(body: str) -> str:
    return _UNCHANGED.sub("", body)


def push_by(session: str) -> str:
    return f"{PREFIX}push v1 session={session} -->"


def record(content: object) -> str:
    """A hidden line that holds JSON. Base64 keeps users' text from closing it or calling another bot."""
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    return f"{RECORD_PREFIX} v1 {base64.b64encode(data).decode()} -->"


def record_in(comment: Comment, marker: str) -> Any:
    """The record of a bot's comment that opens with the marker, or None. Raises ValueError if it is damaged."""
    found = is_from_app(comment, None) and comment.body.startswith(marker) and _RECORD.search(comment.body)
    return json.loads(base64.b64decode(found[1])) if found else None
