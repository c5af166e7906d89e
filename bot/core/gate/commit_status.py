"""Which verdict decides a commit's status, when several pull requests have that head."""

from collections.abc import Collection
from dataclasses import dataclass

from bot.core.gate.verdict import Verdict

CONTEXT = "handoff"
ACTION_JOB = "Update status (do not require this job)"
# These say nothing about the code, so they never count among a commit's checks.
OWN_CHECKS = (CONTEXT, ACTION_JOB.casefold())


@dataclass(frozen=True)
class PullVerdict:
    """One open pull request's verdict, as the index stores it. The field names are columns."""

    number: int
    verdict: Verdict
    headline: str  # already in words
    insider: bool
    observe: bool = False

    @property
    def state(self) -> str:
        """The state of the commit status, by GitHub's name."""
        if self.verdict.passes or self.observe:
            return "success"
        return {Verdict.UNVERIFIED: "error", Verdict.AWAITING_APPROVAL: "pending"}.get(self.verdict, "failure")


def deciding(verdicts: Collection[PullVerdict]) -> PullVerdict:
    """The worst verdict, and the oldest pull request's on a tie. An outsider's counts only if there is no insider's."""
    return min(verdicts, key=lambda each: (not each.insider, each.verdict.rank, each.number))
