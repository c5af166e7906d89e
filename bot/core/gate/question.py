"""A question to the gate: may I do this, having been handed that commit?"""

import re
from dataclasses import dataclass

from bot.core.header.syntax.lists import actions_in, list_items
from bot.core.names import id_key, read_sha

# A SHA or something meant as one, with what introduces it. A mistyped SHA must not pass for part of an action's name.
_SHA = re.compile(
    r"(?:(?<![\w-])(?:at|on|sha|--expect)[ =:]+|@)?[`*\"'(]*"
    r"(\[[^\[\]]*+\]\([^()]*+\)|https?:\S++|<[^<>]*+>"
    r"|(?<![a-z0-9/_-])(?:[0-9a-f]{7}|[a-f]{0,6}\d[0-9a-f]{3}|head\b)[0-9a-z~^]*+)[`*\"')]*"
)
_LONGEST = 1000


@dataclass(frozen=True)
class Pin:
    """What a session accepted. It is stored under these names."""

    sha: str | None  # None only while a new branch is being pushed
    work_item: str | None = None
    executor: str | None = None
    role: str | None = None
    number: int | None = None
    repository: str | None = None
    published: bool = True  # whether the branch was on the remote
    pushing: str | None = None  # the commit of a push that has begun and not been recorded


@dataclass(frozen=True)
class Question:
    actions: tuple[str, ...] = ()
    expected: str | None = None  # as typed, if it is not a SHA
    pin: Pin | None = None


def question_for(action: str | None, expected: str | None) -> Question:
    items = list_items([id_key(action or "")[:_LONGEST]])
    names = [name for item in items for name in actions_in(item.strip("?。. "))]
    # A placeholder left in a script must be refused, not taken for "no action".
    return Question(
        tuple(names or (item for item in items if item.strip("?。. "))),
        None if expected is None else read_sha(expected) or expected,
    )


def read_question(argument: str) -> Question:
    """The `ACTION [SHA]` of `/handoff check`."""
    argument = id_key(argument)[:_LONGEST]
    shas = dict.fromkeys(_SHA.findall(argument))
    return question_for(_SHA.sub(",", argument), " ".join(shas) or None)
