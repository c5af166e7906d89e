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
# Other names for the prohibitions are read, because a note alone would let the action pass.
_PROHIBITIONS = re.compile("(?:forbidden|disallowed|denied|banned|notallowed)actions?|禁止(?:アクション|操作)")
_DEEDS = "(?:actions?|operations?|ops)"
_OTHER_NAMES = {
    field: re.compile(pattern)
    for field, pattern in {
        Field.WORK_ITEM_ID: "workitem(?:name|key|no)?|(?:work|item|task|job|handoff)id"
        "|(?:作業|作業項目|タスク|案件)(?:id|番号)|作業項目|ワークアイテム(?:id)?",
        Field.PREDECESSOR_WORK_ITEM: "predecessors?(?:workitem)?(?:ids?)?|(?:previous|prev|parent)workitem(?:id)?"
        "|(?:先行|前の?)作業(?:id)?",
        Field.SUCCESSOR_WORK_ITEM: "successors?(?:workitem)?(?:ids?)?|nextworkitem(?:id)?|後続作業(?:id)?",
        Field.CURRENT_HEAD_SHA: "(?:current|latest|last|expected|現在の?|最新の?)?"
        "(?:head|sha|commit|コミット){1,3}(?:hash|id)?",
        Field.AUTHORIZED_ACTIONS: f"(?:allowed|permitted|granted|approved|authori[sz]ed){_DEEDS}?|permissions"
        "|許可(?:された|する)?(?:操作|アクション|事項|作業|行為)?",
        Field.PROHIBITED_ACTIONS: f"(?:forbidden|disallowed|denied|notallowed|unauthori[sz]ed|prohibited){_DEEDS}?"
        f"|(?:restricted|blocked){_DEEDS}|prohibitions|donot|禁止(?:された)?(?:操作|アクション|事項|作業|行為)?",
        Field.TERMINAL_RECEIPT: "(?:final|completion)?receipt|(?:完了|終了)(?:報告|レシート|証跡)",
        Field.EXECUTOR: "assignee|実行者|担当者?",
        Field.ROLE: "役割|ロール",
        Field.NEXT_ACTION: "nextsteps?|次の(?:アクション|作業)",
        Field.COMPLETION_CRITERIA: "(?:acceptance|done|exit)criteria|definitionofdone|完了(?:条件|基準)",
    }.items()
}


def field_named(key: str) -> Field | None:
    name = _squash(key)
    return _FIELDS.get(name) or (Field.PROHIBITED_ACTIONS if _PROHIBITIONS.fullmatch(name) else None)


def is_other_name(key: str) -> bool:
    """Whether a key that is read as a field is not that field's own name."""
    return _squash(key) not in _FIELDS


def field_misspelt(key: str) -> Field | None:
    name = _squash(key).translate(_LOOK_ALIKES)
    if not 5 < len(name) < 22:
        return None
    return next((_BY_SLIP[slip] for slip in _slips(name) if slip in _BY_SLIP), None)


def field_meant(key: str) -> Field | None:
    """The field that a key was probably meant to be."""
    name = _squash(key)
    return next((field for field, names in _OTHER_NAMES.items() if names.fullmatch(name)), None) or field_misspelt(key)


def is_deliberate(key: str) -> bool:
    """Whether a key outside any header looks chosen for one. `Head SHA` and `Commit` are everyday words of CI bots."""
    return "_" in key or key.lower().endswith("actions") or key.startswith(("作業", "許可", "禁止", "現在", "ワーク"))


def is_verbatim(key: str) -> bool:
    """Whether a key is typed like a name from the header, and so cannot be a word in a title or a column heading."""
    return "_" in key or (key.isupper() and key != Field.PR)
