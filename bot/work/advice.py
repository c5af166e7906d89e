"""The `Next:` line of a refusal. Agents follow it without thinking, so each leads to a pass or to a stop."""

from datetime import UTC, datetime

from bot import clock
from bot.core.gate.asker import was_handed_back, was_handed_on
from bot.core.gate.case import Case
from bot.core.gate.report import Report
from bot.core.gate.verdict import Cause
from bot.core.header.fold import SHA
from bot.core.header.model import Field, Header
from bot.core.header.template import live_header, new_id, unfilled
from bot.core.header.writer import write_header
from bot.language import tr
from bot.work.caller import Caller
from bot.work.source import HeaderSource


def next_step(source: HeaderSource, caller: Caller, report: Report) -> str:
    decision, location = report.decision, report.case.location
    has_lost_header = report.case.fold.header is None and decision.has(Cause.HANDED_ON)
    if has_lost_header:
        return give_header(source, caller, report)
    is_back = was_handed_back(report.case, caller.pin) and not location.ended
    if not is_back and (decision.has(Cause.HANDED_ON) or was_handed_on(report.case, caller.pin)):
        return tr("Stop, and tell the user. Run `handoff accept` again only if the work was handed back to you.")
    if decision.has(Cause.WRONG_PLACE):
        return caller.directions(report) or stop()
    if decision.has(Cause.ENDED):
        return stop()
    is_stray = location.branch == location.default_branch and not report.case.header.text(Field.BRANCH)
    if is_stray and (decision.fix or decision.has(Cause.NO_ID)):
        return tr("This is the default branch. Switch to the branch that you were handed, or stop and tell the user.")
    if decision.has(Cause.NO_ID):
        return give_header(source, caller, report)
    if is_back and decision.has(Cause.HANDED_ON):
        accept = caller.command("accept", "--expect", location.head)
        back = tr("The work was handed back to you. To see what is asked and go on, run: {command}", command=accept)
        mending = _mend_header(source, caller, report)
        return "\n".join([*([tr("Read what changed."), *mending] if report.stale_sha else mending), back])
    if steps := _catch_up(source, caller, report):
        return "\n".join(steps)
    causes = {finding.cause for finding in decision.findings}
    if causes == {Cause.WRONG_CHECKOUT}:
        return caller.directions(report) or stop()
    # The base's tip may belong to a later pull request, where an approval given on this one would not count.
    if Cause.WRONG_CHECKOUT in causes and location.merged_tip and (directions := caller.directions(report)):
        return directions
    if line := report.approval_line:
        return _await_approval(report.case, line)
    if (line := report.allow_line) and location.url:
        return f"{stop()} " + tr("They can comment `{line}` on {url}", line=line, url=location.url)
    if causes == {Cause.NEEDS_CHECKS}:
        return tr("If the checks are still running, ask again when they end. Otherwise stop, and tell the user.")
    return stop()


def _await_approval(case: Case, line: str) -> str:
    steps = [tr("Stop, and tell the user that this needs their approval. Never send one yourself.")]
    if any(map(case.prohibits, case.question.actions)):
        steps.append(tr("An approval lifts no prohibition, so they must also change `PROHIBITED_ACTIONS`."))
    if case.location.url and case.location.number:
        steps.append(tr("They comment `{line}` on {url}", line=line, url=case.location.url))
    return " ".join(steps)


def stop() -> str:
    return tr("Stop, and tell the user.")


def give_header(source: HeaderSource, caller: Caller, report: Report) -> str:
    if not caller.has_terminal:
        location, today = report.case.location, datetime.fromtimestamp(clock.now(), UTC).date()
        return source.how_to_patch(write_header(live_header(location, new_id(today, location.branch))))
    if source.is_pull:
        number = report.case.location.number
        command = f"handoff template --pr {number}"
        return tr(
            "Give the work a header: comment on #{number} with what `{command}` prints.", number=number, command=command
        )
    return tr("Give the work a header. `handoff template` prints one.")


def _catch_up(source: HeaderSource, caller: Caller, report: Report) -> list[str]:
    decision, head = report.decision, report.case.location.head
    is_behind = decision.has(Cause.NOT_EXPECTED) or decision.has(Cause.PIN_MOVED)
    has_not_named_head = decision.has(Cause.STALE) and not decision.fix
    steps = _mend_header(source, caller, report)
    if report.stale_sha and (is_behind or has_not_named_head):
        steps.append(
            tr("If the work is still yours, run: {command}", command=caller.command("accept", "--expect", head))
        )
    return [tr("Read what changed."), *steps] if report.stale_sha and steps else steps


def _mend_header(source: HeaderSource, caller: Caller, report: Report) -> list[str]:
    if not (fix := report.decision.fix):
        return []
    steps = []
    if blanks := unfilled(fix):
        fields = ", ".join(blanks)
        steps.append(tr("Fill in {fields} below. If you were not told them, stop and tell the user.", fields=fields))
    lines = write_header(Header(fix))
    if source.is_pull and caller.has_terminal and lines.startswith(SHA) and "\n" not in lines:
        return [*steps, tr("Then run: {command}", command=caller.command("sync", lines.split()[-1]))]
    return [*steps, source.how_to_patch(lines)]
