"""Publishing the commit status, which belongs to a commit and so to every pull request with that head."""

from collections.abc import Callable, Mapping

from bot.core.model import Pull, Status
from bot.core.report import Report
from bot.core.status import Claim, deciding, status_for
from bot.core.verdict import Verdict
from bot.github.errors import NotFoundError
from bot.server.look import Look
from bot.server.nudges import Reason
from bot.server.store.inbox import add_waiting
from bot.service.evaluate import evaluate
from bot.service.snapshot import is_insider

Corrections = Mapping[int, Claim | None]  # by number: a claim to use instead of the index's, or None to drop it
_MAX_SIBLINGS = 20


def claim_of(number: int, report: Report, insider: bool) -> Claim:
    return Claim(number, report.decision.verdict, report.decision.headline, insider, report.case.policy.observe)


def publish_head(
    look: Look, sha: str, link: Callable[[int], str | None], corrections: Corrections, *, new: bool = False
) -> None:
    """Writes the status that the open pull requests on this commit call for.

    Another worker may do the same for another of them, and the slower write wins on GitHub. So each writer
    looks again afterwards, and the last one to finish leaves the right status.
    """
    written = None
    while True:
        with look.index() as index:
            indexed = {claim.number: claim for claim in index.claims_on(sha)}
        claims = [claim for claim in {**indexed, **corrections}.values() if claim]
        if not claims or status_for(claims) == written:
            return
        written = status_for(claims)
        publish(look, sha, written, link(deciding(claims).number), new=new)


def publish(look: Look, sha: str, status: Status, url: str | None, *, new: bool = False) -> None:
    """Writes a status unless it is there already. A `new` commit has none, which saves asking."""
    with look.index() as index:
        known = index.status(sha)
        if known == status and Reason.RECHECK not in look.job.reasons:
            return
        if known:
            index.set_status(sha, None)  # a crash during the write must not leave a false record
    if (known != status if known else new) or look.repo.status(sha) != status:
        look.repo.set_status(sha, status, url)
    with look.index() as index:
        index.set_status(sha, status)


def refuse_unknown_groups(look: Look) -> None:
    """A merge group that names no pull request gets an answer too, or the queue would wait for its timeout."""
    claim = Claim(0, Verdict.UNVERIFIED, "the merge group's branch names no pull request", insider=True)
    for sha in look.job.shas(Reason.ENQUEUED) - look.job.shas(Reason.DEQUEUED):
        publish(look, sha, status_for([claim]), None)


def unseen_siblings(look: Look, pull: Pull) -> Corrections:
    """The live claims of those pull requests that GitHub and the index disagree about sharing this head.

    This keeps an empty or outdated index from passing a commit that another pull request blocks.
    """
    with look.index() as index:
        indexed = {claim.number for claim in index.claims_on(pull.head)}
    doubtful = sorted((indexed ^ set(look.repo.pulls_at(pull.head))) - {pull.number})[:_MAX_SIBLINGS]
    live = {number: _live_claim(look, number, pull.head) for number in doubtful}
    # An indexed pull request from a fork is merely missing from GitHub's list.
    corrections = {number: claim for number, claim in live.items() if (claim is None) == (number in indexed)}
    with look.index() as index:
        add_waiting(index.connection, [look.nudge(number, Reason.SIBLING) for number in corrections])
    return corrections


def _live_claim(look: Look, number: int, sha: str) -> Claim | None:
    try:
        pull = look.repo.pull(number)
    except NotFoundError:
        return None
    if not pull.open or pull.head != sha:
        return None
    snapshot = look.snapshot(pull, look.repo.comments(number))
    return claim_of(number, evaluate(look.repo, snapshot), is_insider(pull, snapshot.policy, look.can_write))
