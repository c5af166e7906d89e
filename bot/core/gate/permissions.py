"""What a header's two action lists were understood to allow and to prohibit."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.core.actions.grants import is_withheld, target_of
from bot.core.actions.prohibitions import PLAIN, names_custom, prohibited_by
from bot.core.actions.vocabulary import ACTIONS, TRUNKS, Kind
from bot.core.actions.words import COMMON_ACTIONS, hyphenated, kinds_of, words_in
from bot.core.gate.location import Location
from bot.core.header.fold import GRANTS, PROHIBITIONS
from bot.core.header.model import Field, Header
from bot.core.message import Message, Topic

ALWAYS_ALLOWED = frozenset({"read", "comment"})
NOWHERE = Location(branch="", head="")  # for a text that is read apart from any branch
_MOST_NAMED = 5


@dataclass(frozen=True)
class Permissions:
    """The field names are JSON keys."""

    may: tuple[str, ...]
    may_not: tuple[str, ...]
    not_understood: tuple[str, ...]


def permissions(header: Header, location: Location) -> Permissions:
    grants, prohibitions = header.items(GRANTS), header.items(PROHIBITIONS)
    withheld = [item for item in grants if is_withheld(item)]
    # What one item grants, another in the same list can take back: `push, merge; merge needs approval`.
    known = {action for item in (*prohibitions, *withheld) for action in _listed(item, location)}
    granted = [name for item in grants if not is_withheld(item) for name in _granted_by(item, location)]
    ruled_out = {*prohibitions, *known, *(["force-push"] if "push" in known else [])}
    # A custom or a narrower prohibition is shown as it was written.
    others = [item for item in prohibitions if item not in COMMON_ACTIONS and not _listed(item, location)]
    unclear = [*_unclear_grants(header, location), *filter(_is_unclear, prohibitions)]
    custom = [name for name in granted if name not in COMMON_ACTIONS and not target_of(name)]
    return Permissions(
        tuple(dict.fromkeys(name for name in granted if name not in ruled_out)),
        (*(action for action in ACTIONS if action in known), *others),
        tuple(dict.fromkeys([*unclear, *custom])),
    )


def is_prohibited(action: str, header: Header, location: Location) -> bool:
    if action in COMMON_ACTIONS:
        return any(action in _prohibited(item, location) for item in header.items(PROHIBITIONS))
    return any(names_custom(item, action) for item in header.items(PROHIBITIONS))


def wording_notes(header: Header, location: Location) -> Iterator[tuple[Field, Message]]:
    """Notes on grants that were too unclear to grant, and on unclear prohibitions that hold."""
    if unclear := _unclear_grants(header, location):
        yield GRANTS, Topic.UNCLEAR_GRANT(items=tuple(unclear[:_MOST_NAMED]))
    holding = {item: _listed(item, location) for item in header.items(PROHIBITIONS) if _is_unclear(item)}
    for item in [item for item, actions in holding.items() if actions][:_MOST_NAMED]:
        yield PROHIBITIONS, Topic.UNCLEAR_PROHIBITION(item=item, actions=tuple(sorted(holding[item])))


def _prohibited(item: str, location: Location) -> set[str]:
    for name in location.repositories:
        item = item.replace(hyphenated(name), "origin") if "/" in name else item  # It would look like another branch.
    return prohibited_by(item, location.branch)


def _listed(item: str, location: Location) -> set[str]:
    """The known actions that an item prohibits, without those that go without saying."""
    actions = _prohibited(item, location) - ALWAYS_ALLOWED
    return actions - {"force-push"} if "push" in actions else actions


def _granted_by(item: str, location: Location) -> list[str]:
    """The item's own name and, for `push to BRANCH` on that branch or `merge to BASE`, the action too.

    A rebase onto the base or a trunk is the ordinary rebase.
    """
    action, branch = target_of(item) or ("", "")
    live = {"merge": location.base, **dict.fromkeys(("push", "force-push", "commit", "edit"), location.branch)}
    live["rebase"] = branch if branch in TRUNKS else location.base
    return [action, item] if branch and branch == hyphenated(live.get(action) or "") else [item]


def _unclear_grants(header: Header, location: Location) -> list[str]:
    """The items that seem to be about known actions, and neither grant them nor plainly deny them."""
    unclear = []
    for item in header.items(GRANTS):
        if item in COMMON_ACTIONS or (not is_withheld(item) and len(_granted_by(item, location)) > 1):
            continue
        kinds = kinds_of(words_in(item))
        is_denial = Kind.NEGATION in kinds and not _is_unclear(item)
        if not is_denial and (is_withheld(item) or Kind.ACTION in kinds or kinds - {Kind.FILLER} == {Kind.ALL}):
            unclear.append(item)
    return unclear


def _is_unclear(item: str) -> bool:
    """Whether a prohibition has a condition or unknown words."""
    understood = {Kind.ACTION, Kind.CHANGE, Kind.FORCE, Kind.TO, Kind.PLACE, Kind.HERE, Kind.THING}
    return not kinds_of(words_in(item)) <= PLAIN | understood | {Kind.BRANCH, Kind.TRUNK, Kind.ELSEWHERE}
