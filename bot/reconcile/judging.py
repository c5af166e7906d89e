"""Reading and judging a pull request: its own verdict, and those of others that share its head."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from bot.core.gate.commit_status import PullVerdict
from bot.core.gate.report import Report
from bot.core.lineage import member_of
from bot.core.markers import is_from_app
from bot.core.model import Comment, Pull
from bot.github.errors import NotFoundError
from bot.pulls.evaluate import HeadTrust, evaluate
from bot.pulls.linked import Plans
from bot.pulls.texts import digest
from bot.pulls.thread import Thread, assemble, discussion, in_order, is_insider
from bot.reconcile.context import Context
from bot.reconcile.memory import Corrections, Entry, Judgement
from bot.render.words import headline

_MAX_SIBLINGS = 20
_fetchers = ThreadPoolExecutor(16)  # two for each pull request that is read at once


def begin_comments(context: Context) -> Iterator[Comment]:
    """Starts reading the comments and the reviews side by side, which saves the status two round trips."""
    return in_order(_begun(context.repo.comments(context.number)), _begun(context.repo.review_texts(context.number)))


def begin_plans(context: Context) -> Plans | None:
    """Likewise for the plans that the pull request had last time. None if the status does not go by them."""
    if not context.policy().goes_by_turns:
        return None
    plans = Plans(context.repo, context.can_write)
    plans.begin(context.before.issues if context.before else ())
    return plans


def read_thread(context: Context, pull: Pull, comments: Iterable[Comment], plans: Plans | None = None) -> Thread:
    seen = context.occasion.seen if pull.number == context.number else None
    thread = assemble(context.repo, pull, comments, context.policy(), context.can_write, context.login(), plans, seen)
    if any(is_from_app(comment, None) and comment.author != context.login() for comment in thread.comments):
        context.login(fresh=True)  # If the App was renamed, those comments are its own.
    return thread


def judge(context: Context, thread: Thread) -> Judgement:
    pull, before = thread.pull, context.before
    trust = _head_trust(context, pull)
    report = evaluate(context.repo, thread, trust)
    if before and before.head != pull.head and trust is HeadTrust.TRUSTED:
        # People wait for the status after a push, so a push asks GitHub nothing that the memory can answer.
        return Judgement(thread, report, _entry(thread, report, before.member.insider), {}, new_head=True)
    return judge_with(context, thread, report)


def judge_with(context: Context, thread: Thread, report: Report) -> Judgement:
    """Completes a report by asking GitHub about the author, and about other pull requests on the head."""
    pull = thread.pull
    entry = _entry(thread, report, is_insider(pull, thread.policy, context.can_write))
    return Judgement(thread, report, entry, _sibling_corrections(context, pull) if pull.open else {})


def live_entry(context: Context, pull: Pull) -> Entry:
    """Reads and judges any pull request of the repository."""
    thread = read_thread(context, pull, discussion(context.repo, pull.number))
    return _entry(thread, evaluate(context.repo, thread), is_insider(pull, thread.policy, context.can_write))


def _begun(comments: Iterator[Comment]) -> Iterator[Comment]:
    first = _fetchers.submit(lambda: list(islice(comments, 1)))

    def all_of_them() -> Iterator[Comment]:
        yield from first.result()
        yield from comments

    return all_of_them()


def _head_trust(context: Context, pull: Pull) -> HeadTrust:
    pushed, before = context.occasion.pushed, context.before
    if (pushed and pull.head not in pushed) or (before and before.trailing and before.head == pull.head):
        return HeadTrust.DOUBTED
    return HeadTrust.TRUSTED if pushed and not context.occasion.attempts else HeadTrust.USUAL


def _entry(thread: Thread, report: Report, insider: bool) -> Entry:
    pull, case, decision = thread.pull, report.case, report.decision
    verdict = PullVerdict(pull.number, decision.verdict, headline(decision.reason), insider, case.policy.observe)
    member, trailing = member_of(pull, case.fold, insider), case.location.head != pull.head
    return Entry(pull.head, member, verdict, trailing, thread.issues, digest(thread.described.record))


def _sibling_corrections(context: Context, pull: Pull) -> Corrections:
    """Finds the pull requests that share this head though the memory does not know it, and the reverse.

    Without this, an empty or outdated memory would pass a commit that another pull request blocks.
    """
    with context.memory() as memory:
        remembered = {verdict.number for verdict in memory.verdicts_on(pull.head)}
    doubtful = sorted((remembered ^ set(context.repo.pulls_at(pull.head))) - {pull.number})[:_MAX_SIBLINGS]
    live = {number: _verdict_if_at(context, number, pull.head) for number in doubtful}
    # Only where the memory was wrong is it corrected. It may be right, since GitHub's list leaves out forks.
    return {number: verdict for number, verdict in live.items() if (verdict is None) == (number in remembered)}


def _verdict_if_at(context: Context, number: int, sha: str) -> PullVerdict | None:
    try:
        pull = context.repo.pull(number)
    except NotFoundError:
        return None
    return live_entry(context, pull).verdict if pull.open and pull.head == sha else None
