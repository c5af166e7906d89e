"""A question to the gate: may I do this, having been handed that commit?"""

import re
from dataclasses import dataclass

from bot.core.names import action_name, id_key, read_sha

# Where the SHA starts, or something meant as one: a mistyped SHA must not pass for part of an action's name.
_SHA_START = re.compile(
    r"(?:^| )(?:(?:at|on|--expect) )?(?=[`*\[<]*(?:[0-9a-f]{7}|[a-f]*\d[0-9a-f]{3}|head\b|https?:)|<)"
)


@dataclass(frozen=True)
class Pin:
    """What a session accepted. It is stored under these names."""

    sha: str | None  # None for a branch that is not on the remote yet
    work_item: str | None = None
    executor: str | None = None
    role: str | None = None
    number: int | None = None
    pushing: str | None = None  # the commit of a push that has begun and not been recorded


@dataclass(frozen=True)
class Ask:
    actions: tuple[str, ...] = ()
    expected: str | None = None  # as typed, if it is not a SHA
    pin: Pin | None = None


def ask_for(action: str | None, expected: str | None) -> Ask:
    names = (action_name(part.strip("`*'\"?。. ")) for part in re.split("[,、/]", id_key(action or "")))
    return Ask(tuple(filter(None, names)), None if expected is None else read_sha(expected) or expected)


def read_ask(argument: str) -> Ask:
    """The `ACTION [SHA]` of `/handoff check`."""
    argument = id_key(argument)
    found = _SHA_START.search(argument)
    return ask_for(argument[: found.start()], argument[found.end() :]) if found else ask_for(argument, None)
