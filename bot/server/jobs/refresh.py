"""The App's main path: read a pull request, judge it, record the result, and publish what changed."""

import time
from functools import partial

from bot.core.gate.report import Report
from bot.core.gate.verdict import Verdict
from bot.core.lineage import trace
from bot.github.errors import GitHubError
from bot.pulls.evaluate import explain
from bot.render.summary import summary
from bot.server.jobs.context import JobContext
from bot.server.jobs.indexing import record
from bot.server.jobs.judging import Judgement, judge, judge_with
from bot.server.jobs.slash_commands import answer_for
from bot.server.jobs.unverified import show_unverified
from bot.server.publish.answers import publish_answers
from bot.server.publish.status import StatusWriter
from bot.server.publish.summary import SummaryComment
from bot.server.queue.inbox import add_waiting, is_waiting
from bot.server.queue.nudges import Reason
from bot.server.store import audit


def refresh(context: JobContext) -> bool:
    """Brings one pull request up to date. Returns whether its summary was written."""
    read_at, pull = time.time(), None
    try:
        # Read.
        comments = context.comments()
        pull = context.repo.pull(context.number)
        thread = context.read_thread(pull, comments)
        # Judge.
        judgement = judge(context, thread)
    except GitHubError as error:
        show_unverified(context, pull, error)
        raise

    # Record, and publish the status at once, since a merge may be waiting for it.
    groups = record(context, judgement, read_at)
    _publish_status(context, judgement, groups)

    # Explaining reads more, and can reveal that the pull request's head was trailing its branch.
    report = explain(context.repo, thread, judgement.report)
    if report.decision != judgement.report.decision:
        judgement = judge_with(context, thread, report)
        _publish_status(context, judgement, record(context, judgement, read_at))

    # Publish the comments.
    failure = publish_answers(context, thread, partial(answer_for, context, thread, judgement.entry.member.insider))
    wrote = not thread.too_long and _publish_summary(context, judgement, report)
    if failure:
        raise failure
    return wrote


def _publish_status(context: JobContext, judgement: Judgement, groups: set[str]) -> None:
    pull, own = judgement.pull, {judgement.pull.number: judgement.entry.verdict}
    comment = SummaryComment(context, judgement.thread).existing

    def link(number: int) -> str:
        return comment.url if comment and number == pull.number else f"{pull.url.rpartition('/')[0]}/{number}"

    writer = StatusWriter(context, link, verify=Reason.RECHECK in context.job.reasons)
    if pull.open:
        writer.publish(pull.head, judgement.siblings, new=judgement.new_head)
        for sha in groups | ({judgement.report.case.location.head} - {pull.head}):
            writer.publish(sha, own)
    elif context.job.attempts:  # A closed pull request gets no status, except to replace an earlier attempt's error.
        with context.index() as index:
            shown, shared = index.status(pull.head), index.verdicts_on(pull.head)
        if shown and shown.state == "error":
            writer.publish(pull.head, {} if shared else own)


def _publish_summary(context: JobContext, judgement: Judgement, report: Report) -> bool:
    pull, member, comment = judgement.pull, judgement.entry.member, SummaryComment(context, judgement.thread)
    if report.decision.verdict is Verdict.EXEMPT:
        comment.delete()
        return False
    comment.delete(keep=1)
    # A closed pull request gets its first summary only when it or a neighbour changes, and not from a backfill.
    changed = context.job.live or Reason.NEIGHBOUR in context.job.reasons
    if not (comment.existing or pull.open or (member.work_item and changed)):
        return False
    with context.index() as index:
        lineage = trace(member, index)
        audit.record_catches(index, pull.number, report, lineage)
    body = summary(pull, report, lineage)
    if comment.shows(body):
        return False
    if later := _later_turn(context, has_summary=comment.existing is not None):
        with context.index() as index:
            add_waiting(index.connection, [context.nudge(pull.number, later)])
        return False
    comment.write(body)
    return True


def _later_turn(context: JobContext, has_summary: bool) -> Reason | None:
    """The reason under which to queue a summary that should wait, or None to write it now.

    In a backfill, all statuses come before any summary. And an existing summary waits until closed pull requests
    are indexed, or it would lose part of its lineage for a while.
    """
    job = context.job
    if job.urgent:
        return None
    with context.index() as index:
        waits = partial(is_waiting, index.connection, context.installation, besides=job.rows)
        if has_summary and waits(Reason.HISTORY):
            return Reason.RECHECK
        return Reason.RELATIVE if Reason.BACKFILL in job.reasons and waits(Reason.BACKFILL) else None
