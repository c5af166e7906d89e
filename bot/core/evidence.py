"""What GitHub records about a commit, apart from anyone's narrative."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from bot.core.gate.commit_status import OWN_CHECKS
from bot.core.message import Message

ABSENT = "absent"


@dataclass(frozen=True)
class Check:
    """A check run or a commit status."""

    name: str
    sha: str
    result: str
    workflow: str | None = None
    url: str | None = None
    app_id: int | None = None
    required: bool | None = False  # None when GitHub would not say

    @property
    def passed(self) -> bool:
        return self.result == "success"

    @property
    def satisfies(self) -> bool:
        """Whether GitHub would let a pull request merge with this as a required check."""
        return self.result in ("success", "skipped", "neutral")

    @property
    def failed(self) -> bool:
        return self.result in ("failure", "error", "timed_out", "cancelled", "action_required", "startup_failure")


@dataclass(frozen=True)
class Requirement:
    name: str
    app_id: int | None = None  # None when any source will do

    def is_met_by(self, check: Check) -> bool:
        same_source = None in (self.app_id, check.app_id) or self.app_id == check.app_id
        return same_source and self.name.casefold() == check.name.casefold()


@dataclass(frozen=True)
class Review:
    author: str
    state: str
    sha: str  # empty if it is not known which commit was reviewed
    submitted_at: datetime | None = None
    by_member: bool = False  # as for a comment


@dataclass(frozen=True)
class Evidence:
    head: str
    checks: tuple[Check, ...]  # those that need attention first
    reviews: tuple[Review, ...]
    gaps: tuple[Message, ...]  # what could not be read

    @property
    def needed(self) -> tuple[Check, ...]:
        """The checks that `needs` waits for: the required ones or, where GitHub requires none, all that reported."""
        required = tuple(check for check in self.checks if check.required)
        return required or tuple(check for check in self.checks if check.required is not None)


def weigh(
    head: str, checks: Iterable[Check], required: Collection[Requirement], *, all_rules: bool, all_checks: bool
) -> tuple[Check, ...]:
    """Marks the required checks and adds those that never reported. Handoff's own status is no evidence."""
    checks = list(checks)
    otherwise = False if all_rules else None
    marked = [replace(c, required=any(rule.is_met_by(c) for rule in required) or otherwise) for c in checks]
    unmet = dict.fromkeys(rule.name for rule in required if not any(map(rule.is_met_by, checks)))
    marked += [Check(name, head, ABSENT if all_checks else "unknown", required=True) for name in unmet]
    marked = [check for check in marked if check.name.casefold() not in OWN_CHECKS]
    return tuple(sorted(marked, key=lambda check: (check.passed, not check.required, check.name)))


def standing(reviews: Iterable[Review]) -> tuple[Review, ...]:
    """Each reviewer's last approval or request for changes, unless it was dismissed."""
    last = {review.author: review for review in reviews if review.state not in ("COMMENTED", "PENDING")}
    return tuple(review for review in last.values() if review.state != "DISMISSED")
