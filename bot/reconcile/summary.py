"""The one summary comment of a pull request or a plan: whether it gets one now, and keeping it current."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from bot import clock
from bot.core import markers
from bot.core.gate.report import Report
from bot.core.gate.verdict import Verdict
from bot.core.header.fold import Fold
from bot.core.kept import Kept
from bot.core.lineage import trace
from bot.core.model import Comment, Issue, Pull
from bot.core.turns import changed_at
from bot.github.errors import NotFoundError
from bot.pulls.texts import digest
from bot.reconcile.context import Context
from bot.reconcile.lost import delete_outdated, publish_lost
from bot.reconcile.memory import Judgement, Memory
from bot.reconcile.posting import post_once, require_listed
from bot.render.summary import summary

_STILL_SECONDS = 600
_NEW_SECONDS = 600


class Summarised(Enum):
    UNCHANGED = auto()
    WRITTEN = auto()
    PUT_OFF = auto()  # It would lose part of its lineage. Reconcile again once the memory has it all.


def publish_summary(context: Context, judgement: Judgement, report: Report) -> Summarised:
    summarised = _write(context, judgement, report, publish_lost(context, judgement.thread))
    if summarised is not Summarised.PUT_OFF:
        delete_outdated(context, judgement.thread)
    return summarised


def _write(context: Context, judgement: Judgement, report: Report, kept: Kept) -> Summarised:
    pull, comment = judgement.pull, SummaryComment(context, judgement.thread.comments)
    comment.delete_copies()
    if report.decision.verdict is Verdict.EXEMPT:
        comment.delete()
        return Summarised.UNCHANGED
    if judgement.thread.too_long:  # The header in force is not known.
        report = Report(replace(report.case, fold=Fold()), report.decision)
    with context.memory() as memory:
        existing = comment.find(memory)
        if not (existing or _deserves_first(context, judgement)):
            return Summarised.UNCHANGED
        lineage = trace(judgement.entry.member, memory)
        memory.record_catches(pull.number, report, lineage)
        former_id = context.before.last_item if context.before else None
        body = summary(pull, replace(report, former_id=former_id), lineage, kept)
        if comment.shows(memory, body):
            return Summarised.UNCHANGED
        if existing and context.occasion.partial_lineage:
            return Summarised.PUT_OFF
    return comment.write(existing, body, lambda: _deserves_first(context, judgement), pull)


def _deserves_first(context: Context, judgement: Judgement) -> bool:
    """So that installing the App is quiet, a pull request that is closed or has no header waits for a change."""
    occasion, before, case, pull = context.occasion, context.before, judgement.report.case, judgement.pull
    if pull.locked or judgement.thread.too_long:
        return False
    if not pull.open:
        return bool(judgement.entry.member.work_item) and (occasion.live or occasion.neighbour)
    # A sweep also reads a pull request only to be sure. After a failed attempt, the memory cannot tell which it was.
    differs = before is None or (before.head, before.updated_at) != (pull.head, pull.updated_at.timestamp())
    has_changed = occasion.live or is_new(pull) or (occasion.missed and (differs or occasion.attempts > 0))
    return (case.fold.header is not None and not case.fold.is_only_an_id) or (has_changed and not case.policy.observe)


def is_new(place: Pull | Issue) -> bool:
    """Without webhooks, what is opened just after installing is found by the first sweep, among the old."""
    return clock.now() - place.created_at.timestamp() < _NEW_SECONDS


class SummaryComment:
    """GitHub's list can trail the App's own writes, so the memory's record of the last one is asked too."""

    def __init__(self, context: Context, comments: Sequence[Comment]) -> None:
        self._context, self._comments = context, comments
        self.subject = f"summary {context.number}"
        self._copies = [comment for comment in comments if markers.is_summary(comment, context.login())]

    @property
    def listed(self) -> Comment | None:
        return self._copies[0] if self._copies else None

    def find(self, memory: Memory) -> int | None:
        """The summary's id, whether or not it is listed yet."""
        if self.listed:
            return self.listed.id
        last = memory.last_write(self.subject)
        require_listed(last if last and not last.comment else None)
        return last.comment if last else None

    def shows(self, memory: Memory, body: str) -> bool:
        last = memory.last_write(self.subject)
        listed = markers.without_unchanged(self.listed.body.replace("\r\n", "\n")) if self.listed else ""
        is_listed = listed.strip() == body
        return is_listed and (last is None or last.digest == digest(body))

    def write(self, existing: int | None, body: str, may_post: Callable[[], bool], place: Pull | Issue) -> Summarised:
        if existing:
            with self._context.memory() as memory:
                memory.note_write(self.subject, existing, digest(body))
        body += self._stamp(place)
        if not (existing and self._edit(existing, body)):
            if not may_post():
                return Summarised.UNCHANGED
            post_once(self._context, self._context.number, self.subject, body)
        return Summarised.WRITTEN

    def _stamp(self, place: Pull | Issue) -> str:
        """Writing moves GitHub's `updated_at`. So the summary of work that has stood still says since when."""
        head = place.head if isinstance(place, Pull) else ""
        since = changed_at(place.updated_at, self._comments, head)
        is_still = place.open and clock.now() - since.timestamp() > _STILL_SECONDS
        return markers.unchanged(since, head) if is_still else ""

    def _edit(self, comment: int, body: str) -> bool:
        """False if the comment has been deleted."""
        with suppress(NotFoundError):
            self._context.repo.edit_comment(comment, body)
            return True
        self._note_deleted()
        return False

    def delete_copies(self) -> None:
        """Deletes all but the first. There are several when two workers have run the same job."""
        for surplus in self._copies[1:]:
            self._context.repo.delete_comment(surplus.id)

    def delete(self) -> None:
        with self._context.memory() as memory:
            comment = self.find(memory)
        if comment:
            self._context.repo.delete_comment(comment)
            self._note_deleted()

    def _note_deleted(self) -> None:
        with self._context.memory() as memory:
            memory.note_write(self.subject, None, None)
