"""What the App answers to the slash commands in one comment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from bot.core import markers
from bot.core.approvals import known_actions, lacking_sha, read_approval, read_withdrawal
from bot.core.gate.authority import over_role
from bot.core.gate.case import Case
from bot.core.gate.question import Question, is_kind_of, read_question
from bot.core.gate.report import Report
from bot.core.gate.verdict import Cause
from bot.core.header.fold import GRANTS, SHA, Source, names_head
from bot.core.header.model import Header
from bot.core.header.slash_commands import HANDOVERS, Command
from bot.core.lineage import Lineage, member_of, trace
from bot.core.markers import is_from_app
from bot.core.message import Message, Topic
from bot.core.model import Comment
from bot.core.names import told_apart
from bot.pulls.brief import brief
from bot.pulls.evaluate import HeadTrust, evaluate, explain, with_base_note
from bot.pulls.evidence import gather
from bot.pulls.linked import Plans
from bot.pulls.texts import Text
from bot.pulls.thread import Thread, assemble
from bot.reconcile.answers import Answer
from bot.reconcile.context import Context
from bot.render import replies

MAX_COMMANDS = 10
_PATCHES = ("sync", "set", "to", "back", "allow", "finish")
_FOR_AGENTS = ("check", "resume", "template", "back", "allow")  # A plan binds these under any policy.


def answer_for(
    context: Context, thread: Thread, insider: bool, verify_status: Callable[[], None], text: Text, comment: Comment
) -> Answer:
    if not text.counts:
        return Answer("confused")
    commands = distinct(text.commands)
    # Someone will act on the answer to a check, so the policy is read again for it.
    policy = context.policy(fresh=any(command.name == "check" for command in commands))
    # The App's later comments stay, since they may hold what the description has lost.
    end = thread.comments.index(comment) + 1
    earlier = [*thread.comments[:end], *(each for each in thread.comments[end:] if is_from_app(each, None))]
    plans = Plans(context.repo, context.can_write) if any(each.name in _FOR_AGENTS for each in commands) else None

    def read(comments: Sequence[Comment]) -> Thread:
        seen = context.occasion.seen
        return assemble(context.repo, thread.pull, comments, policy, context.can_write, context.login(), plans, seen)

    responder = _Responder(context, read(earlier), partial(read, thread.comments), comment, insider, thread.pull.head)

    def reply() -> str:
        if any(command.name == "status" for command in commands):  # Whoever asks may doubt the commit status.
            verify_status()
        answers = [(command, responder.answer(command)) for command in commands[:MAX_COMMANDS]]
        unanswered = len(commands[MAX_COMMANDS:])
        return replies.reply(text.source, responder.head, answers, unanswered, responder.opening, responder.meant_head)

    return Answer("+1" if all(map(responder.needs_no_words, commands)) else None, reply)


def distinct(commands: Sequence[Command]) -> list[Command]:
    return list({(command.name, command.argument): command for command in commands}.values())


def why_not_allowed(case: Case, command: Command, comment: Comment) -> Message | None:
    """Why an `allow` does not do all that it says, if it does not."""
    if case.fold.newest and case.fold.newest.comment_id == comment.id and case.fold.refused:
        return over_role(case, case.fold.refused)
    if prohibited := tuple(filter(case.prohibits, command.allows)):
        return Topic.STILL_PROHIBITED(actions=prohibited)
    unknown = (
        each for each in command.allows if not any(is_kind_of(each, name) for name in known_actions(case.policy))
    )
    return next((Topic.ALLOWED_UNKNOWN(action=action) for action in unknown), None)


@dataclass
class _Responder:
    """Judges one comment's commands by the texts up to that comment, and by where the branch points now."""

    context: Context
    thread: Thread
    read_whole: Callable[[], Thread]  # with the texts that came after the comment too
    comment: Comment
    insider: bool
    head: str  # as of the latest judgement

    @property
    def opening(self) -> str:
        """Who has the work now, if the comment handed it over."""
        return replies.holder(self.report) if self._is_handover else ""

    @property
    def meant_head(self) -> str | None:
        """The commit for the reply to record."""
        if not self._awaits_head:
            return None
        case = self.report.case
        if names_head(case.header, case.location.head):
            return case.location.head
        return case.header.text(SHA) if self._made(case.comment_on(SHA)) else None

    @property
    def _is_handover(self) -> bool:
        return self._made(self.thread.fold.handover)

    @property
    def _awaits_head(self) -> bool:
        return self._made(self.thread.fold.awaits_head) and self.thread.pull.open and self.report.case.goes_by_turns

    def _made(self, source: Source | None) -> bool:
        return source is not None and source.comment_id == self.comment.id

    def needs_no_words(self, command: Command) -> bool:
        """Whether the command did what it was meant to, and leaves nothing to say."""
        if command.name == "unapprove":
            return not self._still_allowed(command)
        if command.name == "approve":
            return self._why_not_approved(command) is None
        if not command.patch or command.patch.problems or command.notes or self._awaits_head:
            return False
        if command.name in HANDOVERS and not (self._is_handover and markers.BRIEFED in self.comment.body):
            return False
        if command.allows and why_not_allowed(self.report.case, command, self.comment):
            return False
        decision = self.report.decision
        return not decision.verdict.blocks or not (self.thread.pull.open or decision.has(Cause.ID_CONFLICT))

    def answer(self, command: Command) -> str:
        repo, pull = self.context.repo, self.thread.pull
        if command.name in _PATCHES:
            return self._answer_patch(command)
        answers: dict[str, Callable[[], str]] = {
            "status": self._answer_status,
            "check": lambda: self._answer_check(command),
            "approve": lambda: self._answer_approval(command),
            "unapprove": lambda: self._answer_withdrawal(command),
            "lineage": lambda: replies.lineage(self._lineage()),
            "resume": lambda: replies.resume(brief(repo, pull, self.report, self._lineage())),
            "template": lambda: replies.template(pull, self.report),
            "help": replies.usage,
        }
        return answers.get(command.name, lambda: replies.usage(command.name))()

    @cached_property
    def report(self) -> Report:
        return self._judge(Question())

    def _judge(self, question: Question, thread: Thread | None = None) -> Report:
        thread = thread or self.thread
        report = evaluate(self.context.repo, thread, HeadTrust.DOUBTED, question)
        self.head = report.case.location.head
        before = self.context.before
        return replace(explain(self.context.repo, thread, report), former_id=before.last_item if before else None)

    def _answer_patch(self, command: Command) -> str:
        if command.patch is None:
            return replies.nothing_changed(command, self.thread.pull, self.report)
        pull = self.thread.pull
        if command.allows and (why_not := why_not_allowed(self.report.case, command, self.comment)):
            return replies.refused(why_not)
        if command.name == "back" and not (self._made(self.thread.fold.newest) or self.thread.fold.conflict):
            return replies.refused(Topic.NOBODY_TO_GO_BACK_TO())
        if command.name in HANDOVERS and self._is_handover:
            notes = [*command.patch.problems.values(), *command.notes]
            return replies.handed_over(brief(self.context.repo, pull, self.report, self._lineage()), notes)
        finishes = command.name == "finish" and self._awaits_head
        return replies.patched(pull, self.report, command.patch, command.notes, finishes=finishes)

    def _answer_approval(self, command: Command) -> str:
        why_not = self._why_not_approved(command)
        if why_not == Topic.APPROVAL_UNREADABLE() and (actions := lacking_sha(command.argument, self.thread.policy)):
            case = self._judge(Question(actions, asked=True)).case
            return replies.line_to_approve(actions, case.commit_for(actions[0]))
        return replies.refused(why_not) if why_not else replies.verdict(self.thread.pull, self.report)

    def _answer_withdrawal(self, command: Command) -> str:
        if not (actions := self._still_allowed(command)):
            return replies.verdict(self.thread.pull, self.report)
        grants = self.report.case.stated_grants
        others = (item for item in grants if not any(is_kind_of(item, action) for action in actions))
        return replies.still_granted(actions, tuple(others))

    def _still_allowed(self, command: Command) -> list[str]:
        """The actions that an `unapprove` names and does not stop, since they need no approval."""
        return [action for action in read_withdrawal(command.argument).actions if self.report.case.allows(action)]

    def _why_not_approved(self, command: Command) -> Message | None:
        read = read_approval(command.argument, self.comment, self.thread.policy)
        if isinstance(read, Message):
            return read
        case = self._judge(Question(asked=True)).case
        for approval in (each for each in case.approvals if each.comment == self.comment):
            action = approval.action
            if approval.before_base:
                return Topic.APPROVAL_BEFORE_BASE()
            if not approval.holds:
                stated, head = told_apart(approval.sha, case.commit_for(action))
                return Topic.APPROVAL_ELSEWHERE(stated=stated, head=head)
            if action not in known_actions(case.policy):
                return Topic.APPROVED_UNKNOWN(action=action)
            # A merge that the agent may not make is still one that a person may, so the status takes its approval.
            if action != "merge" and action not in case.permissions.may:
                return over_role(case, (action,)) if case.is_over_role(action) else Topic.PROHIBITED(action=action)
        return None

    def _answer_status(self) -> str:
        pull = self.thread.pull
        report = with_base_note(self.context.repo, pull, self.report)
        return replies.status(pull, report, gather(self.context.repo, pull, report.case.location.head))

    def _answer_check(self, command: Command) -> str:
        report = self._judge(read_question(command.argument, (self.thread.fold.header or Header()).items(GRANTS)))
        if report.decision.verdict.passes and (whole := self.read_whole()).texts != self.thread.texts:
            # A late answer must not allow what has been taken back since.
            report = self._judge(report.case.question, whole)
        with self.context.memory() as memory:
            memory.record_check(self.context.number, self.comment.id, report)
        return replies.check(self.thread.pull, report)

    def _lineage(self) -> Lineage:
        with self.context.memory() as memory:
            return trace(member_of(self.thread.pull, self.report.case.fold, self.insider), memory)
