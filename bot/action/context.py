"""The Action's `Context` and `Memory` for `reconcile`: a few dictionaries that last as long as the run."""

from collections import Counter
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from bot import clock
from bot.action.listing import Described, Listing, named_in_summary
from bot.core.config.policy import Policy
from bot.core.gate.commit_status import PullVerdict
from bot.core.gate.report import Report
from bot.core.lineage import Lineage, Member, member_of
from bot.core.markers import ACTIONS_LOGIN
from bot.core.model import Status
from bot.core.work import Work
from bot.github.repo import Repo
from bot.language import switch_to
from bot.pulls.plans import PlanThread
from bot.pulls.policy import load_policy
from bot.pulls.progress import of_judged_plan
from bot.pulls.thread import discussion
from bot.reconcile.answers import needs_reply
from bot.reconcile.context import Occasion
from bot.reconcile.judging import read_thread
from bot.reconcile.memory import Judgement, PlanEntry, Write


@dataclass
class Known:
    """What all readings of a run share."""

    listing: Listing
    writers: dict[str, bool] = field(default_factory=dict)
    groups: dict[str, int] = field(default_factory=dict)  # each merge group's commit, and its pull request
    works: dict[int, Work | None] = field(default_factory=dict)  # of all that has been read, for the board


@dataclass
class Sent:
    """What has been written to one pull request or plan. It outlasts a failed attempt, so nothing is posted twice."""

    writes: dict[str, Write] = field(default_factory=dict)
    answers: dict[int, str | None] = field(default_factory=dict)  # each comment, and its author if an outsider


@dataclass
class Reading:
    """One reading of a pull request or an issue. It is its own memory, and starts with no verdict and no status."""

    repo: Repo
    number: int
    occasion: Occasion
    known: Known
    sent: Sent = field(default_factory=Sent)
    judgement: Judgement | None = None
    entry: PlanEntry | None = None
    statuses: dict[str, Status | None] = field(default_factory=dict)
    before = None

    def login(self, *, fresh: bool = False) -> str:
        return ACTIONS_LOGIN

    @cached_property
    def _policy(self) -> Policy:
        return load_policy(self.repo)

    def policy(self, *, fresh: bool = False) -> Policy:
        """From then on, the run speaks the policy's language."""
        switch_to(self._policy.language)
        return self._policy

    def can_write(self, login: str, is_member: bool = False) -> bool:
        if login not in self.known.writers:
            self.known.writers[login] = self.repo.can_write(login)
        return self.known.writers[login]

    def may_write_issues(self) -> bool:
        """A workflow's token does not say. If GitHub refuses, the run names the permission."""
        return True

    def memory(self) -> AbstractContextManager[Self]:
        return nullcontext(self)

    def record(self, judgement: Judgement, read_at: float) -> set[str]:
        self.judgement, self.known.works[self.number] = judgement, judgement.work
        self.known.listing.whole[self.number] = Described(judgement.thread, judgement.entry.member)
        return self.groups(self.number)

    def record_plan(self, entry: PlanEntry | None, thread: PlanThread | None) -> None:
        self.entry = entry
        self.known.works[self.number] = of_judged_plan(self.repo, thread) if thread and thread.plan.issue.open else None
        if thread and (named := named_in_summary(thread.comments)):
            self._read_unlinked(named)

    def _read_unlinked(self, named: set[int]) -> None:
        """Where a description no longer closes this plan, the comments say whether the link still holds."""
        listing = self.known.listing
        for listed, member in listing.described(self._policy):
            if member.number in named and member.number not in listing.whole and self.number not in listed.issues:
                thread = read_thread(self, listed.pull, discussion(self.repo, member.number))
                listing.whole[member.number] = Described(thread, member_of(thread.pull, thread.fold, member.insider))

    def touching(self, keys: Collection[str]) -> list[Member]:
        return self.known.listing.touching(keys, self._policy)

    def recent_ids(self) -> list[str]:
        members = (each.member for each in self.known.listing.described(self._policy))
        return [member.work_item for member in members if member.work_item and member.insider]

    def taking(self, plan: PlanEntry) -> list[Member]:
        return self.known.listing.taking(plan, self._policy)

    def verdicts_on(self, sha: str) -> list[PullVerdict]:
        own = self.judgement
        return [own.entry.verdict] if own and own.pull.open and own.pull.head == sha else []

    def groups(self, number: int) -> set[str]:
        return {sha for sha, queued in self.known.groups.items() if queued == number}

    def status(self, sha: str) -> Status | None:
        return self.statuses.get(sha)

    def set_status(self, sha: str, status: Status | None) -> None:
        self.statuses[sha] = status

    def last_write(self, subject: str) -> Write | None:
        return self.sent.writes.get(subject)

    def note_write(self, subject: str, comment: int | None, digest: str | None) -> None:
        self.sent.writes[subject] = Write(comment, digest, clock.now())

    def answered(self, comments: Collection[int]) -> set[int]:
        """A push does not ask whose each reaction is. If one was a person's, the next run or sweep answers."""
        answered = set(self.sent.answers)
        if self.judgement and self.occasion.pushed:
            texts = {text.source.comment_id: text for text in self.judgement.thread.texts}
            reacted = (each for each in self.judgement.thread.comments if each.may_have_reactions and each.id in texts)
            answered |= {each.id for each in reacted if not needs_reply(texts[each.id], each)}
        return answered.intersection(comments)

    def mark_answered(self, comment: int, outsider: str | None = None) -> None:
        self.sent.answers[comment] = outsider

    def answers_to_outsiders(self, since: float) -> Counter[str]:
        return Counter(filter(None, self.sent.answers.values()))

    def record_check(self, number: int, comment_id: int, report: Report) -> None:
        """There is no audit log."""

    def record_catches(self, number: int, report: Report, lineage: Lineage) -> None:
        """Likewise."""
