"""The App's main path: read a pull request, judge it, record the result, and publish what changed."""

import time
from functools import partial

from bot.core.gate.report import Report
from bot.github.errors import GitHubError, is_refusal
from bot.pulls.evaluate import explain
from bot.server.jobs.context import JobContext
from bot.server.jobs.indexing import record
from bot.server.jobs.judging import Judgement, judge, judge_with
from bot.server.jobs.lag import Lag, lag_of, may_still_trail
from bot.server.jobs.outsiders import charge_outsiders, needs_reading
from bot.server.jobs.slash_commands import answer_for
from bot.server.jobs.summarising import publish_summary
from bot.server.jobs.unverified import show_unverified
from bot.server.publish.access import NotYetError
from bot.server.publish.answers import publish_answers
from bot.server.publish.status import StatusWriter
from bot.server.publish.summary import SummaryComment
from bot.server.queue.nudges import Reason


def refresh(context: JobContext) -> bool:
    """Brings one pull request up to date. Returns whether its summary was written."""
    if not needs_reading(context):
        return False
    read_at, pull = time.time(), None
    try:
        # Read.
        comments = context.comments()
        pull = context.repo.pull(context.number)
        thread = context.read_thread(pull, comments)
        lag = lag_of(context.job, thread)
        if lag is Lag.BRIEF:
            raise NotYetError
        charge_outsiders(context, thread)
        # Judge.
        judgement = judge(context, thread)
    except GitHubError as error:
        show_unverified(context, pull, error)
        raise
    if lag is Lag.LASTING or may_still_trail(context.stored.entry, thread):
        # A sweep reads again what was last read no later than it changed.
        read_at = min(read_at, pull.updated_at.timestamp())

    # Record, and publish the status at once, since a merge may be waiting for it.
    groups = record(context, judgement, read_at)
    _publish_status(context, judgement, groups)

    # Explaining reads more, and can reveal that the pull request's head was trailing its branch.
    report = explain(context.repo, thread, judgement.report)
    if report.decision != judgement.report.decision:
        judgement = judge_with(context, thread, report)
        _publish_status(context, judgement, record(context, judgement, read_at))

    wrote = _publish_comments(context, judgement, report)
    if lag is Lag.STEADY:
        raise NotYetError
    return wrote


def _publish_status(context: JobContext, judgement: Judgement, groups: set[str]) -> None:
    pull, own = judgement.pull, {judgement.pull.number: judgement.entry.verdict}
    comment = SummaryComment(context, judgement.thread).listed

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


def _publish_comments(context: JobContext, judgement: Judgement, report: Report) -> bool:
    thread, insider = judgement.thread, judgement.entry.member.insider
    if thread.pull.locked:  # The App cannot comment there. Commands are answered once it is unlocked.
        try:
            return publish_summary(context, judgement, report)
        except GitHubError as error:
            if not is_refusal(error):
                raise
            return False
    failure = publish_answers(context, thread, insider, partial(answer_for, context, thread, insider))
    wrote = publish_summary(context, judgement, report)
    if failure:
        raise failure
    return wrote
