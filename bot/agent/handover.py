"""`check`, `accept` and `template`: the gate at the agent's terminal."""

from dataclasses import dataclass, field, replace
from datetime import date

from bot.agent.checkout import Checkout
from bot.agent.pins import Pins
from bot.agent.sources.base import HeaderSource
from bot.core.gate.location import Location
from bot.core.gate.question import Pin, Question
from bot.core.gate.report import Report
from bot.core.gate.verdict import Cause
from bot.core.header.model import Field, Header, Value
from bot.core.header.template import live_header, new_id
from bot.core.header.writer import write_header
from bot.core.refusal import RefusalError
from bot.render import terminal


@dataclass(frozen=True)
class Outcome:
    status: str
    lines: list[str]
    details: dict[str, object] = field(default_factory=dict)


def check(checkout: Checkout, work: HeaderSource, session: str, question: Question) -> Outcome:
    pin = Pins(checkout, session, work.branch, work.number).load()
    report = passed(work, replace(question, pin=pin))
    return Outcome(report.decision.verdict, terminal.passing(report), terminal.details(report))


def accept(checkout: Checkout, work: HeaderSource, session: str, question: Question) -> Outcome:
    pins = Pins(checkout, session, work.branch, work.number)
    with pins.locked():
        before, report = pins.load(), passed(work, question)
        pin = pin_of(report)
        if before and before.sha and pin.sha and before.sha != pin.sha:
            report = replace(report, drift=work.drift(before.sha, pin.sha))
        pins.save(pin)
    lines = [*terminal.accepted(report, before, pin), *terminal.notes(report)]
    if pin.sha and checkout.found and not checkout.git.is_ancestor(pin.sha, "HEAD"):
        lines.append(f"This checkout does not have that commit. Switch to {work.branch} and pull it first.")
    return Outcome(report.decision.verdict, lines, terminal.details(report) | {"session": session})


def pin_of(report: Report) -> Pin:
    header, location = report.case.header, report.case.location
    work_item, executor, role = map(header.text, (Field.WORK_ITEM_ID, Field.EXECUTOR, Field.ROLE))
    return Pin(location.head, work_item, executor, role, location.number, published=location.on_remote)


def passed(work: HeaderSource, question: Question) -> Report:
    """The report, if the gate passes."""
    report = work.judge(question)
    if report.decision.verdict.passes:
        return report
    raise RefusalError(
        report.decision.verdict,
        "\n".join(terminal.blocked(report)),
        _next_step(work, report),
        mutation="NOT_PERFORMED",
        **terminal.details(report),
    )


def template(checkout: Checkout, work_item: str | None, fields: dict[Field, Value]) -> Outcome:
    """The head is the remote's, since that is what the next agent will get."""
    branch, local = checkout.branch, checkout.head()
    head = checkout.remote.tip(branch) or local
    location = Location(branch, head, checkout.number, checkout.repositories)
    live = live_header(location, work_item or new_id(date.today(), branch))  # noqa: DTZ011 (the user's own date)
    header = Header({**live.values, **{name: value for name, value in fields.items() if value}})
    warning = None if head == local else f"This names the remote's head, {head[:7]}; the local one is {local[:7]}."
    return Outcome("OK", [write_header(header)], {"header": dict(header.values), "warning": warning})


def _next_step(work: HeaderSource, report: Report) -> str:
    decision, head = report.decision, report.case.location.head
    if decision.has(Cause.HANDED_ON):
        return "Stop, and tell the user. Run `handoff accept` again only if the work was handed back to you."
    if decision.has(Cause.NO_ID):
        return "Give the work a header. `handoff template` prints one."
    steps = ["Read what changed."] if report.stale_sha else []
    if decision.fix:
        steps.append(work.how_to_patch(write_header(Header(decision.fix))))
    if report.stale_sha and (decision.has(Cause.NOT_EXPECTED) or decision.has(Cause.PIN_MOVED)):
        steps.append(f"If the work is still yours, pull, and run: handoff accept --expect {head}")
    return "\n".join(steps) or "Stop, and tell the user."
