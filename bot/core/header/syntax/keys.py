"""Which field a key names, or nearly names."""

import re

from bot.core.header.model import Field

_NOT_NAME = re.compile(r"[\s_\\-]+")
_LOOK_ALIKES = str.maketrans("l10", "iio")


def _squash(key: str) -> str:
    return _NOT_NAME.sub("", key).lower()


def _slips(name: str) -> list[str]:
    """The name, and the name without each letter. Two names that share one of these are one slip apart."""
    return [name, *(name[:at] + name[at + 1 :] for at in range(len(name)))]


_FIELDS = {_squash(field): field for field in Field}
# A slip in a short name is another word: RULE is not ROLE.
_BY_SLIP = {
    slip: field for name, field in _FIELDS.items() if len(name) > 5 for slip in _slips(name.translate(_LOOK_ALIKES))
}
_OTHER_NAMES = {
    _squash(name): field
    for field, names in {
        Field.WORK_ITEM_ID: ("work item", "work id", "item id"),
        Field.PREDECESSOR_WORK_ITEM: ("predecessor", "predecessor id", "predecessor work item id"),
        Field.SUCCESSOR_WORK_ITEM: ("successor", "successor id", "successor work item id"),
        Field.CURRENT_HEAD_SHA: ("head sha", "current sha", "current head", "head", "sha", "commit sha"),
        Field.AUTHORIZED_ACTIONS: ("allowed actions", "permitted actions", "authorized"),
        Field.PROHIBITED_ACTIONS: ("forbidden actions", "disallowed actions", "unauthorized actions", "prohibited"),
        Field.TERMINAL_RECEIPT: ("receipt",),
    }.items()
    for name in names
}


def field_named(key: str) -> Field | None:
    return _FIELDS.get(_squash(key))


def field_misspelt(key: str) -> Field | None:
    name = _squash(key).translate(_LOOK_ALIKES)
    if not 5 < len(name) < 22:
        return None
    return next((_BY_SLIP[slip] for slip in _slips(name) if slip in _BY_SLIP), None)


def field_meant(key: str) -> Field | None:
    """The field that a key inside a header was probably meant to be. Elsewhere `Head SHA` is just a CI bot's word."""
    return _OTHER_NAMES.get(_squash(key)) or field_misspelt(key)


def is_verbatim(key: str) -> bool:
    """Whether a key is typed like a name from the header, and so cannot be a word in a title or a column heading."""
    return "_" in key or (key.isupper() and key != Field.PR)
