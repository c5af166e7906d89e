"""Recording a judgement in the index and the audit log, and queueing the pull requests that it affects."""

from collections.abc import Iterator

from bot.core.lineage import trace
from bot.server.jobs.context import JobContext
from bot.server.jobs.judging import Judgement
from bot.server.queue.inbox import add_waiting
from bot.server.queue.nudges import Nudge, Reason
from bot.server.store import audit
from bot.server.store.index import Entry, Index


def record(context: JobContext, judgement: Judgement, read_at: float) -> set[str]:
    """Saves the verdict and queues other pull requests in one transaction.

    Returns the commits of the merge groups that the pull request is in.
    """
    pull, job = judgement.pull, context.job
    with context.index() as index:
        # This locks the repository's row. Two new relatives are then recorded in turn, and the second sees the first.
        context.save_repository(index, name=pull.repository.name)
        before = index.save(pull, judgement.entry, read_at)
        if pull.open:
            audit.record_verdict(index, pull.number, judgement.report.decision)
        siblings = [context.nudge(number, Reason.SIBLING) for number in judgement.siblings]
        add_waiting(index.connection, [*_affected(context, index, before, judgement.entry), *siblings])
        ended = job.shas(Reason.DEQUEUED) if pull.open else index.groups(pull.number)
        index.change_groups(pull.number, job.shas(Reason.ENQUEUED) if pull.open else (), ended)
        return index.groups(pull.number)


def _affected(context: JobContext, index: Index, before: Entry | None, entry: Entry) -> Iterator[Nudge]:
    """Nudges for the pull requests whose summaries show this one in their lineage.

    If this one has left a commit that others still have as their head, one of those is nudged to correct its status.
    """
    if before and before.member.open and (before.head != entry.head or not entry.member.open):
        yield from (context.nudge(left.number, Reason.SIBLING) for left in index.verdicts_on(before.head)[:1])
    if before and before.member == entry.member:
        return
    for member in [entry.member, before.member] if before else [entry.member]:
        lineage = trace(member, index)
        neighbours = lineage.before + lineage.after if context.job.live else []
        for node in lineage.nodes:
            if node.member and node.member.number != member.number and (member.insider or not node.member.insider):
                yield context.nudge(node.member.number, Reason.NEIGHBOUR if node in neighbours else Reason.RELATIVE)
