"""A cycle as it is saved. It holds files' content, not object ids, because git could prune the objects."""

import base64
import hashlib
import shlex
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

from bot.language import tr

SUBJECT = "Record the results of a cycle"  # of every commit that a cycle makes
OWNER = "owner"  # may speak in any conversation

Content = Annotated[
    bytes,
    BeforeValidator(lambda text: base64.b64decode(text, validate=True)),
    PlainSerializer(lambda data: base64.b64encode(data).decode(), return_type=str),
]


class Phase(StrEnum):
    IDLE = "idle"
    PREPARED = "prepared"
    RUNNING = "running"
    STAGED = "staged"


class Mode(StrEnum):
    BATCH = "batch"
    INTERACTIVE = "interactive"


@dataclass(frozen=True)
class Document:
    section: str
    participant: str | None
    path: str
    content: str | None  # None if it is not text


@dataclass(frozen=True)
class Speech:
    """A turn of the conversation, or an output that was replaced."""

    name: str
    text: str


@dataclass(frozen=True)
class Change:
    path: str
    before: Content | None  # what the branch must still hold; None for a new record
    after: Content
    entry: str | None = None  # what `--append` adds; `before` and `after` then follow the branch


@dataclass(frozen=True)
class Staged:
    changes: tuple[Change, ...]
    omitted: tuple[str, ...]
    outdated: bool = False  # a later `stage` was meant to replace this, and was refused


@dataclass(frozen=True)
class Attempt:
    """A commit that was about to be pushed. Only the remote knows whether it arrived."""

    commit: str
    parent: str
    branch: str
    blobs: dict[str, str]  # the cycle's, at the time


@dataclass(frozen=True)
class Cycle:
    id: str
    remote: str
    branch: str
    pin: str
    mode: Mode
    participants: tuple[str, ...]
    documents: tuple[Document, ...]
    started: bool = False
    submissions: dict[str, str] = field(default_factory=dict)
    corrections: tuple[str, ...] = ()
    staged: Staged | None = None
    attempts: tuple[Attempt, ...] = ()
    unstaged: tuple[Change, ...] = ()  # dropped by a later `stage`, and kept for the copy made when the cycle ends
    replaced: tuple[Speech, ...] = ()  # by a later `submit`, and kept likewise
    turns: tuple[Speech, ...] = ()
    session: str | None = None  # the one that ran `prepare`
    records_read: tuple[str, ...] = ()  # noted only for a chat, which has no other way to see a file

    @property
    def phase(self) -> Phase:
        return Phase.STAGED if self.staged else Phase.RUNNING if self.started else Phase.PREPARED

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.staged.changes if self.staged else ()

    @property
    def blobs(self) -> dict[str, str]:
        """Every staged path, with the object id that git gives its content."""
        digest = hashlib.sha1 if len(self.pin) == 40 else hashlib.sha256
        return {each.path: digest(b"blob %d\0%b" % (len(each.after), each.after)).hexdigest() for each in self.changes}

    @property
    def expect(self) -> str:
        """What `start` or `apply` is given to show that its caller saw these files, or this diff."""
        if not self.staged:
            return self.pin[:12]
        staged = [(each.path, each.entry or each.after) for each in self.changes]
        return hashlib.sha256(ascii((self.id, staged)).encode()).hexdigest()[:12]

    @property
    def outstanding(self) -> list[str]:
        """The participants who have neither submitted nor spoken."""
        heard = {*self.submissions, *(turn.name for turn in self.turns)}
        return [name for name in self.participants if name not in heard]

    @property
    def last_speaker(self) -> str | None:
        return self.turns[-1].name if self.turns else None

    @property
    def next_speaker(self) -> str:
        """The participant who has been silent longest."""
        last_turn = {turn.name: number for number, turn in enumerate(self.turns)}
        return min(self.outstanding or self.participants, key=lambda name: last_turn.get(name, -1), default=OWNER)


def next_step(cycle: Cycle | None) -> str:
    if cycle is None:
        return "handoff cycle prepare"
    if not cycle.started:
        return "handoff cycle start"
    if cycle.turns and not cycle.staged:
        name = shlex.quote(cycle.next_speaker)
        if cycle.outstanding:
            return tr("handoff cycle read {name}, then handoff cycle say {name} FILE", name=name)
        return tr("handoff cycle read {name}, then handoff cycle say {name} FILE; or handoff cycle stage", name=name)
    if cycle.outstanding:
        name = shlex.quote(cycle.outstanding[0])
        return tr("handoff cycle read {name}, then handoff cycle submit {name} FILE", name=name)
    if not cycle.staged:
        return tr("handoff cycle stage --add DEST=FILE --update DEST=FILE --append DEST=FILE --omit TEXT (any of them)")
    if cycle.staged.outdated:
        return tr(
            "The last `stage` was refused, so what was staged before it still is. Correct that `stage` and repeat it. "
            "To keep the earlier list instead: handoff cycle stage"
        )
    return "handoff cycle apply"
