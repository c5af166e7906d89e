"""Jobs on a whole repository."""

from bot.core.status import Claim, status_for
from bot.core.verdict import Verdict
from bot.server.look import Look
from bot.server.nudges import Reason
from bot.server.statuses import publish
from bot.server.store.inbox import add_waiting


def tend_repository(look: Look) -> None:
    _refuse_unknown_groups(look)
    if Reason.POLICY in look.job.reasons:
        _apply_new_policy(look)


def _refuse_unknown_groups(look: Look) -> None:
    """A merge group that names no pull request gets an answer too, or the queue would wait for its timeout."""
    claim = Claim(0, Verdict.UNVERIFIED, "the merge group's branch names no pull request", insider=True)
    for sha in look.job.shas(Reason.ENQUEUED) - look.job.shas(Reason.DEQUEUED):
        publish(look, sha, status_for([claim]), None)


def _apply_new_policy(look: Look) -> None:
    with look.index() as index:
        index.outdate_policy(look.job.target.installation)
    nudges = [look.nudge(pull.number, Reason.MISSED) for pull in look.repo.pulls("open")]
    with look.index() as index:
        add_waiting(index.connection, nudges)
