"""What an event's payload announces. A webhook and a workflow's event have the same one."""

import re
from datetime import datetime
from typing import Any

from bot import clock
from bot.github import shapes
from bot.pulls.seen import Seen
from bot.reconcile.context import Change
from bot.reconcile.lag import issue_digest, pull_digest, text_digest

ISSUE_ENDS = {"deleted", "transferred"}
_QUEUE_BRANCH = re.compile(r"gh-readonly-queue/.+/pr-(\d{1,9})-[0-9a-f]+$")


def queued_pull(ref: str) -> int:
    """The pull request that a merge group's branch is for, or 0. Only the branch's name tells."""
    found = _QUEUE_BRANCH.search(ref)
    return int(found[1]) if found else 0


def pull_change(payload: Any) -> Change | None:
    pull = payload["pull_request"]
    if not (pull.get("updated_at") and pull.get("base")):
        return None
    shown = pull_digest(pull.get("body") or "", pull["state"] == "open", pull["base"]["ref"], bool(pull.get("locked")))
    stranger = stranger_behind(payload, pull) if payload["action"] == "edited" else None
    kind = "base" if "base" in (payload.get("changes") or {}) else "pull"
    return Change(kind, pull["number"], shown, _updated_at(pull), clock.now(), stranger)


def descriptions_in(payload: Any) -> Seen | None:
    pull, edit = payload["pull_request"], (payload.get("changes") or {}).get("body") or {}
    bodies = tuple(map(str, filter(None, [edit.get("from"), pull.get("body")])))
    return Seen(datetime.fromisoformat(pull["updated_at"]), bodies) if bodies and pull.get("updated_at") else None


def issue_change(payload: Any) -> Change:
    issue = payload["issue"]
    shown = None if payload["action"] in ISSUE_ENDS else issue_digest(issue.get("body") or "", issue["state"] == "open")
    return Change("issue", issue["number"], shown, _updated_at(issue), clock.now(), stranger_behind(payload, issue))


def text_change(payload: Any, kind: str) -> Change:
    comment = payload[kind]
    body = "" if payload["action"] == "deleted" else comment.get("body") or ""
    return Change(kind, comment.get("id", 0), text_digest(body) if body else None, _updated_at(comment), clock.now())


def stranger_behind(payload: Any, written: Any) -> str | None:
    """The author of a comment or description, if they made this change and GitHub does not show them as a member."""
    author = shapes.login(written.get("user"))
    return author if author == shapes.login(payload.get("sender")) and not shapes.by_member(written) else None


def _updated_at(written: Any) -> float | None:
    return datetime.fromisoformat(written["updated_at"]).timestamp() if written.get("updated_at") else None
