"""Answering slash commands: each comment gets one answer, however often it is delivered or edited."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from bot.core import markers
from bot.core.gate.question import Question, read_question
from bot.core.gate.report import Report
from bot.core.gate.verdict import Cause
from bot.core.header.slash_commands import Command
from bot.core.lineage import Lineage, member_of, trace
from bot.core.model import Comment
from bot.github.errors import GitHubError, RateLimitedError
from bot.pulls.brief import brief
from bot.pulls.evaluate import HeadTrust, evaluate, explain
from bot.pulls.evidence import gather
from bot.pulls.thread import Text, Thread, assemble
from bot.render import replies
from bot.server.jobs.context import JobContext
from bot.server.queue.inbox import add_waiting
from bot.server.queue.nudges import Reason
from bot.server.store import audit

MAX_AGE_SECONDS = 24 * 3600
MAX_COMMANDS = 10
_PATCHES = ("sync", "set", "finish")


def answer_commands(look: JobContext, thread: Thread, insider: bool) -> GitHubError | None:
    """Returns the first failure instead of raising it, so that one bad answer holds up nothing else."""
    replied = _replied_to(look, thread)
    comments = {comment.id: comment for comment in thread.comments}
    failure = None
    for text in thread.texts:
        comment = comments.get(text.source.comment_id or 0)
        if not (comment and text.commands) or time.time() - comment.created_at.timestamp() > MAX_AGE_SECONDS:
            continue
        with look.index() as index:
            if index.is_answered(comment.id):
                continue
        try:
            # The record may be lost or late, so GitHub has the last word on whether there is an answer.
            if comment.id not in replied and not _has_our_reaction(look, comment):
                _answer(look, thread, text, comment, insider)
        except RateLimitedError:
            raise
        except GitHubError as error:
            failure = failure or error
            continue
        with look.index() as index:
            index.mark_answered(comment.id)
    return failure


def _replied_to(look: JobContext, thread: Thread) -> set[int]:
    replied = set()
    for comment in thread.comments:
        if asked := markers.answered_by(comment, look.app_login):
            if asked in replied:  # a paused worker and the one that took over from it both answered
                look.repo.delete_comment(comment.id)
            replied.add(asked)
    return replied


def _has_our_reaction(look: JobContext, comment: Comment) -> bool:
    return comment.may_have_reactions and look.app_login in look.repo.reactors(comment.id)


def _answer(look: JobContext, thread: Thread, text: Text, comment: Comment, insider: bool) -> None:
    if not text.counts:
        look.repo.react(comment.id, "confused")
        return
    commands = list({(command.name, command.argument): command for command in text.commands}.values())
    # Someone will act on a check, so it takes no remembered policy.
    policy = look.policy(fresh=any(command.name == "check" for command in commands))
    earlier = thread.comments[: thread.comments.index(comment) + 1]
    until = assemble(look.repo, thread.pull, earlier, policy, look.can_write, look.app_login)
    question = _Question(look, until, comment, insider, thread.pull.head)
    if all(command.patch and not (command.patch.problems or command.notes) for command in commands):
        decision = question.report.decision
        went_well = decision.verdict.passes or not (thread.pull.open or decision.has(Cause.ID_CONFLICT))
        if went_well and look.repo.react(comment.id, "+1"):
            return
    answers = [(command, question.answer(command)) for command in commands[:MAX_COMMANDS]]
    body = replies.reply(text.source, question.head, answers, len(commands[MAX_COMMANDS:]))
    look.repo.add_comment(look.number, body)


@dataclass
class _Question:
    """One comment's commands, judged on the fold up to that comment and against the branch's live ref."""

    look: JobContext
    thread: Thread
    comment: Comment
    insider: bool
    head: str  # the last one seen

    def answer(self, command: Command) -> str:
        repo, pull = self.look.repo, self.thread.pull
        if command.name in _PATCHES:
            return self._patched(command)
        answers: dict[str, Callable[[], str]] = {
            "status": self._status,
            "check": lambda: self._check(command),
            "lineage": lambda: replies.lineage(self._lineage()),
            "resume": lambda: replies.resume(brief(repo, pull, self.report, self._lineage())),
            "template": lambda: replies.template(pull, self.report),
            "help": replies.usage,
        }
        return answers.get(command.name, lambda: replies.usage(command.name))()

    @cached_property
    def report(self) -> Report:
        return self._judge(Question())

    def _judge(self, ask: Question) -> Report:
        report = evaluate(self.look.repo, self.thread, HeadTrust.DOUBTED, ask)
        self.head = report.case.location.head
        return explain(self.look.repo, self.thread, report)

    def _patched(self, command: Command) -> str:
        if command.patch is None:
            return replies.nothing_changed(command, self.thread.pull, self.report)
        return replies.patched(self.thread.pull, self.report, command.patch, command.notes)

    def _status(self) -> str:
        """Whoever asks may doubt the status, so the next look compares it with GitHub's, not with our record."""
        pull = self.thread.pull
        with self.look.index() as index:
            index.set_status(pull.head, None)
            add_waiting(index.connection, [self.look.nudge(pull.number, Reason.MISSED)])
        return replies.status(pull, self.report, gather(self.look.repo, pull, self.report.case.location.head))

    def _check(self, command: Command) -> str:
        report = self._judge(read_question(command.argument))
        with self.look.index() as index:
            audit.record_check(index, self.look.number, self.comment.id, report)
        return replies.check(self.thread.pull, report)

    def _lineage(self) -> Lineage:
        with self.look.index() as index:
            return trace(member_of(self.thread.pull, self.report.case.header, self.insider), index)
