"""What GitHub and git show, as plain values."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

ANSWERING_REACTIONS = ("+1", "confused")  # Any other under our login is another workflow's.


@dataclass(frozen=True)
class Repository:
    id: int
    name: str
    default_branch: str
    url: str
    archived: bool = False
    has_pulls: bool = True  # False where pull requests are turned off
    has_issues: bool = True


class Ending(StrEnum):
    MERGED = "merged"
    CLOSED = "closed"


@dataclass(frozen=True)
class Pull:
    repository: Repository
    number: int
    url: str
    title: str
    body: str
    author: str | None  # None for a deleted user
    open: bool
    merged: bool
    head: str
    branch: str
    head_repository: Repository | None  # None for a deleted fork
    base_branch: str
    base_sha: str
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None
    comment_count: int  # 0 in a listing of pull requests
    file_count: int  # likewise
    locked: bool = False  # only people with write access can comment
    by_member: bool = False  # as for a comment
    merge_commit: str | None = None  # once it is merged
    reviewers: tuple[str, ...] = ()  # the people and teams who are asked for a review, and have not given it

    @property
    def ending(self) -> Ending | None:
        return None if self.open else Ending.MERGED if self.merged else Ending.CLOSED

    @property
    def from_fork(self) -> bool:
        return self.head_repository is None or self.head_repository.id != self.repository.id


@dataclass(frozen=True)
class Issue:
    repository: str
    number: int
    url: str
    title: str
    body: str
    author: str | None
    by_member: bool  # as for a comment
    open: bool
    created_at: datetime
    updated_at: datetime
    comment_count: int
    closed_at: datetime | None = None
    locked: bool = False


@dataclass(frozen=True)
class Listed:
    """An issue or a pull request, in GitHub's list of both."""

    number: int
    open: bool
    updated_at: float
    issue: Issue | None  # None for a pull request


@dataclass(frozen=True)
class Comment:
    """A comment, or the text of a submitted review."""

    id: int
    url: str
    author: str | None
    body: str
    created_at: datetime
    updated_at: datetime | None = None  # GitHub does not say for a review
    may_have_reactions: bool = True  # of ANSWERING_REACTIONS
    is_review: bool = False
    by_member: bool = False  # GitHub shows its author as an owner, member or collaborator, which proves no access
    through_app: bool = False  # An App sent it, as itself or for a person.


@dataclass(frozen=True)
class Commit:
    sha: str
    author: str
    subject: str


class Relation(StrEnum):
    """Where a stated commit lies, seen from the live head."""

    SAME = "same"
    BEHIND = "behind"
    AHEAD = "ahead"
    DIVERGED = "diverged"
    UNKNOWN = "no such commit"


@dataclass(frozen=True)
class Drift:
    relation: Relation
    count: int = 0  # the pull request's own commits that the head has and the stated commit lacks
    commits: tuple[Commit, ...] = ()  # those commits, oldest first; may be cut short
    from_base: int = 0  # how many more came from the base branch
    same: bool = False  # whether the pull request's own change is the same at both commits
    url: str | None = None  # of the comparison
    drops_commits: bool = False  # whether the head has fewer commits of its own than the stated one, merges aside


@dataclass(frozen=True)
class Status:
    state: str
    description: str
