"""The commit status that a verdict earns, also when pull requests share a head."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bot.core.gate.verdict import Verdict
from bot.core.model import Status

CONTEXT = "handoff"
MAX_DESCRIPTION = 140
_REJECTED = re.compile("[^\x20-\ud7ff\ue000-\uffff]")  # GitHub refuses 4-byte characters


@dataclass(frozen=True)
class PullVerdict:
    """What one open pull request asks the status of its head to be."""

    number: int
    verdict: Verdict
    headline: str
    insider: bool
    observe: bool = False


def deciding(claims: Collection[PullVerdict]) -> PullVerdict:
    """The worst claim, and the oldest on a tie. Outsiders count only among themselves."""
    return min(claims, key=lambda claim: (not claim.insider, claim.verdict.rank, claim.number))


def status_for(claims: Collection[PullVerdict]) -> Status:
    claim = deciding(claims)
    shared = sum(other.insider == claim.insider for other in claims) > 1
    prefix = f"{claim.verdict} in #{claim.number}" if shared else str(claim.verdict)
    if claim.verdict.passes:
        state = "success"
    elif claim.observe:
        state, prefix = "success", f"{prefix} would block (observe mode)"
    else:
        state = "error" if claim.verdict is Verdict.UNVERIFIED else "failure"
    description = _REJECTED.sub("?", " ".join(f"{prefix}: {claim.headline}".replace("`", "").split()))
    if len(description) > MAX_DESCRIPTION:
        description = description[: MAX_DESCRIPTION - 1] + "…"
    return Status(state, description)
