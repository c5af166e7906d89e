"""Which header is in force: the description, patched by the comments in order."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Literal, NamedTuple

from bot.core.actions.allowing import with_allowed
from bot.core.actions.grants import beyond_cap, target_of
from bot.core.config.policy import Policy
from bot.core.header.model import Field, Header, Value
from bot.core.names import id_key, names_item, sha_matches

SHA = Field.CURRENT_HEAD_SHA
_MOST_EARLIER = 50
GRANTS = Field.AUTHORIZED_ACTIONS
PROHIBITIONS = Field.PROHIBITED_ACTIONS
_ENDS_TURN = (Field.EXECUTOR, Field.ROLE, Field.TERMINAL_RECEIPT)


@dataclass(frozen=True)
class Source:
    """Where a header was written. Only a comment has a `comment_id`."""

    url: str
    author: str | None = None
    comment_id: int | None = None
    created_at: datetime | None = None


@dataclass(frozen=True)
class Patch:
    source: Source
    header: Header
    narrative: str | None = None  # Only a `/handoff to` or `back` has one, which may be empty.
    goes_back: bool = False
    allows: tuple[str, ...] = ()
    means_head: bool = False  # a typed `to`, `back` or `finish` whose commit no reply has recorded yet


class Turn(NamedTuple):
    """Who had the work while it could be pushed."""

    values: Mapping[Field, Value]  # the executor, the role and the grants
    ends_default_grants: bool
    handover: int | None  # the comment that it began with
    sha: str | None  # the commit that it ended at


@dataclass(frozen=True)
class Conflict:
    source: Source
    stated_id: str


@dataclass(frozen=True)
class Fold:
    """The header in force (None when no text has one), and where each of its fields came from."""

    header: Header | None = None
    origins: Mapping[Field, Source] = field(default_factory=dict)
    work_item: str | None = None  # the last ID in force; it outlasts a cleared field, so another ID still conflicts
    conflict: Conflict | None = None
    newest: Source | None = None
    description: Patch | None = None  # the description's header, unless a later work item has replaced it
    handover: Source | None = None  # the last `/handoff to` or `back`
    narrative: Patch | None = None  # the last of those that told its story
    changed_hands: bool = False  # whether a patch has named another executor than the first header did
    ends_default_grants: bool = False  # whether any text has stated grants, a role or a receipt
    earlier: tuple[Header, ...] = ()  # the last header of each work item that a later one has replaced
    renewed: Source | None = None  # the last patch that replaced one
    turn_before: Turn | None = None  # what `back` restores
    turn_restored: Turn | None = None  # if the last handover was a `back`
    awaits_head: Source | None = None  # a patch that `means_head`, unless a later one has given a SHA
    refused: tuple[str, ...] = ()  # what the newest patch would have allowed beyond the role's cap
    plan: Source | None = None  # the plan that names the work
    id_from: Literal["plan", "branch"] | None = None  # if the pull request's own texts give no ID

    @property
    def is_only_an_id(self) -> bool:
        """Whether the branch's name is all there is."""
        return self.id_from == "branch" and self.newest is None

    def laid_over(self, header: Header, source: Source) -> "Fold":
        """With these values in force, and nothing else changed."""
        origins = {**self.origins, **dict.fromkeys(header.values, source)}
        return replace(self, header=merge([self.header or Header(), header]), origins=origins)


def fold(patches: Iterable[Patch], policy: Policy | None = None) -> Fold:
    return last[0] if (last := deque(fold_steps(patches, policy or Policy()), maxlen=1)) else Fold()


def fold_steps(patches: Iterable[Patch], policy: Policy) -> Iterator[Fold]:
    """The fold after each patch."""
    state = Fold()
    for patch in patches:
        before = state
        if patch.goes_back:
            state = _go_back(state, patch, policy)
        else:
            state = _apply(state, patch if patch.narrative is None else _as_handover(state, patch, policy))
        if state.newest is patch.source:  # Otherwise it conflicted, or could not be used.
            state = _allow(state, patch, policy) if patch.allows else state
            state = _note_turn(before, state, patch, policy)
        yield state


