"""The pull requests before and after this one."""

import difflib
import graphlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple, Protocol

from bot.core.header.fold import Fold
from bot.core.header.model import Field, Header
from bot.core.message import Message, Topic
from bot.core.model import Pull
from bot.core.names import id_key, without_remark

SHOWN = 50
MAX_LINKS = 100  # per field; keeps one header from making every look-up huge
_NAME = r"[A-Za-z0-9][\w.-]{0,99}/[\w.-]{1,100}"
_REFERENCE = re.compile(
    rf"(?P<text>(?:(?P<short>{_NAME})#|https?://[\w.:-]{{1,200}}/(?P<long>{_NAME})/pull/)(?P<number>\d{{1,9}}))(?:[/?#]\S*)?",
    re.ASCII,
)


class State(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    SUPERSEDED = "superseded"
    DONE = "done"
    PLANNED = "planned"
    ELSEWHERE = "elsewhere"  # a pull request that a link field names by its address


@dataclass(frozen=True)
class Member:
    """All that lineage knows of one pull request. Its relatives need a new summary exactly when this changes."""

    number: int
    open: bool
    merged: bool
    insider: bool
    work_item: str | None = None
    executor: str | None = None
    receipt: str | None = None
    predecessors: tuple[str, ...] = ()
    successors: tuple[str, ...] = ()
    earlier: tuple["Member", ...] = ()  # the work items that it was on before
    # These two are given only where several repositories may be traced together.
    repository: str = ""
    opened: float = 0

    @property
    def parts(self) -> tuple["Member", ...]:
        """One member for each of its work items, in order."""
        return (*(replace(part, repository=self.repository, opened=self.opened) for part in self.earlier), self)

    @property
    def keys(self) -> set[str]:
        """Every work item that it is or was on, or links to."""
        return {key for part in self.parts if part.work_item for key in (part.key, *part.linked_keys)}

    @property
    def key(self) -> str:
        return id_key(self.work_item or "")

    @property
    def linked_keys(self) -> set[str]:
        keys = {id_key(item) for item in self.predecessors + self.successors}
        return keys | set(map(without_remark, keys))


class Reference(NamedTuple):
    text: str  # which is safe to print as it is, and which GitHub shows as a link
    repository: str
    number: int


def reference_in(item: str) -> Reference | None:
    """A pull request named as `owner/repo#12` or by its address."""
    found = _REFERENCE.fullmatch(item)
    return Reference(found["text"], found["short"] or found["long"], int(found["number"])) if found else None


class Lookup(Protocol):
    def touching(self, keys: Collection[str]) -> Iterable[Member]:
        """The pull requests that are on one of these work items, or link to one."""

    def recent_ids(self) -> Iterable[str]:
        """Work items that a mistyped link may have meant."""


@dataclass(frozen=True)
class Node:
    work_item: str
    state: State
    member: Member | None = None  # None while planned, and for a pull request elsewhere

    @property
    def reference(self) -> Reference | None:
        return reference_in(self.work_item) if self.state is State.ELSEWHERE else None


@dataclass(frozen=True)
class Lineage:
    nodes: tuple[Node, ...] = ()  # the nearest ones, predecessors first
    edges: tuple[tuple[Node, Node], ...] = ()
    own: Node | None = None
    hidden: int = 0
    notes: tuple[Message, ...] = ()
    rivals: tuple[Member, ...] = ()

    @property
    def before(self) -> list[Node]:
        return [source for source, target in self.edges if target == self.own]

    @property
    def ancestors(self) -> list[Node]:
        """All shown pull requests that lead to this one, earliest first."""
        found = {self.own}
        while earlier := {source for source, target in self.edges if target in found} - found:
            found |= earlier
        return [node for node in self.nodes if node in found and node != self.own]

    @property
    def after(self) -> list[Node]:
        return [target for source, target in self.edges if source == self.own]


def member_of(pull: Pull, state: Fold, insider: bool) -> Member:
    def part(header: Header) -> Member:
        text, links = header.text, (Field.PREDECESSOR_WORK_ITEM, Field.SUCCESSOR_WORK_ITEM)
        before, after = (header.items(name)[:MAX_LINKS] for name in links)
        named = text(Field.WORK_ITEM_ID), text(Field.EXECUTOR), text(Field.TERMINAL_RECEIPT)
        return Member(pull.number, False, False, insider, *named, before, after)

    own = part(state.header or Header())
    return replace(own, open=pull.open, merged=pull.merged, earlier=tuple(map(part, state.earlier)))


class _Graph(NamedTuple):
    items: Mapping[str, list[Member]]  # by work item, oldest first
    links: Mapping[tuple[str, str], str]
    nodes: Mapping[str, list[Node]]
    edges: list[tuple[Node, Node]]
    own: Node


def trace(own: Member, lookup: Lookup) -> Lineage:
    if not own.work_item:
        return Lineage()
    items, links, nodes, edges, own_node = _graph(own, lookup)
    reachable = _by_distance(own_node, (way for a, b in edges for way in ((a, b), (b, a))))
    shown = set(reachable[:SHOWN])
    order, cycle = _order(items, links)
    rivals = tuple(member for member in items[own.key] if _are_rivals(own, member))
    return Lineage(
        nodes=tuple(node for key in order for node in nodes[key] if node in shown),
        edges=tuple(edge for edge in edges if shown.issuperset(edge)),
        own=own_node,
        hidden=len(reachable) - len(shown),
        notes=(*_link_notes(own, items, lookup), *_notes(own, rivals, [nodes[key][0].work_item for key in cycle])),
        rivals=rivals,
    )


def relatives(own: Member, lookup: Lookup) -> Iterator[tuple[int, bool]]:
    """The pull requests whose lineage shows this one, each with whether it comes just before or after."""
    lineage = trace(own, lookup)
    neighbours = lineage.before + lineage.after
    for node in lineage.nodes:
        if node.member and node.member.number != own.number and (own.insider or not node.member.insider):
            yield node.member.number, node in neighbours


def following(own: Member, lookup: Lookup) -> list[Member]:
    """`own`, and every part of a pull request that it leads to, however far."""
    if not own.work_item:
        return [own]
    graph = _graph(own, lookup)
    return [node.member for node in _by_distance(graph.own, graph.edges) if node.member]


def _graph(own: Member, lookup: Lookup) -> _Graph:
    items: dict[str, list[Member]] = defaultdict(list)
    for member in sorted(_family(own, lookup), key=lambda member: (member.opened, member.number)):
        for part in member.parts:
            items[part.key].append(part)
    links = _links(items)
    continued = {source for source, target in links if target in items}

    nodes = {
        key: [Node(m.work_item or "", _state(m, key in continued or m is not members[-1]), m) for m in members]
        for key, members in items.items()
    }
    for (source, target), label in links.items():
        outside = Node(label, State.ELSEWHERE if reference_in(label) else State.PLANNED)
        nodes.setdefault(target if source in items else source, [outside])
    edges = [pair for chain in nodes.values() for pair in pairwise(chain)]
    edges += [(nodes[source][-1], nodes[target][0]) for source, target in links]
    return _Graph(items, links, nodes, edges, next(node for node in nodes[own.key] if node.member is own))


def _family(own: Member, lookup: Lookup) -> list[Member]:
    """Everything joined to `own` by work items. An insider's family leaves outsiders out."""
    family = {(own.repository, own.number): own}
    seen: set[str] = set()
    keys = own.keys
    while keys:
        seen |= keys
        found = {
            (m.repository, m.number): m for m in lookup.touching(keys) if m.work_item and (m.insider or not own.insider)
        }
        keys = {key for place, member in found.items() if place not in family for key in member.keys} - seen
        family |= {place: member for place, member in found.items() if place not in family}
    return list(family.values())


def _links(items: Mapping[str, list[Member]]) -> dict[tuple[str, str], str]:
    """Maps each link, as (earlier key, later key), to the name that it gives. An unknown predecessor makes no link."""
    links: dict[tuple[str, str], str] = {}
    for key, members in items.items():
        for member in members:
            links.update({(_linked(item, items), key): item for item in member.predecessors})
            links.update({(key, _linked(item, items)): item for item in member.successors})
    return {(a, b): name for (a, b), name in links.items() if a != b and (a in items or reference_in(name))}


def _linked(item: str, known: Collection[str]) -> str:
    key = id_key(item)
    return key if key in known or without_remark(key) not in known else without_remark(key)


def _state(member: Member, continued: bool) -> State:
    if member.merged or member.receipt:
        return State.DONE
    if member.open:
        return State.ACTIVE
    return State.SUPERSEDED if continued else State.PAUSED


def _by_distance(start: Node, edges: Iterable[tuple[Node, Node]]) -> list[Node]:
    neighbours = defaultdict(list)
    for source, target in edges:
        neighbours[source].append(target)
    found, seen = [start], {start}
    for node in found:
        new = [other for other in dict.fromkeys(neighbours[node]) if other not in seen]
        seen.update(new)
        found.extend(new)
    return found


def _order(keys: Iterable[str], links: Iterable[tuple[str, str]]) -> tuple[list[str], list[str]]:
    """The work items with predecessors first, and a cycle if that is impossible."""
    graph: dict[str, list[str]] = {key: [] for key in keys}
    for source, target in links:
        graph.setdefault(target, []).append(source)
    try:
        return list(graphlib.TopologicalSorter(graph).static_order()), []
    except graphlib.CycleError as error:
        return list(graph), error.args[1]


def _are_rivals(one: Member, other: Member) -> bool:
    at_work = all(member.open and member.executor and not member.receipt for member in (one, other))
    return at_work and id_key(one.executor or "") != id_key(other.executor or "")


def _link_notes(own: Member, items: Mapping[str, list[Member]], lookup: Lookup) -> Iterator[Message]:
    unknown = [
        item
        for item in own.predecessors + own.successors
        if _linked(item, items) not in items and not reference_in(item)
    ][:5]
    known = {id_key(item): item for item in lookup.recent_ids() if id_key(item) not in items} if unknown else {}
    for item in unknown:
        near = difflib.get_close_matches(id_key(item), known, n=1, cutoff=0.8)
        if near:
            yield Topic.MISTYPED_ITEM(item=item, near=known[near[0]])
        elif item in own.predecessors:
            yield Topic.UNKNOWN_ITEM(item=item)


def _notes(own: Member, rivals: Iterable[Member], cycle: list[str]) -> Iterator[Message]:
    for rival in rivals:
        yield Topic.RIVAL(number=rival.number, executor=rival.executor, later=max(own.number, rival.number))
    if cycle:
        yield Topic.LINK_CYCLE(cycle=" → ".join(f"`{item}`" for item in cycle))
    if not own.open and not own.receipt:
        yield Topic.NO_RECEIPT()
