"""Judging a pull request for the App: its own verdict, and those of others that share its head."""

from dataclasses import dataclass

from bot.core.gate.commit_status import PullVerdict
from bot.core.gate.report import Report
from bot.core.lineage import member_of
from bot.core.model import Pull
from bot.github.errors import NotFoundError
from bot.pulls.evaluate import HeadTrust, evaluate
from bot.pulls.thread import Thread, discussion, is_insider
from bot.render.words import headline
from bot.server.jobs.context import JobContext
from bot.server.publish.status import Corrections
from bot.server.queue.nudges import Reason
from bot.server.store.index import Entry

_MAX_SIBLINGS = 20


@dataclass(frozen=True)
class Judgement:
    thread: Thread
    report: Report
    entry: Entry  # what the index should hold
    siblings: Corrections  # where the index is wrong about who else has this head
    new_head: bool = False  # the head has just been pushed, so it has no status yet

    @property
    def pull(self) -> Pull:
        return self.thread.pull


def judge(context: JobContext, thread: Thread) -> Judgement:
    pull, before = thread.pull, context.stored.entry
    trust = _head_trust(context, pull)
    report = evaluate(context.repo, thread, trust)
    if before and before.head != pull.head and trust is HeadTrust.TRUSTED:
        # People wait for the status after a push, so a push asks GitHub nothing that the index can answer.
        return Judgement(thread, report, _entry(pull, report, before.member.insider), {}, new_head=True)
    return judge_with(context, thread, report)


def judge_with(context: JobContext, thread: Thread, report: Report) -> Judgement:
    """Completes a report by asking GitHub about the author, and about other pull requests on the head."""
    pull = thread.pull
    entry = _entry(pull, report, is_insider(pull, thread.policy, context.can_write))
    return Judgement(thread, report, entry, _sibling_corrections(context, pull) if pull.open else {})


def live_entry(context: JobContext, pull: Pull) -> Entry:
    """Reads and judges any pull request of the repository."""
    thread = context.read_thread(pull, discussion(context.repo, pull.number))
    return _entry(pull, evaluate(context.repo, thread), is_insider(pull, thread.policy, context.can_write))


def _head_trust(context: JobContext, pull: Pull) -> HeadTrust:
    pushed, before = context.job.shas(Reason.PUSHED), context.stored.entry
    if (pushed and pull.head not in pushed) or (before and before.trailing and before.head == pull.head):
        return HeadTrust.DOUBTED
    return HeadTrust.TRUSTED if pushed and not context.job.attempts else HeadTrust.USUAL


def _entry(pull: Pull, report: Report, insider: bool) -> Entry:
    case, decision = report.case, report.decision
    verdict = PullVerdict(pull.number, decision.verdict, headline(decision.reason), insider, case.policy.observe)
    return Entry(pull.head, member_of(pull, case.fold, insider), verdict, trailing=case.location.head != pull.head)


def _sibling_corrections(context: JobContext, pull: Pull) -> Corrections:
    """Finds the pull requests that share this head though the index does not know it, and the reverse.

    Without this, an empty or outdated index would pass a commit that another pull request blocks.
    """
    with context.index() as index:
        indexed = {verdict.number for verdict in index.verdicts_on(pull.head)}
    doubtful = sorted((indexed ^ set(context.repo.pulls_at(pull.head))) - {pull.number})[:_MAX_SIBLINGS]
    live = {number: _verdict_if_at(context, number, pull.head) for number in doubtful}
    # Only where the index was wrong is it corrected. It may be right, since GitHub's list leaves out forks.
    return {number: verdict for number, verdict in live.items() if (verdict is None) == (number in indexed)}


def _verdict_if_at(context: JobContext, number: int, sha: str) -> PullVerdict | None:
    try:
        pull = context.repo.pull(number)
    except NotFoundError:
        return None
    return live_entry(context, pull).verdict if pull.open and pull.head == sha else None
