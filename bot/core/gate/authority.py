"""The part of the gate that weighs actions."""

import re
from collections.abc import Iterator, Mapping

from bot.core.config.policy import Policy
from bot.core.gate.question import Question
from bot.core.gate.verdict import Cause, Finding, Verdict
from bot.core.header.fold import Source
from bot.core.header.model import Field, Header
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
    beyond = [action for action in _grants(header) if allowed.isdisjoint({action, _TARGET.sub("", action)})]
    if excess := ", ".join(beyond):
        if cap is None:
            who = f"The policy lists no role `{role}`" if role else "The header has no `ROLE`"
            message = f"{who}, so it cannot grant `{excess}`. The roles are: {', '.join(policy.roles) or 'none'}."
        else:
            message = f"The policy does not let the role `{role}` have `{excess}`."
        fix = {GRANTS: tuple(action for action in header.items(GRANTS) if action not in beyond) or ("read",)}
        yield Finding(Verdict.BLOCKED_AUTHORITY, Cause.OVER_ROLE, f"the role may not {excess}", message, fix, comment)


def refusals(question: Question, header: Header, origins: Mapping[Field, Source]) -> Iterator[Finding]:
    """These offer no line to send: the asker is not the one to grant the action."""
    for action in question.actions:
        if action in ALWAYS_ALLOWED:
            continue
        if action in _prohibitions(header):
            name, message = Field.PROHIBITED_ACTIONS, f"`{action}` is in `PROHIBITED_ACTIONS`."
        elif action not in _grants(header):
            name, message = GRANTS, f"`{action}` is not in `{GRANTS}` ({header.text(GRANTS) or 'none'})."
        else:
            continue
        source = origins.get(name)
        message += " Ask whoever handed the work over to change that."
        comment = source if source and source.comment_id else None
        yield Finding(Verdict.BLOCKED_AUTHORITY, Cause.NOT_GRANTED, f"{action} is not granted", message, {}, comment)


def _grants(header: Header) -> list[str]:
    """`merge (after approval)` grants nothing, not even to someone who asks in those words."""
    return [action for action in header.items(GRANTS) if "(" not in action and not _NEGATION.search(action)]


def _prohibitions(header: Header) -> set[str]:
    """`no push` and `push (until review)` prohibit `push`. `push to main` names something narrower, and does not."""
    items = header.items(Field.PROHIBITED_ACTIONS)
    return {*items, *(action_name(_NEGATION.sub("", _FOR_NOW.sub("", item[:200]))) for item in items)}
