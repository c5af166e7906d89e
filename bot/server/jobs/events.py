"""Turns a webhook into a nudge, or drops it if it cannot matter."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from bot.core import markers
from bot.core.config.policy import POLICY_PATH
from bot.github import shapes
from bot.pulls.texts import OUTSIDER_CHARACTERS, digest, parse
from bot.reconcile.announced import ISSUE_ENDS, issue_change, pull_change, queued_pull, stranger_behind, text_change
from bot.reconcile.context import Change
from bot.server.queue.nudges import Nudge, Reason

_PULL_ACTIONS = {"opened", "reopened", "edited", "closed", "ready_for_review", "converted_to_draft", "unlocked"}
_ISSUE_ACTIONS = {"opened", "reopened", "edited", "closed", "unlocked", *ISSUE_ENDS}
_REVIEW_REQUESTS = {"review_requested", "review_request_removed"}
_MOST_COMMITS_LISTED = 2048


class MalformedError(Exception):
    pass


def nudge_for(event: str, payload: Any, app_id: str) -> Nudge | None:
    """None for an event that cannot change what the App shows."""
    if not isinstance(payload, dict):
        raise MalformedError("the body is not a JSON object")
    if event not in HANDLERS:
        return None
    try:
        return HANDLERS[event](payload, app_id) or _touch(event, payload)
    except (KeyError, TypeError, AttributeError, ValueError):
        raise MalformedError(f"the body is not that of a {event} event") from None


def revoking_person(payload: Any) -> int:
    """The id of the person in a `github_app_authorization` event, which is sent only when they revoke it."""
    try:
        return _id(payload["sender"]["id"])
    except (KeyError, TypeError, ValueError):
        raise MalformedError("the body is not that of a github_app_authorization event") from None


def _touch(event: str, payload: Any) -> Nudge | None:
    """For what changes no verdict, but may change whose move it is. The inbox drops it unless there is a board."""
    action, place = payload.get("action"), payload.get("pull_request") or payload.get("issue") or {}
    written = payload.get("comment") or payload.get("review") or {}
    is_pull = event != "issues" and (event != "issue_comment" or "pull_request" in place)
    if is_pull and (action in _REVIEW_REQUESTS or (shapes.by_member(written) and written.get("state") != "pending")):
        return _nudge(payload, Reason.TOUCHED, _id(place["number"], 2**31))
    is_branch = event == "push" and payload["ref"].startswith("refs/heads/")  # It may be a started plan's.
    is_resumed = event == "issues" and action == "reopened" and markers.BOARD in (place.get("body") or "")
    return _nudge(payload, Reason.TOUCHED) if is_branch or is_resumed else None


def _pull_request(payload: Any, app_id: str) -> Nudge | None:
    action, pull = payload["action"], payload["pull_request"]
    if action != "synchronize" and action not in _PULL_ACTIONS:
        return None
    number, head = _id(pull["number"], 2**31), (pull.get("head") or {}).get("sha")
    if action == "synchronize":
        return _nudge(payload, Reason.PUSHED, number, payload.get("after") or head)
    return _nudge(payload, Reason.CHANGED, number, head, pull_change(payload))


def _issues(payload: Any, app_id: str) -> Nudge | None:
    """An issue is read if its description has a header or had one, or if it changes state and has comments."""
    action, issue = payload["action"], payload["issue"]
    if action not in _ISSUE_ACTIONS:
        return None
    texts, stranger = _texts(payload, issue), stranger_behind(payload, issue)
    has_header = any(parse(text, is_description=True).reading.header for text in _to_parse(texts, stranger))
    is_edit = action == "edited" and "title" not in (payload.get("changes") or {})
    if (issue.get("body") or "").startswith(markers.PREFIX) or not (has_header or (issue["comments"] and not is_edit)):
        return None
    number = _id(issue["number"], 2**31)
    change = replace(issue_change(payload), may_patch=has_header)
    return _nudge(payload, Reason.ISSUE_CHANGED, number, change=change)


def _issue_comment(payload: Any, app_id: str) -> Nudge | None:
    nudge = _comment(payload, app_id)
    if not nudge or "pull_request" in payload["issue"]:
        return nudge
    stranger = nudge.change and nudge.change.stranger
    if stranger and not any(parse(text).speaks for text in _to_parse(_texts(payload, payload["comment"]), stranger)):
        return None
    return replace(nudge, reason=Reason.ISSUE_CHANGED)


def _to_parse(texts: Iterable[str], stranger: str | None) -> Iterator[str]:
    """Of a stranger's long text on an issue, only the two ends. A sweep finds a private member's plan in between."""
    for text in texts:
        is_long = stranger and len(text) > OUTSIDER_CHARACTERS
        yield from (text[:OUTSIDER_CHARACTERS], text[-OUTSIDER_CHARACTERS:]) if is_long else (text,)


def _comment(payload: Any, app_id: str) -> Nudge | None:
    issue, comment = payload["issue"], payload["comment"]
    author, texts = comment.get("user") or {}, _texts(payload, comment)
    if author.get("type") != "Bot" or not _is_ours(comment, app_id, "".join(texts)):
        return _text_nudge(payload, "comment", issue)
    # The App's own comments need no job, unless someone else has edited or deleted one that keeps something.
    by_app = payload["action"] == "created" or (payload.get("sender") or {}).get("login") == author["login"]
    if by_app or not any(marker in "".join(texts) for marker in (markers.SUMMARY_PREFIX, markers.RECORD_PREFIX)):
        return None
    return _nudge(payload, Reason.CHANGED, _id(issue["number"], 2**31), change=text_change(payload, "comment"))


def _pull_request_review(payload: Any, app_id: str) -> Nudge | None:
    is_draft = payload["review"].get("state", "").upper() == "PENDING"
    return None if is_draft else _text_nudge(payload, "review", payload["pull_request"])


def _text_nudge(payload: Any, kind: str, pull: Any) -> Nudge | None:
    """A long text from a person who may be an outsider is left to the job, which first asks whose word counts."""
    comment = payload[kind]
    texts, stranger = _texts(payload, comment), stranger_behind(payload, comment)
    if stranger and not stranger.endswith("[bot]") and max(map(len, texts)) > OUTSIDER_CHARACTERS:
        patches = True
    elif any(parse(text).speaks for text in texts):
        patches = any(parse(text).patches for text in texts)
    else:
        return None
    may_patch = patches and stranger == shapes.login(pull.get("user"))
    change = replace(text_change(payload, kind), stranger=stranger, may_patch=may_patch)
    return _nudge(payload, Reason.CHANGED, _id(pull["number"], 2**31), change=change)


def _texts(payload: Any, comment: Any) -> tuple[str, str]:
    """A comment's text now, and before the edit if there was one."""
    return comment.get("body") or "", ((payload.get("changes") or {}).get("body") or {}).get("from") or ""


