"""Answering slash commands: each comment gets one answer, however often it is delivered or edited."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from bot.core import markers
from bot.core.ask import Ask, read_ask
from bot.core.commands import Command
from bot.core.lineage import Lineage, member_of, trace
from bot.core.model import Comment
from bot.core.report import Report
from bot.core.verdict import Cause
from bot.github.errors import GitHubError, RateLimitedError
from bot.render import replies
from bot.server.look import Look
from bot.server.nudges import Reason
from bot.server.store import audit
from bot.server.store.inbox import add_waiting
from bot.service.brief import brief
from bot.service.evaluate import Head, evaluate, explain
from bot.service.evidence import gather
from bot.service.snapshot import Snapshot, Text, assemble

MAX_AGE_SECONDS = 24 * 3600
MAX_COMMANDS = 10
_PATCHES = ("sync", "set", "finish")


def answer_commands(look: Look, snapshot: Snapshot, insider: bool) -> GitHubError | None:
    """Returns the first failure instead of raising it, so that one bad answer holds up nothing else."""
    replied = _replied_to(look, snapshot)
    comments = {comment.id: comment for comment in snapshot.comments}
    failure = None
    for text in snapshot.texts:
        comment = comments.get(text.source.comment_id or 0)
        if not (comment and text.commands) or time.time() - comment.created_at.timestamp() > MAX_AGE_SECONDS:
            continue
        with look.index() as index:
            if index.is_answered(comment.id):
                continue
        try:
            # The record may be lost or late, so GitHub has the last word on whether there is an answer.
            if comment.id not in replied and not _has_our_reaction(look, comment):
                _answer(look, snapshot, text, comment, insider)
        except RateLimitedError:
            raise
        except GitHubError as error:
            failure = failure or error
            continue
        with look.index() as index:
            index.mark_answered(comment.id)
    return failure


def _replied_to(look: Look, snapshot: Snapshot) -> set[int]:
    replied = set()
    for comment in snapshot.comments:
        if asked := markers.answered_by(comment, look.app_login):
            if asked in replied:  # a paused worker and the one that took over from it both answered
                look.repo.delete_comment(comment.id)
            replied.add(asked)
    return replied


def _has_our_reaction(look: Look, comment: Comment) -> bool:
    return comment.may_have_reactions and look.app_login in look.repo.reactors(comment.id)


def _answer(look: Look, snapshot: Snapshot, text: Text, comment: Comment, insider: bool) -> None:
    if not text.counts:
        look.repo.react(comment.id, "confused")
        return
    commands = list({(command.name, command.argument): command for command in text.commands}.values())
    # Someone will act on a check, so it takes no remembered policy.
    policy = look.policy(fresh=any(command.name == "check" for command in commands))
    earlier = snapshot.comments[: snapshot.comments.index(comment) + 1]
    until = assemble(look.repo, snapshot.pull, earlier, policy, look.can_write, look.app_login)
    question = _Question(look, until, comment, insider, snapshot.pull.head)
    if all(command.patch and not (command.patch.problems or command.notes) for command in commands):
        decision = question.report.decision
        went_well = decision.verdict.passes or not (snapshot.pull.open or decision.has(Cause.ID_CONFLICT))
        if went_well and look.repo.react(comment.id, "+1"):
            return
    answers = [(command, question.answer(command)) for command in commands[:MAX_COMMANDS]]
    body = replies.reply(text.source, question.head, answers, len(commands[MAX_COMMANDS:]))
    look.repo.add_comment(look.number, body)


@dataclass
class _Question:
    """One comment's commands, judged on the fold up to that comment and against the branch's live ref."""

    look: Look
    snapshot: Snapshot
    comment: Comment
    insider: bool
    head: str  # the last one seen

    def answer(self, command: Command) -> str:
        repo, pull = self.look.repo, self.snapshot.pull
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
        return self._judge(Ask())

    def _judge(self, ask: Ask) -> Report:
        report = evaluate(self.look.repo, self.snapshot, Head.DOUBTED, ask)
        self.head = report.case.place.head
        return explain(self.look.repo, self.snapshot, report)

    def _patched(self, command: Command) -> str:
        if command.patch is None:
            return replies.nothing_changed(command, self.snapshot.pull, self.report)
        return replies.patched(self.snapshot.pull, self.report, command.patch, command.notes)

    def _status(self) -> str:
        """Whoever asks may doubt the status, so the next look compares it with GitHub's, not with our record."""
        pull = self.snapshot.pull
        with self.look.index() as index:
            index.set_status(pull.head, None)
            add_waiting(index.connection, [self.look.nudge(pull.number, Reason.MISSED)])
        return replies.status(pull, self.report, gather(self.look.repo, pull, self.report.case.place.head))

    def _check(self, command: Command) -> str:
        report = self._judge(read_ask(command.argument))
        with self.look.index() as index:
            audit.record_check(index, self.look.number, self.comment.id, report)
        return replies.check(self.snapshot.pull, report)

    def _lineage(self) -> Lineage:
        with self.look.index() as index:
            return trace(member_of(self.snapshot.pull, self.report.case.header, self.insider), index)
