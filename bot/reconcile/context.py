"""What a front end gives to `reconcile`: a repository, its own login, a memory, and the occasion."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from bot.core.config.policy import Policy
from bot.github.repo import Repo
from bot.pulls.plans import PlanThread
from bot.pulls.seen import Seen
from bot.reconcile.memory import Entry, Judgement, Memory, PlanEntry


@dataclass(frozen=True)
class Change:
    """What a webhook announced, so that a reading can tell whether GitHub's API shows it yet. Stored by these names."""

    kind: str  # "comment", "review", "issue", "pull", or "base" for a pull request that has another base
    id: int
    digest: str | None  # of its content; None once it is deleted
    updated_at: float | None  # by GitHub's clock; a review has none
    heard_at: float  # by ours
    stranger: str | None = None  # who made the change, unless GitHub shows them as a member
    may_patch: bool = True  # False if the verdict cannot depend on it, as long as its author has no write access


@dataclass(frozen=True)
class Occasion:
    """Why the pull request or issue is read. The defaults stand for an event that has just arrived."""

    changes: tuple[Change, ...] = ()
    pushed: frozenset[str] = frozenset()  # the commits that pushes announced
    head: str | None = None  # the last that any event named
    seen: Seen | None = None  # the descriptions that the event holds
    attempts: int = 0  # how many have failed
    live: bool = True  # An event has just announced a change.
    missed: bool = False  # A sweep suspects one.
    urgent: bool = True  # Someone may be waiting for the result.
    neighbour: bool = False  # The pull request just before or after it has changed.
    recheck: bool = False  # The status is compared with GitHub's, whatever the memory says.
    partial_lineage: bool = False  # The memory has yet to take in some pull requests.


class Context(Protocol):
    @property
    def repo(self) -> Repo: ...

    @property
    def number(self) -> int: ...

    @property
    def occasion(self) -> Occasion: ...

    @property
    def before(self) -> Entry | None:
        """What the memory held of this pull request at the start."""

    def login(self, *, fresh: bool = False) -> str:
        """The author of our own comments."""

    def policy(self, *, fresh: bool = False) -> Policy: ...

    def can_write(self, login: str, is_member: bool = False) -> bool: ...

    def may_write_issues(self) -> bool:
        """Whether our token may. Asking costs no request."""

    def memory(self) -> AbstractContextManager[Memory]:
        """One transaction. Never call GitHub inside it."""

    def record(self, judgement: Judgement, read_at: float) -> set[str]:
        """Puts a judgement in the memory. Returns the commits of the merge groups that the pull request is in."""

    def record_plan(self, entry: PlanEntry | None, thread: PlanThread | None) -> None:
        """Puts the issue's plan in the memory, or takes it out, and has its pull requests judged again."""


class NotYetError(Exception):
    """Nothing has failed, but GitHub does not show a change yet."""