def _merge_group(payload: Any, app_id: str) -> Nudge | None:
    group = payload["merge_group"]
    reason = Reason.DEQUEUED if payload["action"] == "destroyed" else Reason.ENQUEUED
    return _nudge(payload, reason, queued_pull(group["head_ref"]), group["head_sha"])


def _push(payload: Any, app_id: str) -> Nudge | None:
    repository = payload["repository"]
    if payload["ref"] != f"refs/heads/{repository.get('default_branch')}":
        if payload.get("created") and payload["ref"].startswith("refs/heads/") and not payload.get("commits"):
            return _nudge(payload, Reason.BRANCHED)
        is_rewritten = payload.get("forced") and payload["ref"].startswith("refs/heads/")
        branch = payload["ref"].removeprefix("refs/heads/")
        return _nudge(payload, Reason.REWRITTEN, sha=digest(branch)) if is_rewritten else None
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


def _nudge(
    payload: Any, reason: Reason, number: int = 0, sha: str | None = None, change: Change | None = None
) -> Nudge | None:
    if not payload.get("installation"):  # from a repository's own webhook, not through the App
        return None
    if sha is not None and not re.fullmatch("[0-9a-f]{1,64}", sha):
        raise ValueError(sha)
    return Nudge(
        reason, _id(payload["installation"]["id"]), _id(payload["repository"]["id"]), number, sha, change=change
    )


def _id(value: object, limit: int = 2**63) -> int:
    if type(value) is not int or not 0 < value < limit:
        raise ValueError(value)
    return value


HANDLERS = {
    "pull_request": _pull_request,
    "issues": _issues,
    "issue_comment": _issue_comment,
    "pull_request_review": _pull_request_review,
    "merge_group": _merge_group,
    "push": _push,
    "repository": _repository,
    "installation": _installation,
    "installation_repositories": _installation,
}
