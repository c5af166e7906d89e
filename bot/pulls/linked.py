"""Finding the plans of a pull request: those that its description closes, or the one whose claim names its branch."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache, cached

from bot.core.claims import BRANCH_CLAIMS, ITEM_CLAIMS, Started, claim_ref, read_claim
from bot.core.config.policy import Policy
from bot.core.header.fold import Source
from bot.core.header.reader import read_header
from bot.core.model import Comment, Issue, Pull
from bot.core.work import Plan
from bot.github.errors import GitHubError, is_refusal
from bot.github.repo import Repo
from bot.pulls.plans import plan_in, read_comments, texts_of
from bot.pulls.texts import CanWrite, Text

Value = TypeVar("Value")
_fetchers = ThreadPoolExecutor(24)


class Linked(NamedTuple):
    number: int | None  # None for a plan that was started from a file
    texts: Sequence[Text]
    issue: Issue | None = None  # as it was read


class Plans:
    """Reads each issue once, and side by side. Make a new one for each reading of live state."""

    def __init__(self, repo: Repo, can_write: CanWrite) -> None:
        self._repo = repo
        self._can_write = can_write
        self._reads: dict[Hashable, Future[Any]] = {}
        self._lock = threading.Lock()
        self.refusal: GitHubError | None = None  # if the token may not read them, and the policy lets that pass

    def begin(self, numbers: Iterable[int]) -> None:
        """Starts the reads that a pull request will probably need, which saves its status a round trip."""
        self._claims()
        for number in numbers:
            self._issue(number), self._comments(number)

    def closed(self, pull: Pull, numbers: Sequence[int], policy: Policy) -> list[Linked]:
        """The plans among these issues. One that was closed before the pull request was opened is history."""
        issues = [self._result(read, policy) for read in list(map(self._issue, numbers))]
        live = (each for each in issues if each and not (each.closed_at and each.closed_at < pull.created_at))
        return list(filter(None, (self._plan(issue, policy) for issue in live)))

    def claim_on(self, pull: Pull, policy: Policy) -> str | None:
        """The commit with which `start` claimed its branch."""
        claims = {} if pull.from_fork else self._result(self._claims(), policy) or {}
        return claims.get(claim_ref(BRANCH_CLAIMS, pull.branch))

    def claimed(self, pull: Pull, policy: Policy) -> list[Linked]:
        sha = self.claim_on(pull, policy)
        if not (started := claim_at(self._repo, sha) if sha else None):
            return []
        if started.issue and (started.repository or "").casefold() == pull.repository.name.casefold():
            if not started.again:
                return self.closed(pull, [started.issue], policy)
            issue = self._result(self._issue(started.issue), policy)
            return list(filter(None, [self._plan(issue, policy) if issue else None]))
        return [Linked(None, [Text(Source(pull.url), read_header(started.header).header, ())])]

    def _plan(self, issue: Issue, policy: Policy) -> Linked | None:
        comments = self._result(self._comments(issue.number), policy) if issue.comment_count else None
        texts = texts_of(issue, comments or (), policy, self._can_write)
        return Linked(issue.number, texts, issue) if plan_in(issue, texts, policy) else None

    def _issue(self, number: int) -> Future[Issue | None]:
        return self._read(("issue", number), lambda: self._repo.issue(number))

    def _comments(self, number: int) -> Future[list[Comment]]:
        return self._read(("comments", number), lambda: read_comments(self._repo, number))

    def _claims(self) -> Future[dict[str, str]]:
        return self._read("claims", lambda: self._repo.refs(BRANCH_CLAIMS))

    def _read(self, key: Hashable, read: Callable[[], Value]) -> Future[Value]:
        with self._lock:
            if key not in self._reads:
                self._reads[key] = _fetchers.submit(read)
            return self._reads[key]

    def _result(self, read: Future[Value], policy: Policy) -> Value | None:
        """A team that does not go by plans may well use a token that cannot read issues."""
        try:
            return read.result()
        except GitHubError as error:
            if policy.goes_by_turns or not is_refusal(error):
                raise
            self.refusal = error
            return None


@cached(LRUCache(256), key=lambda repo, sha: sha, lock=threading.Lock())
def claim_at(repo: Repo, sha: str) -> Started | None:
    return read_claim(sha, repo.message_of(sha))


def started_on(repo: Repo, plan: Plan) -> str | None:
    """The branch that `start` made for the plan, if it is still there."""
    started = claim_of(repo, plan.key)
    return started.branch if started else None


def claim_of(repo: Repo, key: str) -> Started | None:
    """The claim with which `start` took this work item, if its branch is still there."""
    sha = repo.refs(ITEM_CLAIMS).get(claim_ref(ITEM_CLAIMS, key))
    started = claim_at(repo, sha) if sha else None
    return started if started and repo.tip(started.branch) else None
