"""Deciding whether a pull request gets a summary now, and what it says."""

from dataclasses import replace
from functools import partial

from bot.core.gate.report import Report
from bot.core.gate.verdict import Verdict
from bot.core.header.fold import Fold
from bot.core.lineage import trace
from bot.core.model import Pull
from bot.render.summary import summary
from bot.server.jobs.context import JobContext
from bot.server.jobs.judging import Judgement
from bot.server.publish.summary import SummaryComment
from bot.server.queue.inbox import add_waiting, is_waiting
from bot.server.queue.nudges import Reason
from bot.server.store import audit
from bot.server.store.index import Index


def publish_summary(context: JobContext, judgement: Judgement, report: Report) -> bool:
    """Returns whether it was written."""
    pull, comment = judgement.pull, SummaryComment(context, judgement.thread)
    comment.delete_copies()
    if report.decision.verdict is Verdict.EXEMPT:
        comment.delete()
        return False
    if judgement.thread.too_long:  # The header in force is not known.
        report = Report(replace(report.case, fold=Fold()), report.decision)
    with context.index() as index:
        existing = comment.find(index)
        if not (existing or _deserves_first(context, judgement)):
            return False
        lineage = trace(judgement.entry.member, index)
        audit.record_catches(index, pull.number, report, lineage)
        body = summary(pull, replace(report, former_id=context.former_id), lineage)
        if comment.shows(index, body):
            return False
        if later := _later_turn(context, index, has_summary=existing is not None):
            add_waiting(index.connection, [context.nudge(pull.number, later)])
            return False
        if existing:
            comment.announce_edit(index, existing, body)
    if existing and comment.edit(existing, body):
        return True
    if _deserves_first(context, judgement):
        comment.post(body)
        return True
    return False


def _deserves_first(context: JobContext, judgement: Judgement) -> bool:
    """So that installing the App is quiet, a pull request that is closed or has no header waits for a change."""
    if judgement.pull.locked or judgement.thread.too_long:
        return False
    job, case, pull = context.job, judgement.report.case, judgement.pull
    if not pull.open:
        return bool(judgement.entry.member.work_item) and (job.live or Reason.NEIGHBOUR in job.reasons)
    return case.fold.header is not None or (
        not case.policy.observe and (job.live or _sweep_found_change(context, pull))
    )


def _sweep_found_change(context: JobContext, pull: Pull) -> bool:
    """A sweep also queues a pull request only to be sure. After a failed attempt the index cannot tell which it was."""
    before = context.stored.entry
    differs = before is None or (before.head, before.updated_at) != (pull.head, pull.updated_at.timestamp())
    return Reason.MISSED in context.job.reasons and (differs or context.job.attempts > 0)


def _later_turn(context: JobContext, index: Index, has_summary: bool) -> Reason | None:
    """The reason under which to queue a summary that should wait, or None to write it now.

    In a backfill, all statuses come before any summary. And an existing summary waits until closed pull requests
    are indexed, or it would lose part of its lineage for a while.
    """
    job = context.job
    if job.urgent:
        return None
    waits = partial(is_waiting, index.connection, context.installation, besides=job.rows)
    if has_summary and waits(Reason.HISTORY):
        return Reason.RECHECK
    return Reason.RELATIVE if Reason.BACKFILL in job.reasons and waits(Reason.BACKFILL) else None
