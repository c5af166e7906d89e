"""The path for an issue: read its plan, record it, and keep the answers and the summary there."""

from functools import partial

from bot import clock
from bot.core import markers
from bot.core.header.model import Field
from bot.core.model import Comment, Issue
from bot.github.errors import GitHubError, is_refusal
from bot.pulls.linked import started_on
from bot.pulls.plans import PlanThread, evaluate_plan, read_comments, thread_of
from bot.reconcile.answers import publish_answers
from bot.reconcile.context import Context, NotYetError
from bot.reconcile.lag import Lag, lag_of_issue
from bot.reconcile.memory import PlanEntry
from bot.reconcile.plan_commands import answer_on_plan, standing_of
from bot.reconcile.pull import LAG_POLL_SECONDS, Result
from bot.reconcile.summary import Summarised, SummaryComment, is_new
from bot.render.plan import plan_summary


def reconcile_issue(context: Context) -> Result:
    """Safe to run twice. After a GitHubError, run it again later."""
    try:
        return Result(summary=_reconcile(context))
    except NotYetError:
        return Result(LAG_POLL_SECONDS)
    except GitHubError as error:
        if not is_refusal(error):  # Otherwise the issue is locked, or we have lost the right. Retrying would not help.
            raise
        return Result()


def _reconcile(context: Context) -> Summarised:
    read_at, (issue, comments) = clock.now(), _read(context)
    lag = lag_of_issue(context.occasion.changes, issue, comments)
    if lag is Lag.BRIEF:
        raise NotYetError
    thread = thread_of(issue, comments, context.policy(), context.can_write) if issue else None
    entry = _entry(context, thread, read_at if lag is Lag.NONE else 0) if thread else None
    context.record_plan(entry, thread)
    if not (issue and context.may_write_issues()):
        return Summarised.UNCHANGED
    comment = SummaryComment(context, comments)
    comment.delete_copies()
    if not (thread and entry):
        comment.delete()
        return Summarised.UNCHANGED
    answer = partial(answer_on_plan, context, thread, entry)
    asking = [] if issue.locked else [text for text in thread.texts if text.counts]
    failure = publish_answers(context, comments, asking, answer)
    summarised = _summarise(context, comment, thread, entry)
    if failure:
        raise failure
    return summarised


def _read(context: Context) -> tuple[Issue | None, list[Comment]]:
    """Nothing for an issue that is gone, or one of our own. GitHub redirects to one that was transferred."""
    is_gone = any(change.kind == "issue" and change.digest is None for change in context.occasion.changes)
    issue = None if is_gone else context.repo.issue(context.number)
    if not issue or issue.number != context.number:
        return None, []
    is_ours = issue.author == context.login() and issue.body.startswith(markers.PREFIX)
    return (None, []) if is_ours else (issue, read_comments(context.repo, issue.number) if issue.comment_count else [])


def _entry(context: Context, thread: PlanThread, checked_at: float) -> PlanEntry:
    issue, text = thread.plan.issue, thread.plan.header.text
    return PlanEntry(
        issue.number,
        issue.open,
        text(Field.WORK_ITEM_ID) or "",
        text(Field.TERMINAL_RECEIPT),
        started_on(context.repo, thread.plan) if issue.open else None,
        issue.updated_at.timestamp(),
        checked_at,
    )


def _summarise(context: Context, comment: SummaryComment, thread: PlanThread, entry: PlanEntry) -> Summarised:
    """So that installing the App is quiet, a plan gets its first summary only when something happens to it."""
    occasion, issue = context.occasion, thread.plan.issue
    deserves_first = issue.open and not issue.locked and (occasion.live or occasion.missed or is_new(issue))
    with context.memory() as memory:
        existing = comment.find(memory)
    if not (existing or deserves_first):
        return Summarised.UNCHANGED
    standing = standing_of(context, entry)
    if occasion.partial_lineage and not standing.pulls:  # Its pull request may be among those still to be read.
        return Summarised.UNCHANGED
    body = plan_summary(issue, evaluate_plan(context.repo, thread), standing)
    with context.memory() as memory:
        if comment.shows(memory, body):
            return Summarised.UNCHANGED
    return comment.write(existing, body, lambda: deserves_first, issue)
