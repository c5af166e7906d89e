"""Work as `list` and `report` show it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.core.gate.verdict import Verdict
from bot.core.header.fold import Fold
from bot.core.header.model import Field, Header
from bot.core.model import Issue, Pull
from bot.core.names import id_key


@dataclass(frozen=True)
class Plan:
    """An issue whose header names a work item."""

    issue: Issue
    fold: Fold

    @property
    def header(self) -> Header:
        return self.fold.header or Header()

    @property
    def key(self) -> str:
        return id_key(self.header.text(Field.WORK_ITEM_ID) or "")


class Ci(StrEnum):
    FAILED = "failed"
    RUNNING = "running"
    PASSED = "passed"
    NONE = "none"
    UNKNOWN = "unknown"


# The first two come before any lineage state.
STATES = ("waiting", "blocked", "active", "planned", "done", "paused", "superseded")


@dataclass(frozen=True)
class Item:
    """One row of `list`. The field names are JSON keys."""

    work_item: str | None
    repository: str
    number: int
    url: str
    title: str
    state: str
    created_at: datetime
    verdict: Verdict | None = None
    reason: str | None = None  # for a verdict that does not pass
    executor: str | None = None
    ci: Ci | None = None
    blockers: str | None = None
    next_action: str | None = None
    duplicates: tuple[str, ...] = ()  # the other open pull requests on this ID, as `owner/name#number`


class Happening(StrEnum):
    PLANNED = "planned"
    OPENED = "opened"
    CONTINUED = "continued"  # under a new ID
    HANDED_OVER = "handed_over"
    APPROVED = "approved"
    FINISHED = "finished"
    MERGED = "merged"
    CLOSED = "closed"


@dataclass(frozen=True)
class Event:
    """One line of `report`. The field names are JSON keys."""

    at: datetime
    kind: Happening
    url: str
    work_item: str | None
    executor: str | None = None
    role: str | None = None
    by: str | None = None  # a login
    text: str | None = None  # a receipt, a narrative, or the actions that were approved
    sha: str | None = None


@dataclass(frozen=True)
class Chapter:
    """The history of one plan or pull request."""

    repository: str
    place: Issue | Pull
    events: tuple[Event, ...]
