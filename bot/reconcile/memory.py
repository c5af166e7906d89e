"""What a front end remembers of one repository. No verdict depends on it: it spares calls and doubled writes."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bot.core.gate.commit_status import PullVerdict
from bot.core.gate.report import Report
from bot.core.lineage import Lineage, Lookup, Member
from bot.core.model import Pull, Status
from bot.core.work import Work
from bot.pulls.progress import of_thread
from bot.pulls.thread import Thread

# A reading just after a change may have missed it: GitHub's times are whole seconds, and its lists trail.
SETTLED_SECONDS = 5
# By pull request number: a verdict to use instead of the remembered one, or None to leave that pull request out.
Corrections = Mapping[int, PullVerdict | None]


@dataclass(frozen=True)
class Entry:
    head: str
    member: Member
    verdict: PullVerdict
    trailing: bool  # whether the branch had already moved beyond `head`
    issues: tuple[int, ...] = ()  # those that are its plans, or may become them
    described: str | None = None  # the digest of what its description has for the summary to keep
    # The memory fills these in.
    last_item: str | None = None  # the last work item that it was seen on
    updated_at: float | None = None  # as GitHub gave it
    checked_at: float | None = None


@dataclass(frozen=True)
class Judgement:
    thread: Thread
    report: Report
    entry: Entry  # what the memory should hold
    siblings: Corrections  # where the memory is wrong about who else has this head
    new_head: bool = False  # the head has just been pushed, so it has no status yet

    @property
    def pull(self) -> Pull:
        return self.thread.pull

    @property
    def work(self) -> Work | None:
        """None for what no board goes by."""
        counts = self.entry.member.insider and (self.pull.open or self.pull.merged)
        return of_thread(self.thread, self.report, insider=True) if counts else None


@dataclass(frozen=True)
class PlanEntry:
    """An issue that holds a plan. Stored by these names."""

    number: int
    open: bool
    work_item: str
    receipt: str | None
    branch: str | None  # if `start` has claimed it, as of the last reading
    updated_at: float  # as GitHub gave it
    checked_at: float

    def is_settled_at(self, updated_at: float) -> bool:
        """Whether this is the issue as of that change, read long enough after it."""
        return self.updated_at == updated_at and self.checked_at > updated_at + SETTLED_SECONDS


class Write(NamedTuple):
    """A comment that was lately written, or begun. GitHub's lists may not show it yet."""

    comment: int | None  # None until GitHub has confirmed a new comment
    digest: str | None  # None once the comment is deleted
    at: float


class Memory(Lookup, Protocol):
    def verdicts_on(self, sha: str) -> list[PullVerdict]:
        """Those of the open pull requests with this head."""

    def taking(self, plan: PlanEntry) -> list[Member]:
        """The team's pull requests that close the plan or are on its work item, oldest first."""

    def groups(self, number: int) -> set[str]: ...

    def status(self, sha: str) -> Status | None:
        """The one last written. None means that GitHub must be asked."""

    def set_status(self, sha: str, status: Status | None) -> None: ...

    def last_write(self, subject: str) -> Write | None: ...

    def note_write(self, subject: str, comment: int | None, digest: str | None) -> None: ...

    def answered(self, comments: Collection[int]) -> set[int]: ...

    def mark_answered(self, comment: int, outsider: str | None = None) -> None: ...

    def answers_to_outsiders(self, since: float) -> Counter[str]: ...

    def record_check(self, number: int, comment_id: int, report: Report) -> None: ...

    def record_catches(self, number: int, report: Report, lineage: Lineage) -> None: ...