def merge(headers: Iterable[Header]) -> Header:
    """Later headers laid over earlier ones, field by field."""
    merged = Header()
    for header in headers:
        values, replaced = {**merged.values, **header.values}, set(header.values)
        adds = merged.adds_prohibitions and PROHIBITIONS not in replaced
        if header.adds_prohibitions:
            values[PROHIBITIONS] = tuple(dict.fromkeys(merged.items(PROHIBITIONS) + header.items(PROHIBITIONS))) or None
            replaced.discard(PROHIBITIONS)
            adds = merged.adds_prohibitions or PROHIBITIONS not in merged.values
        kept = {name: problem for name, problem in merged.problems.items() if name not in replaced}
        unfilled = (header if GRANTS in header.values else merged).grants_unfilled
        merged = Header(values, {**kept, **header.problems}, adds, unfilled)
    return merged


def overridden_at(state: Fold, head: str) -> datetime | None:
    """When a comment overrode a description whose SHA is the live head, if one did.

    If the head commit is newer than that, the description must have been edited later: see `revive_description`.
    """
    if not (state.header and state.description and names_head(state.description.header, head)):
        return None
    return None if names_head(state.header, head) else state.origins[SHA].created_at


def revive_description(state: Fold) -> Fold:
    """The fold with the description's SHA in force again, and nothing else of it."""
    assert state.header and state.description
    return state.laid_over(Header({SHA: state.description.header.values[SHA]}), state.description.source)


def names_head(header: Header, head: str) -> bool:
    stated = header.text(SHA)
    return stated is not None and SHA not in header.problems and sha_matches(stated, head)


def _as_handover(state: Fold, patch: Patch, policy: Policy) -> Patch:
    """A handover inherits neither the grants nor the receipt, even if the executor keeps its name."""
    before = state.header or Header()
    role = merge([before, patch.header]).text(Field.ROLE)
    fresh: dict[Field, Value] = {GRANTS: tuple(sorted(policy.cap_of(role) or ())) or None}
    if Field.TERMINAL_RECEIPT in before.values:
        fresh[Field.TERMINAL_RECEIPT] = None
    return replace(patch, header=replace(merge([Header(fresh), patch.header]), grants_unfilled=False))


def _grants(state: Fold, policy: Policy) -> tuple[str, ...]:
    return (state.header or Header()).items(GRANTS) if state.ends_default_grants else policy.default_actions


def _grants_push(state: Fold, policy: Policy) -> bool:
    return any("push" in (item, (target_of(item) or ("",))[0]) for item in _grants(state, policy))


def _note_turn(before: Fold, after: Fold, patch: Patch, policy: Policy) -> Fold:
    """Remembers who had the work, if this patch has taken `push` away by handing it on or by finishing it."""
    old = before.header or Header()
    hands_on = patch.narrative is not None or any(_changes(old, patch.header, name) for name in _ENDS_TURN)
    if (
        hands_on
        and after.renewed is before.renewed
        and _grants_push(before, policy)
        and not _grants_push(after, policy)
    ):
        values = {name: old.values.get(name) for name in (Field.EXECUTOR, Field.ROLE, GRANTS)}
        began, sha = before.handover.comment_id if before.handover else None, (after.header or old).text(SHA)
        return replace(after, turn_before=Turn(values, before.ends_default_grants, began, sha))
    return after


