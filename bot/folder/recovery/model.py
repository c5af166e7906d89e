"""What a snapshot is made of."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

DAY = 24 * 60 * 60
LIFETIME = 14 * DAY


class Version(NamedTuple):
    mode: int
    blob: str

    @property
    def algorithm(self) -> str:
        return "sha256" if len(self.blob) == 64 else "sha1"

    def holds(self, data: bytes) -> bool:
        return blob_name(data, self.algorithm) == self.blob


NOT_COPIED = Version(0, "")


class Entry(NamedTuple):
    """One path. None means that there was no such file."""

    base: Version | None  # in HEAD
    staged: Version | None
    work: Version | None
    intent_to_add: bool = False
    sides: tuple[Version, ...] = ()  # the index's stages, during a conflict

    @property
    def versions(self) -> list[Version]:
        return [one for one in (self.base, self.staged, self.work, *self.sides) if one and one != NOT_COPIED]


class Snapshot(NamedTuple):
    id: str
    taken_at: float
    label: str
    root: str
    paths: tuple[str, ...]
    skipped: tuple[str, ...]
    owners: Mapping[str, Sequence[str]]


class Record(NamedTuple):
    snapshot: Snapshot
    entries: dict[str, Entry]


def blob_name(data: bytes, algorithm: str = "sha1") -> str:
    """Git's name for these bytes."""
    hashed = hashlib.new(algorithm, b"blob %d\0" % len(data), usedforsecurity=False)
    hashed.update(data)
    return hashed.hexdigest()


def read_entry(content: Any) -> Entry:
    """Builds an entry from its JSON form."""
    *versions, intent_to_add, sides = content
    base, staged, work = (Version(*one) if one else None for one in versions)
    return Entry(base, staged, work, intent_to_add, tuple(Version(*side) for side in sides))
