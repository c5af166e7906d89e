"""What stands in for the App's index: the listed pull requests, as their descriptions show them, for five calls."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from bot.core.config.policy import Policy
from bot.core.lineage import Member, member_of
from bot.core.markers import ACTIONS_LOGIN, is_summary
from bot.core.model import Comment, Issue, Pull
from bot.core.names import id_key
from bot.github.api import PAGE_SIZE
from bot.github.errors import GitHubError, is_refusal
from bot.github.repo import Repo
from bot.pulls.texts import parse
from bot.pulls.thread import Thread, assemble, is_insider
from bot.reconcile.memory import PlanEntry

_PAGES = 4  # of pull requests, the open ones first. The fifth call is for the plans that they close.


class Described(NamedTuple):
    thread: Thread
    member: Member


def named_in_summary(comments: Iterable[Comment]) -> set[int]:
    """The numbers in a plan's summary. Its pull requests are among them, whatever their descriptions say now."""
    summaries = (each.body for each in comments if is_summary(each, ACTIONS_LOGIN))
    return {int(number) for body in summaries for number in re.findall(r"(?<!&)#([0-9]{1,9})", body)}


class Listing:
    """Each list is read when it is first needed. All runs go by the same ones, so they write the same lineage."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._newer: dict[int, Pull] = {}
        self._described: dict[int, Described] = {}
        self.whole: dict[int, Described] = {}  # those read with their comments. Lineage does not go by these.

    @cached_property
    def open(self) -> dict[int, Pull]:
        return {pull.number: pull for pull in islice(self._repo.pulls("open"), _PAGES * PAGE_SIZE)}

    @cached_property
    def _pulls(self) -> dict[int, Pull]:
        pages_left = _PAGES - max(1, -(-len(self.open) // PAGE_SIZE))
        return self.open | {pull.number: pull for pull in islice(self._repo.pulls("closed"), pages_left * PAGE_SIZE)}

    @cached_property
    def issues(self) -> dict[int, Issue]:
        """Those among the latest changes."""
        try:
            return {each.number: each.issue for each in self._repo.latest_changes(PAGE_SIZE) if each.issue}
        except GitHubError as error:
            if not is_refusal(error):
                raise
            return {}

    def update(self, pull: Pull) -> None:
        """Takes a reading that is newer than the list."""
        self._newer[pull.number] = pull
        self._described.pop(pull.number, None)

    def described(self, policy: Policy) -> list[Described]:
        """Oldest first."""
        pulls = self._pulls | self._newer
        for number in pulls.keys() - self._described.keys():
            self._described[number] = self._describe(pulls[number], replace(policy, risk=None, error=None))
        return [self._described[number] for number in sorted(pulls)]

    def _describe(self, pull: Pull, policy: Policy) -> Described:
        def can_write(login: str, is_member: bool) -> bool:
            """Asking costs a call for each name. GitHub hides private members, but those work in branches."""
            return is_member or (login == pull.author and not pull.from_fork)

        issues = self.issues if policy.goes_by_turns and parse(pull.body, is_description=True).closes else {}
        thread = assemble(_Descriptions(self._repo, issues), pull, (), policy, can_write)
        return Described(thread, member_of(pull, thread.fold, is_insider(pull, policy, can_write)))

    def touching(self, keys: Collection[str], policy: Policy) -> list[Member]:
        return [member for _, member in self.described(policy) if not member.keys.isdisjoint(keys)]

    def taking(self, plan: PlanEntry, policy: Policy) -> list[Member]:
        def takes(thread: Thread, member: Member) -> bool:
            is_claimed = thread.pull.branch == plan.branch and not thread.pull.from_fork
            is_on_item = id_key(plan.work_item) in (part.key for part in member.parts)
            return member.insider and (plan.number in thread.issues or is_claimed or is_on_item)

        both = ((each, self.whole.get(each.member.number, each)) for each in self.described(policy))
        return [whole.member for described, whole in both if takes(*described) or takes(*whole)]


class _Descriptions(Repo):
    """Gives `assemble` the listed plans without their comments, and no claims, so that it makes no call."""

    def __init__(self, repo: Repo, issues: dict[int, Issue]) -> None:
        super().__init__(repo.api, repo.path)
        self._issues = issues

    def issue(self, number: int) -> Issue | None:
        return replace(self._issues[number], comment_count=0) if number in self._issues else None

    def refs(self, prefix: str) -> dict[str, str]:
        return {}


class ListedRepo(Repo):
    """The live repository. After a push, it asks nothing that the list of open pull requests has just answered."""

    def __init__(self, repo: Repo, listing: Listing, pushed: Collection[str]) -> None:
        super().__init__(repo.api, repo.path)
        self._listing, self._pushed = listing, pushed

    def pull(self, number: int) -> Pull:
        listed = self._listing.open.get(number) if self._pushed else None
        return listed if listed and listed.head in self._pushed else super().pull(number)

    def pulls_at(self, sha: str) -> list[int]:
        """The list has the forks, which GitHub's own answer may leave out."""
        listed = [pull.number for pull in self._listing.open.values() if pull.head == sha]
        is_enough = sha in self._pushed and len(self._listing.open) < _PAGES * PAGE_SIZE
        return listed if is_enough else [*listed, *super().pulls_at(sha)]
