"""Turns a webhook into a nudge, or drops it if it cannot matter."""

import re
from typing import Any

from bot.core import markers
from bot.core.config.policy import POLICY_PATH
from bot.core.header.reader import read_header
from bot.core.header.slash_commands import read_commands
from bot.server.queue.nudges import Nudge, Reason

WEBHOOK_PATH = "/api/github/webhooks"
_PULL_ACTIONS = {"opened", "reopened", "edited", "closed", "ready_for_review", "converted_to_draft"}
_MOST_COMMITS_LISTED = 2048
_QUEUE_BRANCH = re.compile(r"gh-readonly-queue/.+/pr-(\d{1,9})-[0-9a-f]+$")


class MalformedError(Exception):
    pass


def nudge_for(event: str, payload: Any, app_id: str) -> Nudge | None:
    """None for an event that cannot change what the App shows."""
    if not isinstance(payload, dict):
        raise MalformedError("the body is not a JSON object")
    if event not in HANDLERS:
        return None
    try:
        return HANDLERS[event](payload, app_id)
    except (KeyError, TypeError, AttributeError, ValueError):
        raise MalformedError(f"the body is not that of a {event} event") from None


def queued_pull(ref: str) -> int:
    """The pull request that a merge group's branch is for, or 0. Only the branch's name tells."""
    found = _QUEUE_BRANCH.search(ref)
    return int(found[1]) if found else 0


def _pull_request(payload: Any, app_id: str) -> Nudge | None:
    action, pull = payload["action"], payload["pull_request"]
    if action != "synchronize" and action not in _PULL_ACTIONS:
        return None
    number, head = _id(pull["number"], 2**31), (pull.get("head") or {}).get("sha")
    if action == "synchronize":
        return _nudge(payload, Reason.PUSHED, number, payload.get("after") or head)
    return _nudge(payload, Reason.CHANGED, number, head)


def _issue_comment(payload: Any, app_id: str) -> Nudge | None:
    action, issue, comment = payload["action"], payload["issue"], payload["comment"]
    if "pull_request" not in issue:
        return None
    body = comment.get("body") or ""
    before = (((payload.get("changes") or {}).get("body") or {}).get("from")) or ""
    author = comment.get("user") or {}
    if author.get("type") == "Bot" and _is_ours(comment, app_id, before + body):
        # The App's own comments need no job, unless someone else has edited or deleted the summary.
        by_app = action == "created" or (payload.get("sender") or {}).get("login") == author["login"]
        matters = not by_app and markers.SUMMARY_PREFIX in before + body
    else:
        matters = _speaks_to_gate(body) or _speaks_to_gate(before)
    return _nudge(payload, Reason.CHANGED, _id(issue["number"], 2**31)) if matters else None


def _pull_request_review(payload: Any, app_id: str) -> Nudge | None:
    if not _speaks_to_gate(payload["review"].get("body") or ""):
        return None
    return _nudge(payload, Reason.CHANGED, _id(payload["pull_request"]["number"], 2**31))


def _merge_group(payload: Any, app_id: str) -> Nudge | None:
    group = payload["merge_group"]
    reason = Reason.DEQUEUED if payload["action"] == "destroyed" else Reason.ENQUEUED
    return _nudge(payload, reason, queued_pull(group["head_ref"]), group["head_sha"])


def _push(payload: Any, app_id: str) -> Nudge | None:
    repository = payload["repository"]
    if payload["ref"] != f"refs/heads/{repository.get('default_branch')}":
        return None
    commits = [*(payload.get("commits") or ()), *filter(None, [payload.get("head_commit")])]
    paths = {path for commit in commits for kind in ("added", "modified", "removed") for path in commit.get(kind) or ()}
    all_listed = not payload.get("forced") and 0 < len(commits) < _MOST_COMMITS_LISTED
    return None if all_listed and POLICY_PATH not in paths else _nudge(payload, Reason.POLICY)


def _repository(payload: Any, app_id: str) -> Nudge | None:
    if payload["action"] in ("deleted", "transferred"):
        return _installation(payload, app_id)
    return _nudge(payload, Reason.POLICY) if "default_branch" in (payload.get("changes") or {}) else None


def _installation(payload: Any, app_id: str) -> Nudge | None:
    return Nudge(Reason.INSTALLED, _id(payload["installation"]["id"])) if payload.get("installation") else None


def _is_ours(comment: Any, app_id: str, text: str) -> bool:
    if app := comment.get("performed_via_github_app"):
        return app_id in (str(app["id"]), app.get("client_id"))
    return markers.PREFIX in text


def _speaks_to_gate(text: str) -> bool:
    reading = read_header(text)
    return bool(reading.header or reading.notes or read_commands(text))


def _nudge(payload: Any, reason: Reason, number: int = 0, sha: str | None = None) -> Nudge | None:
    if not payload.get("installation"):  # from a repository's own webhook, not through the App
        return None
    if sha is not None and not re.fullmatch("[0-9a-f]{1,64}", sha):
        raise ValueError(sha)
    return Nudge(reason, _id(payload["installation"]["id"]), _id(payload["repository"]["id"]), number, sha)


def _id(value: object, limit: int = 2**63) -> int:
    if type(value) is not int or not 0 < value < limit:
        raise ValueError(value)
    return value


HANDLERS = {
    "pull_request": _pull_request,
    "issue_comment": _issue_comment,
    "pull_request_review": _pull_request_review,
    "merge_group": _merge_group,
    "push": _push,
    "repository": _repository,
    "installation": _installation,
    "installation_repositories": _installation,
}
