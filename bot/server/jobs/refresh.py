"""The App's main path: load a pull request, decide, and publish what changed."""

import time
from collections.abc import Iterator

from bot.core import markers
from bot.core.gate.report import Report
from bot.core.gate.verdict import Decision, Verdict
from bot.core.lineage import Member, trace
from bot.core.model import Comment, Pull
from bot.github.errors import GitHubError
from bot.pulls.evaluate import HeadTrust, evaluate, explain
from bot.pulls.thread import Thread, is_insider
from bot.render.summary import summary
from bot.server.jobs.context import JobContext
from bot.server.publish.answers import answer_commands
from bot.server.publish.status import entry_of, publish_head, show_unverified, unseen_siblings
from bot.server.queue.inbox import add_waiting, is_waiting
from bot.server.queue.nudges import Nudge, Reason
from bot.server.store import audit
from bot.server.store.index import Entry, Index


def refresh(look: JobContext) -> bool:
    """Returns whether it wrote the summary."""
    started, pull = time.time(), None
    try:
        comments = look.comments()
        pull = look.repo.pull(look.number)
        thread = look.thread(pull, comments)
        trust = _trust(look, pull)
        report = evaluate(look.repo, thread, trust)
    except GitHubError as error:
        show_unverified(look, pull, error)
        raise
    member = _show_status(look, thread, report, trust, started)
    explained = explain(look.repo, thread, report)
    if explained.decision != report.decision:
        _show_status(look, thread, explained, trust, started)
    failure = answer_commands(look, thread, member.insider)
    wrote = not thread.too_long and _show_summary(look, thread, explained, member)
    if failure:
        raise failure
    return wrote


def _trust(look: JobContext, pull: Pull) -> HeadTrust:
    pushed = look.job.shas(Reason.PUSHED)
    with look.index() as index:
        before = index.entry(pull.number)
    if (pushed and pull.head not in pushed) or (before and before.trailing and before.head == pull.head):
        return HeadTrust.DOUBTED
    return HeadTrust.TRUSTED if pushed and not look.job.attempts else HeadTrust.USUAL


def _show_status(look: JobContext, thread: Thread, report: Report, trust: HeadTrust, started: float) -> Member:
    pull = thread.pull
    with look.index() as index:
        before = index.entry(pull.number)
    # A push is the commonest event and the one people wait for, so it asks GitHub nothing that the index knows.
    routine = before is not None and before.head != pull.head and trust is HeadTrust.TRUSTED
    insider = before.member.insider if before and routine else is_insider(pull, thread.policy, look.can_write)
    entry = entry_of(pull, report, insider)
    groups = _record(look, pull, entry, report.decision, started)
    own_summary = _summaries(look, thread)[:1]

    def link(number: int) -> str:
        if number == pull.number and own_summary:
            return own_summary[0].url
        return f"{pull.url.rpartition('/')[0]}/{number}"

    if pull.open:
        publish_head(look, pull.head, link, {} if routine else unseen_siblings(look, pull), new=routine)
        for sha in groups | ({report.case.location.head} - {pull.head}):
            publish_head(look, sha, link, {pull.number: entry.claim})
    elif look.job.attempts:  # take back the UNVERIFIED that an earlier attempt may have left
        with look.index() as index:
            shown, shared = index.status(pull.head), index.claims_on(pull.head)
        if shown and shown.state == "error":
            publish_head(look, pull.head, link, {} if shared else {pull.number: entry.claim})
    return entry.member


def _record(look: JobContext, pull: Pull, entry: Entry, decision: Decision, started: float) -> set[str]:
    """Indexes the pull request and, in the same transaction, nudges those it affects. Returns its merge groups."""
    with look.index() as index:
        # Writers of one repository take turns, so that two new relatives cannot miss each other.
        look.save_repository(index, name=pull.repository.name)
        before = index.save(pull, entry, started)
        if pull.open:
            audit.record_verdict(index, pull.number, decision)
        add_waiting(index.connection, list(_affected(look, index, before, entry)))
        ended = look.job.shas(Reason.DEQUEUED) if pull.open else index.groups(pull.number)
        index.change_groups(pull.number, look.job.shas(Reason.ENQUEUED) if pull.open else (), ended)
        return index.groups(pull.number)


def _affected(look: JobContext, index: Index, before: Entry | None, entry: Entry) -> Iterator[Nudge]:
    if before and before.member.open and (before.head != entry.head or not entry.member.open):
        yield from (look.nudge(claim.number, Reason.SIBLING) for claim in index.claims_on(before.head)[:1])
    if before and before.member == entry.member:
        return
    for member in [entry.member, before.member] if before else [entry.member]:
        lineage = trace(member, index)
        neighbours = lineage.before + lineage.after if look.job.live else []
        for node in lineage.nodes:
            if node.member and node != lineage.own and (member.insider or not node.member.insider):
                yield look.nudge(node.member.number, Reason.NEIGHBOUR if node in neighbours else Reason.RELATIVE)


def _summaries(look: JobContext, thread: Thread) -> list[Comment]:
    return [comment for comment in thread.comments if markers.is_summary(comment, look.app_login)]


def _show_summary(look: JobContext, thread: Thread, report: Report, member: Member) -> bool:
    pull, existing = thread.pull, _summaries(look, thread)
    exempt = report.decision.verdict is Verdict.EXEMPT
    for surplus in existing[0 if exempt else 1 :]:
        look.repo.delete_comment(surplus.id)
    asked_for = look.job.live or Reason.NEIGHBOUR in look.job.reasons  # history is indexed, not commented on
    if exempt or not (existing or pull.open or (member.work_item and asked_for)):
        return False
    with look.index() as index:
        lineage = trace(member, index)
        audit.record_catches(index, pull.number, report, lineage)
    body = summary(pull, report, lineage)
    if (existing and existing[0].body.replace("\r\n", "\n").strip() == body) or _put_off(look, bool(existing)):
        return False
    if existing:
        look.repo.edit_comment(existing[0].id, body)
    else:
        look.repo.add_comment(pull.number, body)
    return True


def _put_off(look: JobContext, has_summary: bool) -> bool:
    """In a backfill every status comes before any summary, and no summary is rewritten from half an index."""
    if look.job.urgent:
        return False
    with look.index() as index:
        installation = look.job.target.installation
        backfilling = Reason.BACKFILL in look.job.reasons and is_waiting(
            index.connection, installation, Reason.BACKFILL, look.job.rows
        )
        indexing = has_summary and is_waiting(index.connection, installation, Reason.HISTORY, look.job.rows)
        if indexing or backfilling:
            add_waiting(index.connection, [look.nudge(look.number, Reason.RECHECK if indexing else Reason.RELATIVE)])
    return indexing or backfilling
