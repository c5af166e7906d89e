"""The gate's results as plain lines. No templates here: `handoff check` should start quickly."""

from dataclasses import asdict

from bot.core.gate.question import Pin
from bot.core.gate.report import Report
from bot.core.header.model import Field
from bot.core.model import Drift, Relation
from bot.render.escape import printable

_RELATIONS = {
    Relation.AHEAD: "That commit is ahead of the head: it is not pushed yet, or the branch was rewound.",
    Relation.DIVERGED: "That commit has diverged from the head, as after a rebase or a force push.",
    Relation.UNKNOWN: "There is no such commit on the remote: it was never pushed, or it is mistyped.",
}


def passing(report: Report) -> list[str]:
    headline = report.decision.headline
    allowed = [f"Go ahead with {', '.join(report.case.question.actions)}."] if report.case.question.actions else []
    allowed += [f"Note: the pull request is {ended}."] if (ended := report.case.location.ended) else []
    return [printable(f"{headline[0].upper()}{headline[1:]}."), *allowed, *notes(report)]


def blocked(report: Report) -> list[str]:
    findings = [
        printable(finding.message + (f" See {finding.comment.url}" if finding.comment else ""))
        for finding in report.decision.findings
    ]
    return [*findings, *_drift(report.drift), *notes(report)]


def accepted(report: Report, before: Pin | None, pin: Pin) -> list[str]:
    header = report.case.header
    holder = ", ".join(filter(None, (pin.executor, pin.role)))
    lines = [
        f"Accepted {pin.work_item or 'the branch'} at {report.case.location.head[:7]}{holder and f', as {holder}'}."
    ]
    if before and before.executor and before.executor != pin.executor:
        lines.append(f"This session had accepted it as {before.executor}.")
    shown = (Field.AUTHORIZED_ACTIONS, Field.PROHIBITED_ACTIONS, Field.NEXT_ACTION)
    lines += [f"{name}: {header.text(name)}" for name in shown if header.text(name)]
    if before and before.sha and report.drift:
        lines += [f"Your last pin was {before.sha[:7]}.", *_drift(report.drift)]
    return list(map(printable, lines))


def notes(report: Report) -> list[str]:
    return [printable(f"Note: {note.message}") for note in report.notes[:12]]


def details(report: Report) -> dict[str, object]:
    """For `--json`."""
    case = report.case
    return {
        "work_item": case.header.text(Field.WORK_ITEM_ID),
        "pr": case.location.number,
        "branch": case.location.branch,
        "head": case.location.head,
        "findings": [{"status": f.verdict, "message": f.message} for f in report.decision.findings],
        "commits": [asdict(commit) for commit in report.drift.commits] if report.drift else [],
        "notes": [note.message for note in report.notes],
    }


def _drift(drift: Drift | None) -> list[str]:
    if drift is None:
        return []
    behind = f"That commit is {drift.count} commit{'s' * (drift.count != 1)} behind:"
    commits = [f"- {commit.sha[:7]} {commit.subject} ({commit.author})" for commit in drift.commits[-20:]]
    return [_RELATIONS.get(drift.relation, behind), *map(printable, commits)]
