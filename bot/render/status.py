"""The commit status, in the form that GitHub accepts."""

import re
from collections.abc import Collection

from bot.core.gate.commit_status import PullVerdict, deciding
from bot.core.gate.verdict import Verdict
from bot.core.model import Status
from bot.language import tr

MAX_DESCRIPTION = 140
_REJECTED = re.compile("[^\x20-\ud7ff\ue000-\uffff]")  # GitHub refuses 4-byte characters


def status_for(verdicts: Collection[PullVerdict]) -> Status:
    """The status of a commit that is the head of these pull requests."""
    decider = deciding(verdicts)
    verdict = str(decider.verdict)
    if sum(other.insider == decider.insider for other in verdicts) > 1:
        verdict = tr("{verdict} in #{number}", verdict=verdict, number=decider.number)
    if decider.observe and not decider.verdict.passes:
        verdict = tr("{verdict} would block (observe mode)", verdict=verdict)
    description = _REJECTED.sub("?", " ".join(f"{verdict}: {decider.headline}".replace("`", "").split()))
    # A pull request with no header may have no summary to give the fix, since installing the App is quiet.
    is_unnamed = decider.verdict is Verdict.BLOCKED_IDENTITY and not decider.observe
    advice = tr(". For the fix, comment: /handoff status") if is_unnamed else ""
    if len(description) > (room := MAX_DESCRIPTION - len(advice)):
        description = description[: room - 1] + "…"
    return Status(decider.state, description + advice)
