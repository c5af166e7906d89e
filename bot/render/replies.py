"""The answers to slash commands."""

import difflib
from collections.abc import Mapping, Sequence

from bot.core import markers
from bot.core.brief import Brief
from bot.core.evidence import Evidence
from bot.core.gate.report import Report
from bot.core.header.fold import Fold, Source
from bot.core.header.model import Field, Header
from bot.core.header.slash_commands import Command
from bot.core.header.template import blank_header, live_header
from bot.core.lineage import Lineage
from bot.core.message import Message
from bot.core.model import Issue, Pull
from bot.core.work import Work
from bot.language import N_, tr
from bot.render import escape
from bot.render.markdown import MAX_BYTES, Ours, clipped, render
from bot.render.summary import fix_for, id_to_offer
from bot.render.words import words

USAGE = {
    "status": ("", N_("The verdict, with the checks and approvals on the head")),
    "check": ("ACTION [SHA] [as EXECUTOR]", N_("May I do this? SHA is the commit that you were handed")),
    "sync": ("SHA", N_("Sets `CURRENT_HEAD_SHA`, once you have read what changed")),
    "set": ("FIELD: value", N_("Sets any fields, one a line")),
    "to": ("EXECUTOR [as ROLE][: NEXT_ACTION]", N_("Hands the work on, and gives the brief")),
    "back": ("[NOTE]", N_("Gives the work back to whoever could push before the review or the receipt")),
    "allow": ("ACTIONS", N_("Adds to what may be done")),
    "approve": ("ACTION SHA", N_("An approver allows the action at that commit")),
    "unapprove": ("[ACTION]", N_("Withdraws the approval of that action, or of all")),
    "finish": ("RECEIPT", N_("Sets `TERMINAL_RECEIPT`, which ends the grants")),
    "lineage": ("", N_("The pull requests before and after this one, with their receipts")),
    "resume": ("", N_("A brief to paste into a new chat")),
    "template": ("", N_("A header filled from live state")),
    "help": ("", N_("This list")),
}


def reply(
    source: Source,
    head: str,
    answers: Sequence[tuple[Command, str]],
    unanswered: int,
    opening: str = "",
    meant_head: str | None = None,
) -> str:
    """One comment for all the commands in one comment."""
    parts = []
    for command, answer in answers:
        asked = f"{command.name} {command.argument}".strip().replace("`", "")
        asking = render("asked.md", asked=asked or "help", url=source.url, head=head)
        parts.append(f"{asking}\n\n{clipped(answer, MAX_BYTES // len(answers) - 1000)}")
    if unanswered:
        parts.append(tr("{count} more commands were not answered. Send them in another comment.", count=unanswered))
    record = markers.record({"head": meant_head}) if meant_head else ""
    page = "\n\n".join(filter(None, [opening, "\n\n---\n\n".join(parts), record]))
    return f"{markers.reply_to(source.comment_id)}\n{page}"


def holder(report: Report) -> str:
    return render("holder.md", report=report, header=report.case.header, may=report.permissions.may)


def line_to_approve(actions: Sequence[str], sha: str) -> str:
    return render("approve.md", line=f"/handoff approve {','.join(actions)} {sha}")


def still_granted(actions: Sequence[str], others: tuple[str, ...]) -> str:
    return render("still_granted.md", actions=tuple(actions), fix={Field.AUTHORIZED_ACTIONS: others or ("read",)})


def verdict(pull: Pull, report: Report) -> str:
    return render("verdict.md", report=report, fix=fix_for(pull, report))


def status(pull: Pull, report: Report, evidence: Evidence) -> str:
    return render("status.md", pull=pull, report=report, fix=fix_for(pull, report), evidence=evidence)


def check(pull: Pull, report: Report) -> str:
    return render("check.md", report=report, fix=fix_for(pull, report))


def patched(pull: Pull, report: Report, patch: Header, notes: Sequence[Message], *, finishes: bool = False) -> str:
    problems = [problem for problem in patch.problems.values() if not report.decision.reports(problem)]
    done = [tr("The receipt is on #{number}, and the grants have ended.", number=pull.number)] * finishes
    return "\n\n".join([*done, verdict(pull, report), *_paragraphs([*problems, *notes])])


def refused(why: Message) -> str:
    return _paragraphs([why])[0]


def handed_over(brief: Brief, notes: Sequence[Message]) -> str:
    return with_notes(resume(brief), notes)


def with_notes(page: str, notes: Sequence[Message]) -> str:
    return "\n\n".join([page, *_paragraphs(notes)])


def _paragraphs(notes: Sequence[Message]) -> list[str]:
    return [escape.text(words(note)) for note in notes]


def nothing_changed(command: Command, pull: Pull, report: Report) -> str:
    """For a command that patches, without a usable argument."""
    return f"{_usage_of(command)}\n\n{verdict(pull, report)}" if command.name == "sync" else unchanged(command)


def unchanged(command: Command) -> str:
    return with_notes(_usage_of(command), command.notes)


def _usage_of(command: Command) -> str:
    return render("unchanged.md", command=command, usage=Ours(USAGE[command.name][0]), fields=list(Field))


def lineage(found: Lineage) -> str:
    return render("whole_lineage.md", lineage=found, receipt_length=300)


def resume(brief: Brief) -> str:
    return to_paste(brief_text(brief))


def to_paste(text: str) -> str:
    return tr("Paste this into a new chat:") + f"\n\n```text\n{text}\n```"


def brief_text(brief: Brief) -> str:
    next_action = _next_action(brief.pull, brief.report.case.fold)
    return render("brief.txt", **vars(brief), fix=fix_for(brief.pull, brief.report), next_action=next_action)


def _next_action(pull: Pull, state: Fold) -> str | None:
    """On merged work, one from before the receipt has been done."""
    header = state.header or Header()
    action = header.text(Field.NEXT_ACTION)
    if not (action and pull.merged and header.text(Field.TERMINAL_RECEIPT)):
        return action
    said, receipt = state.origins[Field.NEXT_ACTION], state.origins[Field.TERMINAL_RECEIPT]
    return action if (said.comment_id or 0) >= (receipt.comment_id or 0) else None


def plan_text(issue: Issue | None, plan: Fold, branch: str | None, command: str, *, quotes_issue: bool) -> str:
    told = {"header": plan.header or Header(), "handover": plan.narrative, "quotes_issue": quotes_issue}
    return render("plan.txt", issue=issue, branch=branch, command=command, **told)


def split_text(parts: Sequence[Work]) -> str:
    return render("split.txt", parts=parts)


def template(pull: Pull, report: Report) -> str:
    """What is in force is carried over, so that pasting the template clears nothing."""
    case = report.case
    live = live_header(case.location, id_to_offer(pull, report))
    header = Header({**blank_header().values, **case.header.values, **live.values})
    return render("template.md", header=header)


def usage(unknown: str | None = None, commands: Mapping[str, tuple[str, str]] = USAGE) -> str:
    near = difflib.get_close_matches(unknown or "", commands, n=1, cutoff=0.5)
    return render(
        "help.md",
        usage={name: (arguments, tr(does)) for name, (arguments, does) in commands.items()},
        unknown=unknown,
        near=near,
    )
