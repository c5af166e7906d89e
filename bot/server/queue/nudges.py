"""A nudge says "look at this", and why. It never carries state."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    """Stored in the inbox by value. In order of urgency."""

    PUSHED = "pushed"
    CHANGED = "changed"
    ENQUEUED = "enqueued"  # into the merge queue
    DEQUEUED = "dequeued"
    INSTALLED = "installed"  # an installation, or its set of repositories, changed
    POLICY = "policy"  # the policy file may have changed
    SIBLING = "sibling"  # it shares, or shared, its head with a pull request that changed
    MISSED = "missed"  # something changed for it that brought no event of its own
    SWEEP = "sweep"
    DEEP_SWEEP = "deep_sweep"  # also has every open pull request read again
    BACKFILL = "backfill"  # an open pull request, seen for the first time
    NEIGHBOUR = "neighbour"  # the pull request just before or after this one changed
    RELATIVE = "relative"  # one further away did
    HISTORY = "history"  # a closed pull request, seen for the first time
    RECHECK = "recheck"

    @property
    def live(self) -> bool:
        """Live nudges run at once. The others wait until their installation is idle, and run one at a time."""
        return self.priority <= Reason.POLICY.priority

    @property
    def priority(self) -> int:
        return list(Reason).index(self)


@dataclass(frozen=True)
class Nudge:
    reason: Reason
    installation: int  # 0 for the App as a whole
    repository: int = 0
    number: int = 0
    sha: str | None = None  # the pushed commit, or the merge group's
    delivery: str | None = None

    @property
    def key(self) -> str:
        """Nudges with one key are handled together, and never by two jobs at once."""
        return f"{self.repository}#{self.number}" if self.repository else f"installation {self.installation}"


@dataclass(frozen=True)
class Job:
    """All unfinished nudges of one key, oldest first."""

    nudges: tuple[Nudge, ...]
    rows: tuple[int, ...]
    attempts: int

    @property
    def target(self) -> Nudge:
        return self.nudges[-1]

    @property
    def reasons(self) -> set[Reason]:
        return {nudge.reason for nudge in self.nudges}

    @property
    def live(self) -> bool:
        return any(reason.live for reason in self.reasons)

    @property
    def urgent(self) -> bool:
        """Whether someone may be waiting for it, though no webhook said so."""
        return any(reason.priority < Reason.BACKFILL.priority for reason in self.reasons)

    def shas(self, reason: Reason) -> set[str]:
        return {nudge.sha for nudge in self.nudges if nudge.reason is reason and nudge.sha}
