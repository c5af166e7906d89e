"""What a workflow's event is about. None is dropped as idle, since it may stand in for runs that GitHub dropped."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from bot.reconcile.announced import descriptions_in, issue_change, pull_change, queued_pull, text_change
from bot.reconcile.context import Occasion


class Subject(Enum):
    PULL = auto()
    ISSUE = auto()
    EVERYTHING = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Event:
    subject: Subject
    number: int = 0
    occasion: Occasion = field(default_factory=Occasion)
    pusher: str | None = None  # the person who has just shown that they have write access
    left: str | None = None  # the commit that is no longer the head of this open pull request
    group: str | None = None  # the commit of a merge group
    is_described: bool = False  # The description or the state may have changed, which is what relatives show.
    from_fork: bool = False  # so the token may be read-only


def _pull_request(payload: Any) -> Event:
    pull = payload["pull_request"]
    number, head, from_fork = int(pull["number"]), pull["head"]["sha"], _is_from_fork(pull)
    seen = descriptions_in(payload)
    if payload["action"] == "synchronize":
        head, sender = payload.get("after") or head, payload["sender"]
        pusher = sender["login"] if sender["type"] == "User" and not from_fork else None
        occasion = Occasion(pushed=frozenset([head]), head=head, seen=seen)
        return Event(Subject.PULL, number, occasion, pusher, payload.get("before"), from_fork=from_fork)
    is_open = pull["state"] == "open"
    occasion = Occasion(tuple(filter(None, [pull_change(payload)])), head=head if is_open else None, seen=seen)
    return Event(Subject.PULL, number, occasion, left=None if is_open else head, is_described=True, from_fork=from_fork)


def _review(payload: Any) -> Event:
    pull = payload["pull_request"]
    occasion = Occasion((text_change(payload, "review"),))
    return Event(Subject.PULL, int(pull["number"]), occasion, from_fork=_is_from_fork(pull))


def _comment(payload: Any) -> Event:
    issue = payload["issue"]
    subject = Subject.PULL if "pull_request" in issue else Subject.ISSUE
    return Event(subject, int(issue["number"]), Occasion((text_change(payload, "comment"),)))


def _issue(payload: Any) -> Event:
    occasion = Occasion((issue_change(payload),))
    return Event(Subject.ISSUE, int(payload["issue"]["number"]), occasion, is_described=payload["action"] != "opened")


def _merge_group(payload: Any) -> Event:
    if payload["action"] == "destroyed":
        return Event(Subject.NOTHING)
    sha = payload["merge_group"]["head_sha"]
    return Event(Subject.PULL, queued_pull(payload["merge_group"]["head_ref"]), Occasion(head=sha), group=sha)


def _push(payload: Any) -> Event:
    """A workflow is not told which files changed, so the policy may have."""
    is_default = payload["ref"] == f"refs/heads/{payload['repository']['default_branch']}"
    return Event(Subject.EVERYTHING if is_default else Subject.NOTHING)


def _sweep(payload: Any) -> Event:
    return Event(Subject.EVERYTHING)


def _is_from_fork(pull: Any) -> bool:
    return bool((pull["head"].get("repo") or {}).get("id") != pull["base"]["repo"]["id"])


READERS = {
    "pull_request": _pull_request,
    "pull_request_target": _pull_request,
    "pull_request_review": _review,
    "issue_comment": _comment,
    "issues": _issue,
    "merge_group": _merge_group,
    "push": _push,
    "schedule": _sweep,
    "workflow_dispatch": _sweep,
}
