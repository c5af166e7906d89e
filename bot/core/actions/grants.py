"""What one item of `AUTHORIZED_ACTIONS` grants."""

import re
from collections.abc import Sequence

from bot.core.actions.vocabulary import FINAL, Kind
from bot.core.actions.words import COMMON_ACTIONS, Word, action_name, kinds_of, words_in

QUALIFIERS = frozenset({Kind.NEGATION, Kind.EXCEPT, Kind.CONDITION, Kind.CONDITION_END})

_BRANCH = r"(?:origin[-/])?(?P<branch>[a-z0-9][a-z0-9./-]*?)"
_TARGETS = (
    re.compile(
        rf"(?P<action>.{{1,30}}?)-(?:to|into|onto|on|(?=origin-))-?(?:the-)?(?:branch-)?{_BRANCH}(?:-branch)?(?:-only)?"
    ),
    re.compile(rf"{_BRANCH}-?(?:ブランチ)?(?:への|へ|に)-?(?P<action>.{{1,30}})"),
)
_LONGEST_TARGET = 300


def target_of(name: str) -> tuple[str, str] | None:
    """The known action and the place in `push-to-feat/refund` or `mainへのマージ`."""
    for pattern in _TARGETS if len(name) <= _LONGEST_TARGET else ():
        if (found := pattern.fullmatch(name)) and (action := action_name(found["action"])) in COMMON_ACTIONS:
            return action, found["branch"]
    return None


def qualifiers_in(words: Sequence[Word]) -> list[int]:
    """Where the words negate, set a condition, or leave an action to someone else."""
    kinds = kinds_of(words)
    doubtful = {Kind.DECIDER, Kind.LINK, Kind.YES} if Kind.UNKNOWN in kinds else {Kind.DECIDER}
    if Kind.DECIDER in kinds and kinds <= {Kind.DECIDER, Kind.FILLER, Kind.LINK, Kind.BOTH, Kind.OPEN, Kind.CLOSE}:
        return list(range(len(words)))
    actions = [at for at, word in enumerate(words) if word.action]
    first = actions[0] if actions else len(words)
    # Before an action, only the final ones are in doubt: "only Aki can merge", but not "ask for review".
    start = 0 if actions and words[first].action in FINAL else first + 1
    return [
        at
        for at, word in enumerate(words)
        if word.kind in QUALIFIERS or (at >= start and (word.kind in doubtful or word.text == "approval"))
    ]


def is_withheld(name: str) -> bool:
    """Whether an item grants nothing, not even to someone who asks in its words."""
    if name in COMMON_ACTIONS:
        return False
    if "(" in name or "?" in name:
        return True
    if (target := target_of(name)) and "/" in target[1]:
        return False  # A branch may have any word in its name.
    words = words_in(name)
    found = qualifiers_in(words)
    is_custom_name = name.isascii() and Kind.ACTION not in kinds_of(words)  # such as `build-no-cache`
    return bool(found) and (found[0] == 0 or not is_custom_name)