def _go_back(state: Fold, patch: Patch, policy: Policy) -> Fold:
    """Work that was never handed on only gets its next action and its story, provided that it can be pushed."""
    if (turn := state.turn_before) is None:
        told = replace(state, narrative=patch) if patch.narrative else state
        return _apply(told, replace(patch, narrative=None)) if _grants_push(state, policy) else state
    restored = merge([Header({**turn.values, Field.TERMINAL_RECEIPT: None}), patch.header])
    after = _apply(state, replace(patch, header=restored))
    if after.newest is not patch.source:
        return after
    ends_defaults = turn.ends_default_grants or _states_authority(patch.header)
    header = (after.header or Header()) if ends_defaults else replace(after.header or Header(), grants_unfilled=True)
    after = replace(after, turn_before=None, turn_restored=turn)
    return replace(after, header=header.without_blanks(), ends_default_grants=ends_defaults)


def _allow(state: Fold, patch: Patch, policy: Policy) -> Fold:
    if refused := beyond_cap(patch.allows, (state.header or Header()).text(Field.ROLE), policy):
        return replace(state, refused=refused)
    grants = Header({GRANTS: with_allowed(_grants(state, policy), patch.allows)})
    return replace(state.laid_over(grants, patch.source), ends_default_grants=True)


def _apply(state: Fold, patch: Patch) -> Fold:
    stated_id = patch.header.text(Field.WORK_ITEM_ID)
    if stated_id and state.work_item and id_key(stated_id) != id_key(state.work_item):
        old = state.work_item
        if any(names_item(item, old) for item in patch.header.items(Field.PREDECESSOR_WORK_ITEM)):
            earlier = (
                *state.earlier[-_MOST_EARLIER + 1 :],
                merge([state.header or Header(), Header({Field.WORK_ITEM_ID: old})]),
            )
            state = replace(state, header=None, origins={}, work_item=None, description=None, narrative=None)
            state = replace(state, earlier=earlier, renewed=patch.source, turn_before=None, awaits_head=None)
        elif names_item(stated_id, old):
            stated_id = old
            patch = replace(patch, header=merge([patch.header, Header({Field.WORK_ITEM_ID: stated_id})]))
        else:
            return replace(state, conflict=Conflict(patch.source, stated_id))

    before = state.header or Header()
    change = merge([_lapsed(before, patch.header), patch.header])
    return Fold(
        header=merge([before, change]),
        origins={**state.origins, **dict.fromkeys(change.values, patch.source)},
        work_item=stated_id or state.work_item,
        conflict=None if stated_id else state.conflict,
        newest=patch.source,
        description=patch if patch.source.comment_id is None else state.description,
        handover=state.handover if patch.narrative is None else patch.source,
        narrative=patch if patch.narrative else state.narrative,
        changed_hands=state.changed_hands or bool(state.newest and _changes(before, patch.header, Field.EXECUTOR)),
        earlier=state.earlier,
        renewed=state.renewed,
        turn_before=state.turn_before,
        turn_restored=state.turn_restored if patch.narrative is None else None,
        awaits_head=None if SHA in patch.header.values else patch.source if patch.means_head else state.awaits_head,
        ends_default_grants=state.ends_default_grants or _states_authority(patch.header),
    )


def _states_authority(header: Header) -> bool:
    return header.revokes_grants or any(map(header.text, (GRANTS, Field.ROLE, Field.TERMINAL_RECEIPT)))


def _changes(before: Header, patch: Header, name: Field) -> bool:
    return name in patch.values and id_key(patch.text(name) or "") != id_key(before.text(name) or "")


def _lapsed(before: Header, patch: Header) -> Header:
    """Returns a patch that clears the inherited fields which no longer apply.

    The grants are cleared by a new executor, role or receipt. The receipt is cleared by a new executor.
    """
    changes = partial(_changes, before, patch)
    finished = changes(Field.TERMINAL_RECEIPT) and patch.text(Field.TERMINAL_RECEIPT) is not None
    ends = {
        Field.AUTHORIZED_ACTIONS: changes(Field.EXECUTOR) or changes(Field.ROLE) or finished,
        Field.TERMINAL_RECEIPT: changes(Field.EXECUTOR),
    }
    return Header({name: None for name, ended in ends.items() if ended and name in before.values})
