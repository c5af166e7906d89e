"""The items of a list value."""

import re

from bot.core.header.syntax.values import is_empty, plain
from bot.core.names import COMMON_ACTIONS, action_name, id_key

MAX_LIST_LENGTH = 10_000

_BOX = re.compile(r"\[([ xX✓])\] ++(?=\S)")
_BULLET = re.compile(r"(?:[-*+] |[・•]|\d{1,2}[.)] ) *+")
# Inside backticks, parentheses, links or a placeholder, a separator is part of the item.
_WHOLE = r"`[^`]*+`|\[[^\[\]]*+\]\([^()]*+\)|[(（][^()（）]*+[)）]?|<[^<>]*+>|\{\{[^{}]*+\}\}"
_ITEM = re.compile(rf"(?:{_WHOLE}|[^,;、，；､])++")
_SLASHED = re.compile(rf"(?:{_WHOLE}|[^/／・･])++")
_SPACED_SLASH = re.compile(r" [/／] ")
_AND = re.compile(r" and | ?[&+と] ?|および|及び|(?<=`) (?=`)")

_CONDITION = re.compile(
    r"(?:(?:but )?only|after|if|when|once|unless|until|pending|provided|subject to|requires?|with)\b"
    r"|[(（※]|ただし|但し|承認後(?:のみ)?$",
    re.I,
)
_LABEL = re.compile(r":(?: |$)|：")
_EXCEPTION = re.compile(r"\b(?:except|excluding|other than|all but|anything but|everything but|do not|don't)\b", re.I)
_REACHES_FORWARD = re.compile(r"\b(?:no|not|never|to|on|in|into|from|for|after|if|under)[ _-]", re.I)
_REACHES_BACK = re.compile(r"禁止|不可|しない|以外|除く|承認後|\b(?:prohibited|forbidden|not allowed)\b", re.I)


def list_items(lines: list[str]) -> list[str]:
    """The items, still decorated."""
    return [item for line in _chosen(lines, must_be_ticked=False) for item in _split(line)]


def granted_items(lines: list[str]) -> list[str]:
    """As `list_items`, but a qualifier stays with every item that it may apply to, so that none becomes a grant."""
    groups: list[list[str]] = []
    covers_rest = False
    for line in _chosen(lines, must_be_ticked=True):
        for item in _split(line):
            head = item.split("(")[0]
            is_label = bool(_LABEL.search(head))  # as in "after review: merge, deploy"
            if groups and (covers_rest or (_CONDITION.match(item) and not is_label)):
                groups[-1].append(item)
            else:
                groups.append([item])
            covers_rest = covers_rest or is_label or (" " in head and bool(_EXCEPTION.search(head)))
        # A label on a line of its own heads all the lines below it.
        covers_rest = covers_rest and (line.endswith((":", "：")) or groups[-1][0].endswith((":", "：")))
    return [" ".join(group) for group in groups]


def actions_in(item: str, *, is_grant: bool) -> list[str]:
    """The canonical actions of one item, which `/` or `and` may join."""
    groups = [item] if "(" in item or "（" in item else _SPACED_SLASH.split(item)
    parts = [part for group in groups for part in _slashed(group, is_grant)]
    names = []
    for part in parts:
        if is_empty(part):
            continue
        joined = [_name(piece) for piece in _AND.split(part)]
        names += joined if COMMON_ACTIONS.issuperset(joined) else [_name(part)]
    return [name for name in names if name]


def starts_with_condition(line: str) -> bool:
    return bool(_CONDITION.match(line))


def _chosen(lines: list[str], *, must_be_ticked: bool) -> list[str]:
    """The lines without bullets and check boxes. Where ticks make the choice, an unticked line is left out."""
    lines = [_BULLET.sub("", line, count=1) if _BULLET.match(line) else line for line in lines]
    boxes = [_BOX.match(line) for line in lines]
    must_be_ticked = must_be_ticked or any(box and box[1] != " " for box in boxes)
    return [
        line[box.end() :] if box else line
        for line, box in zip(lines, boxes, strict=True)
        if not (box and box[1] == " " and must_be_ticked)
    ]


def _split(line: str) -> list[str]:
    if line.startswith(("[", "［")) and "](" not in line:
        line = line[1:]
    if line.endswith(("]", "］")) and "[" not in line:
        line = line[:-1]
    return [item.strip() for item in _ITEM.findall(line) if not item.isspace()]


def _slashed(group: str, is_grant: bool) -> list[str]:
    """`no merge/deploy`, `push to feat/deploy` and `merge/deploy禁止` each qualify both sides of the slash."""
    if is_empty(group):
        return []
    parts: list[str] = _SLASHED.findall(plain(group))
    if not is_grant or len(parts) < 2:
        return parts
    if _REACHES_BACK.search(parts[-1]):
        return [" ".join(parts)]
    first = next((at for at, part in enumerate(parts) if _REACHES_FORWARD.search(part)), len(parts))
    return [*parts[:first], " ".join(parts[first:])]


def _name(part: str) -> str:
    part = id_key(part).rstrip(".。").removeprefix("and ")
    return action_name(plain(part).replace("`", "").replace("**", ""))
