"""Write a header in the plainest form that reads back the same."""

import re

from bot.core.actions.grants import is_withheld
from bot.core.header.model import ACTION_FIELDS, Field, Header
from bot.core.header.syntax.values import plain

# What the reader would take for markup or, in a list, for the end of an item.
_MARKUP = re.compile(r"^[`*\"]|<[!/a-zA-Z]|\\n|\\$|^[|>\[][-+]?$|[\"\]`],$|null,$")
_ID_MARKUP = re.compile(r"^\[|\s# ")
_LIST_MARKUP = re.compile(r"[,;、，；､\[\]［］()（）<{]|\s# |^(?:[-*+] |[・•]|\d{1,2}[.)] )")


def write_header(header: Header) -> str:
    """One `KEY: value` line for each field that is present, with no line break after the last."""
    return "\n".join(f"{name}: {_value(header, name)}".rstrip() for name in Field if name in header.values)


def _value(header: Header, name: Field) -> str:
    value = header.values[name]
    if name in ACTION_FIELDS:
        # An empty list is written as `none`, which revokes. A blank would be read as an unfilled template.
        items = header.items(name)
        # A semicolon keeps a negation or a condition from reaching the grants beside it.
        has_qualifier = name is Field.AUTHORIZED_ACTIONS and any(map(is_withheld, items))
        return ("; " if has_qualifier else ", ").join(items) or "none"
    if isinstance(value, tuple):
        return ", ".join(_literal(item, _LIST_MARKUP) for item in value)
    return _literal(value or "", _ID_MARKUP if name is Field.WORK_ITEM_ID else _MARKUP)


def _literal(value: str, special: re.Pattern[str]) -> str:
    """The value on one line, in backticks if it would otherwise be read as something else."""
    value = " ".join(value.splitlines()).strip()
    if plain(value) == value and not special.search(value) and not _MARKUP.search(value):
        return value
    ticks = "`" * (max(map(len, re.findall("`+", value)), default=0) + 1)
    return f"{ticks} {value} {ticks}" if "`" in value else f"`{value}`"
