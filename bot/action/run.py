"""Bringing one pull request or plan up to date inside a run, which has no queue to come back through."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from bot import clock
from bot.action.context import Known, Reading, Sent
from bot.action.listing import ListedRepo, Listing
from bot.github.errors import GitHubError, RateLimitedError
from bot.github.repo import Repo
from bot.reconcile.announced import queued_pull
from bot.reconcile.context import Context, Occasion
from bot.reconcile.pull import Result

SPARED_CALLS = 200  # of the hour's quota. Work that can wait leaves them to statuses and to other workflows.
_RETRY_SECONDS = (1, 4)
_LONGEST_WAIT = 60
_MOST_READINGS = 30  # enough to outwait GitHub's lag, at one a second
_MOST_REWRITES = 3

Value = TypeVar("Value")
Reconciler = Callable[[Context], Result]


class Run:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.known = Known(Listing(repo))
        self.readings: dict[int, Reading] = {}  # the last of each that was brought up to date, or was to be
        self.failures: dict[int, GitHubError] = {}  # by number, and under 0 for the repository as a whole
        self.is_cut_short = False  # for want of quota
        self._sent: dict[int, Sent] = defaultdict(Sent)

    def has_calls(self, more_than: int) -> bool:
        return self.repo.api.quota is None or self.repo.api.quota.remaining > more_than

    def may_go_on(self) -> bool:
        """Whether to begin more of the work that can wait. After three failures, GitHub is probably down."""
        self.is_cut_short |= not self.has_calls(SPARED_CALLS)
        return not self.is_cut_short and len(self.failures) < 3

    def find_groups(self) -> None:
        """A failure here must not keep the pull request itself from being judged."""
        with suppress(GitHubError):
            self.known.groups |= {sha: queued_pull(ref) for ref, sha in self.repo.merge_groups().items()}

    def settle(self, reconciler: Reconciler, number: int, occasion: Occasion) -> Reading:
        """Reads again after writing, until nothing is left to write, and returns the last reading.

        Other runs go on meanwhile, and GitHub keeps whichever write arrives last. So what was written from an older
        reading may have replaced a newer status, or doubled a comment. A push can afford to look only at the
        plans behind a pass, which GitHub does not bill while they are unchanged.
        """
        try:
            for _ in range(_MOST_REWRITES):
                before = self.repo.api.writes
                self.retrying(lambda attempts: self._reconcile(reconciler, number, occasion, attempts))
                if self.repo.api.writes == before or (occasion.pushed and not self._has_newer_plan(number)):
                    break
        except GitHubError as error:
            self.failures[number] = error
        return self.readings[number]

    def _has_newer_plan(self, number: int) -> bool:
        judgement = self.readings[number].judgement
        plans = judgement.thread.plans if judgement and judgement.report.decision.verdict.passes else ()
        return any(plan.issue and self.repo.issue(plan.issue.number) != plan.issue for plan in plans)

    def retrying(self, do: Callable[[int], Value]) -> Value:
        """`do` is told how many attempts have failed."""
        for attempts, pause in enumerate(_RETRY_SECONDS):
            try:
                return do(attempts)
            except GitHubError as error:
                wait = (error.wait_seconds or _LONGEST_WAIT) if isinstance(error, RateLimitedError) else pause
                if wait > _LONGEST_WAIT or any(each.endswith("=write") for each in self.repo.api.lacking):
                    raise
                clock.sleep(wait)
        return do(len(_RETRY_SECONDS))

    def _reconcile(self, reconciler: Reconciler, number: int, occasion: Occasion, attempts: int) -> None:
        """It is not `urgent`, so only the last attempt shows UNVERIFIED."""
        listing = self.known.listing
        occasion = replace(occasion, attempts=attempts, urgent=False)
        if attempts and not occasion.head:
            with suppress(GitHubError, KeyError):
                occasion = replace(occasion, head=listing.open[number].head)
        for again in range(_MOST_READINGS):
            repo = ListedRepo(self.repo, listing, () if attempts or again else occasion.pushed)
            reading = self.readings[number] = Reading(repo, number, occasion, self.known, self._sent[number])
            wait = reconciler(reading).again_in
            if reading.judgement:
                listing.update(reading.judgement.pull)
            if not wait:
                return
            clock.sleep(wait)
