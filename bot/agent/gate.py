"""`check` and `accept`: the gate at the agent's terminal."""

from dataclasses import replace
from pathlib import Path

from bot.agent.checkout import Checkout
from bot.agent.outcome import Outcome, UsageError, whole_call
from bot.agent.pins import Pins, pin_of
from bot.agent.selection import FROM_CHECKOUT, Selection
from bot.agent.sources.base import HeaderSource
from bot.agent.sources.find import find_source
from bot.core.gate.question import Question, question_for
from bot.core.gate.report import Report
from bot.core.gate.verdict import Cause
from bot.core.header.model import Header
from bot.core.header.writer import write_header
from bot.core.refusal import RefusalError
from bot.language import tr
from bot.render import terminal


@whole_call
def check(
    folder: Path,
    session: str,
    action: str | None = None,
    *,
    expect: str | None = None,
    selection: Selection = FROM_CHECKOUT,
) -> Outcome:
    """Raises UsageError for an empty action, which may be a script's unset variable and must not pass."""
    checkout, question = Checkout(folder, selection), question_for(action, expect)
    if action is not None and not question.actions:
        raise UsageError(tr("ACTION is empty. Name one, or leave it out."))
    source = find_source(checkout, session)
    pin = Pins(checkout, session, source.branch, source.number).load()
    report = require_pass(source, replace(question, pin=pin))
    return Outcome.of(report.decision.verdict, terminal.passing(report), terminal.details(report))


@whole_call
def accept(folder: Path, session: str, *, expect: str | None = None, selection: Selection = FROM_CHECKOUT) -> Outcome:
    checkout = Checkout(folder, selection)
    source = find_source(checkout, session)
    pins = Pins(checkout, session, source.branch, source.number)
    with pins.locked():
        before, report = pins.load(), require_pass(source, question_for(None, expect))
        pin = pin_of(report)
        if before and before.sha and pin.sha and before.sha != pin.sha:
            report = replace(report, drift=source.drift(before.sha, pin.sha))
        pins.save(pin)
    lines = [*terminal.accepted(report, before, pin), *terminal.notes(report)]
    if pin.sha and checkout.found and not checkout.git.is_ancestor(pin.sha, "HEAD"):
        advice = tr(
            "This checkout does not have that commit. Switch to {branch} and pull it first.", branch=source.branch
        )
        lines.append(advice)
    return Outcome.of(report.decision.verdict, lines, terminal.details(report) | {"session": session})


def require_pass(source: HeaderSource, question: Question) -> Report:
    """Runs the gate, and raises RefusalError unless it passes."""
    report = source.judge(question)
    if report.decision.verdict.passes:
        return report
    raise RefusalError(
        report.decision.verdict,
        "\n".join(terminal.blocked(report)),
        _next_step(source, report),
        mutation="NOT_PERFORMED",
        **terminal.details(report),
    )


def _next_step(source: HeaderSource, report: Report) -> str:
    decision, head = report.decision, report.case.location.head
    if decision.has(Cause.HANDED_ON):
        return tr("Stop, and tell the user. Run `handoff accept` again only if the work was handed back to you.")
    if decision.has(Cause.NO_ID):
        return tr("Give the work a header. `handoff template` prints one.")
    steps = [tr("Read what changed.")] if report.stale_sha else []
    if decision.fix:
        steps.append(source.how_to_patch(write_header(Header(decision.fix))))
    if report.stale_sha and (decision.has(Cause.NOT_EXPECTED) or decision.has(Cause.PIN_MOVED)):
        steps.append(tr("If the work is still yours, pull, and run: handoff accept --expect {head}", head=head))
    return "\n".join(steps) or tr("Stop, and tell the user.")
