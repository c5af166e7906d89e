"""Publishing the commit status, which belongs to a commit and so to every pull request with that head."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from bot.core.gate.commit_status import PullVerdict, deciding, status_for
from bot.core.gate.report import Report
from bot.core.gate.verdict import Verdict
from bot.core.lineage import member_of
from bot.core.model import Pull, Status
from bot.github.errors import GitHubError, NotFoundError, RateLimitedError
from bot.pulls.evaluate import evaluate
from bot.pulls.thread import is_insider
from bot.server.jobs.context import JobContext
from bot.server.queue.inbox import add_waiting
from bot.server.queue.nudges import Reason
from bot.server.store.index import Entry

Corrections = Mapping[int, PullVerdict | None]  # by number: a claim to use instead of the index's, or None to drop it
_MAX_SIBLINGS = 20


def entry_of(pull: Pull, report: Report, insider: bool) -> Entry:
    case, decision = report.case, report.decision
    claim = PullVerdict(pull.number, decision.verdict, decision.headline, insider, case.policy.observe)
    return Entry(pull.head, member_of(pull, case.header, insider), claim, trailing=case.location.head != pull.head)


def publish_head(
    look: JobContext, sha: str, link: Callable[[int], str | None], corrections: Corrections, *, new: bool = False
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


def publish(look: JobContext, sha: str, status: Status, url: str | None, *, new: bool = False) -> None:
    """Writes a status unless it is there already. A `new` commit has none, which saves asking."""
    with look.index() as index:
        known = index.status(sha)
        if known == status and Reason.RECHECK not in look.job.reasons:
            return
        if known:
            index.set_status(sha, None)  # a crash during the write must not leave a false record
    if (known != status if known else new) or look.repo.status(sha) != status:
        try:
            look.repo.set_status(sha, status, url)
        except GitHubError:
            with look.index() as index:
                index.set_status(sha, None)  # it may have landed, on top of one that another worker has recorded
            raise
    with look.index() as index:
        index.set_status(sha, status)


def refuse_unknown_groups(look: JobContext) -> None:
    """A merge group that names no pull request gets an answer too, or the queue would wait for its timeout."""
    for sha in look.job.shas(Reason.ENQUEUED) - look.job.shas(Reason.DEQUEUED):
        headline = "the merge group's branch names no pull request"
        publish(look, sha, status_for([PullVerdict(0, Verdict.UNVERIFIED, headline, True, look.observes())]), None)


def show_unverified(look: JobContext, pull: Pull | None, error: GitHubError) -> None:
    """An earlier pass must not stand when something changed and we cannot read what."""
    if isinstance(error, RateLimitedError) or (pull is None and isinstance(error, NotFoundError)):
        return
    if not look.job.live and look.job.attempts < 2:  # nothing is known to have changed, so a blip need not block
        return
    with look.index() as index:
        before, groups = index.entry(look.number), index.groups(look.number)
    told = [nudge.sha for nudge in look.job.nudges if nudge.sha and nudge.reason in (Reason.PUSHED, Reason.CHANGED)]
    head = pull.head if pull else told[-1] if told else before.head if before else None
    if not head or not (pull.open if pull else before is None or before.member.open):
        return
    insider = before.claim.insider if before else bool(pull and not pull.from_fork)
    observe = look.observes(otherwise=bool(before and before.claim.observe))
    claim = PullVerdict(look.number, Verdict.UNVERIFIED, f"{error}; trying again", insider, observe)
    with suppress(GitHubError):  # the first error is the one to report
        for sha in (head, *groups):
            publish_head(look, sha, lambda _: pull.url if pull else None, {look.number: claim}, new=True)


def unseen_siblings(look: JobContext, pull: Pull) -> Corrections:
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


def _live_claim(look: JobContext, number: int, sha: str) -> PullVerdict | None:
    try:
        pull = look.repo.pull(number)
    except NotFoundError:
        return None
    if not pull.open or pull.head != sha:
        return None
    thread = look.thread(pull, look.repo.comments(number))
    return entry_of(pull, evaluate(look.repo, thread), is_insider(pull, thread.policy, look.can_write)).claim
