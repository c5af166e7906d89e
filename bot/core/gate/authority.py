"""The part of the gate that weighs actions."""

import re
from collections.abc import Iterator, Mapping

from bot.core.config.policy import Policy
from bot.core.gate.question import Question
from bot.core.gate.verdict import Cause, Finding, Verdict
from bot.core.header.fold import Source
from bot.core.header.model import Field, Header
from bot.core.message import Topic
from bot.core.names import action_name, id_key, without_remark

ALWAYS_ALLOWED = frozenset({"read", "comment"})
GRANTS = Field.AUTHORIZED_ACTIONS
_NEGATION = re.compile(r"^(?:no|not|never|do-not|don['’]t)-|-?[はを]?(?:禁止|不可|しない)$")
_FOR_NOW = re.compile(r"-?\(?(?<![a-z])(?:until|before|without|unless|pending)-.*|-?\(.*(?:まで|前|なし).*\)$")
_TARGET = re.compile(r"-(?:to|on|in)-.*")


def beyond_role(header: Header, policy: Policy, comment: Source | None) -> Iterator[Finding]:
    if policy.roles is None:
        return
    role = header.text(Field.ROLE)
    key = id_key(role or "")
    cap = policy.roles.get(key, policy.roles.get(without_remark(key)))
    allowed = ALWAYS_ALLOWED | (cap or frozenset())
    beyond = tuple(action for action in _grants(header) if allowed.isdisjoint({action, _TARGET.sub("", action)}))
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


def refusals(question: Question, header: Header, origins: Mapping[Field, Source]) -> Iterator[Finding]:
    """A finding for each action asked about and not allowed. None offers a fix, since the asker may not grant it."""
    for action in question.actions:
        if action in ALWAYS_ALLOWED:
            continue
        if action in _prohibitions(header):
            name, message = Field.PROHIBITED_ACTIONS, Topic.PROHIBITED(action=action)
        elif action not in _grants(header):
            name, message = GRANTS, Topic.NOT_GRANTED(action=action, grants=header.text(GRANTS) or Topic.NONE())
        else:
            continue
        source = origins.get(name)
        comment = source if source and source.comment_id else None
        yield Finding(Verdict.BLOCKED_AUTHORITY, Cause.NOT_GRANTED, message, {}, comment)


def _grants(header: Header) -> list[str]:
    """`merge (after approval)` grants nothing, not even to someone who asks in those words."""
    return [action for action in header.items(GRANTS) if "(" not in action and not _NEGATION.search(action)]


def _prohibitions(header: Header) -> set[str]:
    """`no push` and `push (until review)` prohibit `push`. `push to main` names something narrower, and does not."""
    items = header.items(Field.PROHIBITED_ACTIONS)
    return {*items, *(action_name(_NEGATION.sub("", _FOR_NOW.sub("", item[:200]))) for item in items)}
