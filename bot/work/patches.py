"""`to`, `back`, `sync` and `finish`: patches on the header of a pull request, or of a plan that has none yet."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core import markers
from bot.core.gate.asker import was_handed_back
from bot.core.gate.question import Question, question_for
from bot.core.gate.report import Report
from bot.core.gate.verdict import Cause
from bot.core.header.fold import GRANTS, SHA, Fold, names_head
from bot.core.header.model import Field, Header
from bot.core.header.slash_commands import read_commands
from bot.core.header.syntax.characters import visible
from bot.core.header.syntax.fields import read_receipt
from bot.core.header.writer import one_line, write_back, write_handover, write_patch, write_quote
from bot.core.message import Topic
from bot.core.model import Comment
from bot.core.refusal import RefusalError, UnreadableError
from bot.language import tr
from bot.render import escape, terminal
from bot.render.outcome import Outcome, UsageError
from bot.render.words import words
from bot.work.advice import give_header, next_step, stop
from bot.work.caller import Caller
from bot.work.gate import advised_refusal, ask
from bot.work.given import given_fields, whole
from bot.work.pull import PullSource, restated
from bot.work.resume import brief_of
from bot.work.source import PlanOnIssue

# With any of these, the work is not this session's to patch.
_NOT_OURS = {Cause.UNREADABLE, Cause.NO_ID, Cause.ID_CONFLICT, Cause.WRONG_PLACE, Cause.HANDED_ON, Cause.NOT_EXPECTED}
Patchable = PullSource | PlanOnIssue


@dataclass
class Handover:
    """What `to` says. Raises UsageError for an executor that would not be read as one."""

    executor: str
    role: str | None = None
    allow: Sequence[str] = ()
    next_action: str | None = None
    note: str = ""

    def __post_init__(self) -> None:
        given = {
            Field.EXECUTOR: self.executor,
            Field.ROLE: self.role,
            GRANTS: self.allow,
            Field.NEXT_ACTION: self.next_action,
        }
        fields = given_fields(given)
        if self.allow:  # An empty list must not fall back on the role's grants.
            fields.setdefault(GRANTS, None)
        self.executor = Header(fields).text(Field.EXECUTOR) or ""
        self.grants = Header(fields).items(GRANTS)
        note = whole("--note", visible(self.note).strip())
        self.body = escape.defused(write_handover(fields, note))
        if not any(command.patch for command in read_commands(self.body)):
            raise UsageError(tr("EXECUTOR must name who takes the work."))


class HandBack:
    """The comment of `back`. Raises UsageError for an empty note."""

    def __init__(self, note: str) -> None:
        if not (text := Header(given_fields({Field.NEXT_ACTION: note})).text(Field.NEXT_ACTION)):
            raise UsageError(tr("NOTE must say what is to be done next."))
        quote = write_quote(note)  # The next action is one line, so a note with several is given whole below it.
        self.body = escape.defused(write_back(text) + f"\n\n{quote}" * ("\n" in quote))


class Receipt:
    """The comment of `finish`. Raises UsageError for a receipt that says nothing."""

    def __init__(self, text: str) -> None:
        if not read_receipt(one_line(escape.printable(text))):
            raise UsageError(tr("RECEIPT must say what was done."))
        self.body = escape.defused(write_patch(given_fields({Field.TERMINAL_RECEIPT: text})))


def hand_to(source: Patchable, caller: Caller, handover: Handover, expect: str | None = None) -> Outcome:
    report = _require_live(source, caller, expect)
    # The role caps the grants, so a status that does not see the plan must be told it.
    role = [Field.ROLE] if report.case.policy.roles is not None and not handover.role else []
    sent, state = _hand_on(source, caller, report, handover.body, *role)
    if not (state.handover and state.handover.comment_id == sent.id):
        raise _did_not_count(sent.url)
    done = [tr("Handed to {executor}: {url}", executor=handover.executor, url=sent.url)]
    if prohibited := tuple(filter(report.case.prohibits, handover.grants)):
        done.append(tr("Note: {note}", note=words(Topic.STILL_PROHIBITED(actions=prohibited))))
    return _with_brief(source, report, sent, state, [*done, *_left_behind(source, caller, report)])


def hand_back(source: Patchable, caller: Caller, note: HandBack, expect: str | None = None) -> Outcome:
    report = _require_live(source, caller, expect)
    if not (report.case.fold.turn_before or "push" in report.permissions.may):
        cause = tr("Nobody could push before, so there is nobody to hand the work back to.")
        raise RefusalError("BLOCKED_PHASE", cause, stop())
    sent, state = _hand_on(source, caller, report, note.body)
    _require_counted(sent, state)
    if not report.case.fold.turn_before:
        done = tr("The work can be pushed already, so only its next action was set: {url}", url=sent.url)
    elif executor := (state.header or Header()).text(Field.EXECUTOR):
        done = tr("Handed back to {executor}: {url}", executor=escape.printable(executor), url=sent.url)
    else:
        done = tr("Handed back: {url}", url=sent.url)
    return _with_brief(source, report, sent, state, [done, *_left_behind(source, caller, report)])


def sync(source: PullSource, caller: Caller, sha: str | None = None) -> Outcome:
    """If the outcome says `synced`, the caller's pin is to move to its `head`."""
    report = _require_ours(source, caller, sha, if_back=True)
    head, is_named = report.case.location.head, names_head(report.case.header, report.case.location.head)
    lines, details = terminal.came_since(report), terminal.details(report) | {"synced": False}
    if is_named and not (caller.pin and caller.pin.sha != head):
        return Outcome.of("OK", [tr("The header already names the head, {head}.", head=head[:7])], details)
    if sha is None:
        step = tr("Nothing was changed. Once you have read that, run: {command}", command=caller.command("sync", head))
        return Outcome.of("OK", [*lines, step], details)
    if not is_named:
        source.sync_to(head, caller.session)
    done = tr("The header on #{number} names {head}.", number=source.number, head=head[:7])
    return Outcome.of("OK", [*lines, done], details | {"findings": [], "synced": True})


