"""Recording a judgement in the index and the audit log, and queueing the pull requests that it affects."""

from collections.abc import Iterator

from bot.core.config.policy import Policy
from bot.core.lineage import relatives
from bot.core.names import id_key
from bot.core.work import Work
from bot.pulls.texts import digest
from bot.reconcile.memory import Entry, Judgement, PlanEntry
from bot.server.queue.inbox import add_waiting
from bot.server.queue.nudges import Job, Nudge, Reason
from bot.server.store import audit, boards, repositories
from bot.server.store.index import Index


def record(index: Index, job: Job, judgement: Judgement, read_at: float) -> set[str]:
    """Both happen in one transaction, since a later attempt would no longer see what changed."""
    pull = judgement.pull
    # This locks the repository's row. Two new relatives are then recorded in turn, and the second sees the first.
    repositories.save(index.connection, index.repository, job.target.installation, name=pull.repository.name)
    before = index.save(pull, judgement.entry, read_at)
    _record_work(index, pull.number, judgement.work, judgement.thread.policy)
    if pull.open:
        audit.record_verdict(index, pull.number, judgement.report.decision)
    siblings = [job.nudge(number, Reason.SIBLING) for number in judgement.siblings]
    has_moved = before and before.head != pull.head and not pull.from_fork
    stacked = (
        [job.nudge(number, Reason.MISSED) for number in index.based_on([digest(pull.branch)])] if has_moved else []
    )
    add_waiting(index.connection, [*_affected(job, index, before, judgement.entry), *siblings, *stacked])
    add_waiting(index.connection, _plans_affected(job, index, before, judgement.entry))
    ended = job.shas(Reason.DEQUEUED) if pull.open else index.groups(pull.number)
    index.change_groups(pull.number, job.shas(Reason.ENQUEUED) if pull.open else (), ended)
    return index.groups(pull.number)


def record_plan(index: Index, job: Job, entry: PlanEntry | None, work: Work | None, policy: Policy) -> None:
    """Where a plan binds the status, a change to it has its open pull requests judged again."""
    number, before = job.target.number, index.plan(job.target.number)
    if not (entry or before):
        return
    repositories.save(index.connection, index.repository, job.target.installation)  # This locks, as in `record`.
    if entry:
        index.save_plan(entry)
        _record_work(index, number, work, policy)
    else:
        index.remove(number)
    # Deleting a comment does not move `updated_at`, and a reading just after a change may have missed it.
    if policy.goes_by_turns and (job.live or not (entry and before and before.is_settled_at(entry.updated_at))):
        pulls = [member.number for member in index.linked_to(number) if member.open]
        add_waiting(
            index.connection, [job.nudge(each, Reason.MISSED if job.urgent else Reason.RECHECK) for each in pulls]
        )


def _record_work(index: Index, number: int, work: Work | None, policy: Policy) -> None:
    if policy.board:  # The policy may have asked for one before the App was installed.
        boards.switch(index.connection, index.repository, on=True)
    boards.save_work(index.connection, index.repository, number, work)


def _plans_affected(job: Job, index: Index, before: Entry | None, entry: Entry) -> Iterator[Nudge]:
    """Nudges for the plans that this pull request has taken, ended or left."""

    def hold(each: Entry | None) -> tuple[object, ...] | None:
        is_teams = each and each.member.insider
        return (each.issues, each.member.key, each.member.open, each.member.merged) if each and is_teams else None

    if hold(before) == hold(entry):
        return
    both = [entry, before] if before else [entry]
    keys = {each.member.key for each in both}
    numbers = {number for each in both for number in each.issues if index.plan(number)}
    for number in sorted(numbers | {plan.number for plan in index.plans() if id_key(plan.work_item) in keys}):
        yield job.nudge(
            number, Reason.ISSUE_MISSED if job.live or Reason.MISSED in job.reasons else Reason.ISSUE_ROUTINE
        )


def _affected(job: Job, index: Index, before: Entry | None, entry: Entry) -> Iterator[Nudge]:
    """Nudges for the pull requests whose summaries show this one in their lineage.

    If this one has left a commit that others still have as their head, one of those is nudged to correct its status.
    """
    if before and before.member.open and (before.head != entry.head or not entry.member.open):
        yield from (job.nudge(left.number, Reason.SIBLING) for left in index.verdicts_on(before.head)[:1])
    if before and before.member == entry.member:
        return
    for member in [entry.member, before.member] if before else [entry.member]:
        for number, is_next in relatives(member, index):
            yield job.nudge(number, Reason.NEIGHBOUR if is_next and job.live else Reason.RELATIVE)
