"""The part of the gate that weighs actions."""

import re
from collections.abc import Iterator

from bot.core.actions.grants import is_withheld, target_of
from bot.core.config.policy import Policy
from bot.core.gate.location import Location
from bot.core.gate.permissions import ALWAYS_ALLOWED, GRANTS, is_prohibited, permissions
from bot.core.gate.question import Question
from bot.core.gate.verdict import Cause, Finding, Verdict
from bot.core.header.fold import Fold, Source
from bot.core.header.model import Field, Header
from bot.core.message import Topic
from bot.core.names import id_key, without_remark

_TARGET = re.compile(r"-(?:to|on|in)-.*")


def beyond_role(header: Header, policy: Policy, comment: Source | None) -> Iterator[Finding]:
    if policy.roles is None:
        return
    role = header.text(Field.ROLE)
    key = id_key(role or "")
    cap = policy.roles.get(key, policy.roles.get(without_remark(key)))
    allowed = ALWAYS_ALLOWED | (cap or frozenset())
    beyond = tuple(action for action in header.items(GRANTS) if not _is_within(action, allowed))
    if beyond:
        roles = tuple(policy.roles) or Topic.NONE()
        if cap is not None:
            message = Topic.OVER_ROLE(role=role, actions=beyond)
        elif role:
            message = Topic.UNLISTED_ROLE(role=role, actions=beyond, roles=roles)
        else:
            message = Topic.NO_ROLE(actions=beyond, roles=roles)
        fix = {GRANTS: tuple(action for action in header.items(GRANTS) if action not in beyond) or ("read",)}
        yield Finding(Verdict.BLOCKED_AUTHORITY, Cause.OVER_ROLE, message, fix, comment)


def refusals(question: Question, state: Fold, location: Location) -> Iterator[Finding]:
    """A finding for each action asked about and not allowed. None offers a fix, since the asker may not grant it."""
    header = state.header or Header()
    granted = permissions(header, location).may if question.actions else ()
    for action in question.actions:
        if action in ALWAYS_ALLOWED:
            continue
        if is_prohibited(action, header, location):
            name, message = Field.PROHIBITED_ACTIONS, Topic.PROHIBITED(action=action)
        elif action not in granted:
            name, message = GRANTS, Topic.NOT_GRANTED(action=action, grants=header.text(GRANTS) or Topic.NONE())
        else:
            continue
        source = state.origins.get(name)
        comment = source if source and source.comment_id else None
        yield Finding(Verdict.BLOCKED_AUTHORITY, Cause.NOT_GRANTED, message, {}, comment)


def _is_within(item: str, allowed: frozenset[str]) -> bool:
    """Whether a role with these actions may have this item. One that grants nothing is within any role."""
    action, _ = target_of(item) or (_TARGET.sub("", item), "")
    return item in allowed or action in allowed or is_withheld(item)