def finish(source: Patchable, caller: Caller, receipt: Receipt, expect: str | None = None) -> Outcome:
    report = _require_ours(source, caller, expect, Cause.PIN_MOVED)
    sent, state = source.send(_completed(report, receipt.body))
    _require_counted(sent, state)
    if number := report.case.location.number:
        done = tr("The receipt is on #{number}, and the grants have ended.", number=number)
    else:
        done = tr("The receipt is on the plan, and the grants have ended: {url}", url=sent.url)
    return Outcome.of("OK", [done, *_left_behind(source, caller, report)], {"pr": number, "comment": sent.url})


def _require_ours(source: Patchable, caller: Caller, expect: str | None, *also: Cause, if_back: bool = False) -> Report:
    """Runs the gate, and refuses only for findings that a patch must not paper over.

    `if_back` lets a session through that has been handed the work back, since it cannot accept a stale header.
    """
    report = ask(source, caller, question_for(None, expect))
    excused = {Cause.HANDED_ON} if if_back and was_handed_back(report.case, caller.pin) else set()
    if any(finding.cause in {*_NOT_OURS, *also} - excused for finding in report.decision.findings):
        raise advised_refusal(source, caller, report)
    if report.case.fold.header is None:
        cause = tr("#{number} has no header to patch.", number=report.case.location.number)
        raise RefusalError("BLOCKED_IDENTITY", cause, give_header(source, caller, report))
    return report


def _require_live(source: Patchable, caller: Caller, expect: str | None) -> Report:
    report = _require_ours(source, caller, expect, Cause.PIN_MOVED)
    if (location := report.case.location).ended:
        cause = tr("#{number} has ended, so there is nothing to hand over.", number=location.number)
        raise RefusalError("BLOCKED_STALE_STATE", cause, stop())
    return report


def _hand_on(source: Patchable, caller: Caller, report: Report, body: str, *restate: Field) -> tuple[Comment, Fold]:
    """A session that may push must do so first. One that may not would be stuck, so it hands on without its commits."""
    if report.case.allows("push") and caller.has_unpushed(report):
        cause = tr("This checkout has commits that are not pushed, so the next executor would not get them.")
        raise RefusalError("BLOCKED_PHASE", cause, _how_to_push(source, caller))
    return source.send(_completed(report, body, *restate), markers.BRIEFED)


def _how_to_push(source: Patchable, caller: Caller) -> str:
    report = ask(source, caller, Question(("push",)))
    if not report.decision.verdict.passes:
        return next_step(source, caller, report)
    accept = [] if caller.pin else [caller.command("accept", "--expect", report.case.location.head)]
    return tr("Run `{command}` first.", command=" && ".join([*accept, caller.command("push")]))


def _completed(report: Report, body: str, *restate: Field) -> str:
    """Adds what the status needs to stay green: the commit where it goes by turns, and the ID of an unseen plan."""
    case = report.case
    if case.location.number is None:
        return body
    lines = restated(case.fold, case.policy, *restate)
    if lines or (case.goes_by_turns and not case.location.ended):
        lines.insert(0, write_patch({SHA: case.location.head}))
    return "\n\n".join([body, *map(escape.defused, lines)])


def _with_brief(source: Patchable, report: Report, sent: Comment, state: Fold, done: list[str]) -> Outcome:
    try:
        brief = brief_of(source) if isinstance(source, PullSource) else source.brief(state, report.case.policy)
    except UnreadableError:
        return Outcome.of("OK", [*done, tr("`handoff resume` prints the brief.")], {"comment": sent.url, "brief": None})
    return Outcome.of(
        "OK", [*done, "", tr("Paste this into a new chat:"), "", brief.text], {**brief.details, "comment": sent.url}
    )


def _left_behind(source: Patchable, caller: Caller, report: Report) -> list[str]:
    notes = []
    if caller.has_unpushed(report):
        notes.append(tr("Note: this checkout has commits that are not pushed, and they stay behind."))
    if caller.has_uncommitted(source.branch):
        notes.append(tr("Note: this checkout has uncommitted changes, which nobody else gets."))
    return notes


def _require_counted(sent: Comment, state: Fold) -> None:
    if not (state.newest and (state.newest.comment_id or 0) >= sent.id):
        raise _did_not_count(sent.url)


def _did_not_count(url: str) -> RefusalError:
    cause = tr("The comment was sent, but this token's comments do not count there: {url}", url=url)
    return RefusalError("ERROR", cause, stop(), mutation="PERFORMED")
