"""Field names written as prose, as in a reviewer's `Current head SHA: …`, where no `WORK_ITEM_ID` makes a header."""

import re

from bot.core.actions.vocabulary import Kind
from bot.core.actions.words import words_in
from bot.core.header.model import Field
from bot.core.header.syntax.fields import is_header, states_id
from bot.core.header.syntax.keys import is_verbatim
from bot.core.header.syntax.runs import Entry
from bot.core.header.syntax.values import says_none

_NONE = re.compile(r"\W*+(?:none|nothing|なし)", re.IGNORECASE)
_END_GRANTS = (Field.EXECUTOR, Field.ROLE)


def without_prose(run: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The entries that count, and those that do not. Prose may revoke the grants or add a prohibition, and no more."""
    if not any(map(is_prose, run)) or states_id(run):
        return run, []
    is_patch = is_header([entry for entry in run if not is_prose(entry)])
    kept: list[Entry] = []
    dropped: list[Entry] = []
    for entry in run:
        if not is_prose(entry) or _restricts(entry) or (is_patch and entry.shape.field in _END_GRANTS):
            kept.append(entry)
            entry.only_adds = is_prose(entry)
        else:
            dropped.append(entry)
    return kept, dropped


def is_prose(entry: Entry) -> bool:
    return entry.shape.field is not None and not is_verbatim(entry.shape.key) and entry.shape.key != Field.PR


def _restricts(entry: Entry) -> bool:
    """Whether the entry revokes the grants, or prohibits an action. `none performed` does neither."""
    lines = [line for line in (entry.value, *(line.body for line in entry.more)) if line]
    if entry.shape.field is Field.AUTHORIZED_ACTIONS:
        return len(lines) == 1 and says_none(lines[0])
    if entry.shape.field is not Field.PROHIBITED_ACTIONS or not lines or _NONE.match(lines[0]):
        return False
    is_custom_name = "_" in entry.value and " " not in entry.value
    return is_custom_name or any(word.kind in (Kind.ACTION, Kind.ALL) for line in lines for word in words_in(line))
