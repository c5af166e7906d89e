"""The gate's results as plain lines. No templates here: `handoff check` should start quickly."""

from dataclasses import asdict

from bot.core.gate.question import Pin
from bot.core.gate.report import Report
from bot.core.header.model import Field
from bot.core.model import Relation
from bot.language import N_, ntr, tr
from bot.render.escape import printable
from bot.render.words import as_sentence, headline, understood, words

_RELATIONS = {
    Relation.AHEAD: N_("That commit is ahead of the head: it is not pushed yet, or the branch was rewound."),
    Relation.DIVERGED: N_("That commit has diverged from the head, as after a rebase or a force push."),
    Relation.UNKNOWN: N_("There is no such commit on the remote: it was never pushed, or it is mistyped."),
}


def passing(report: Report) -> list[str]:
    lines = [printable(as_sentence(headline(report.decision.reason)))]
    if actions := report.case.question.actions:
        lines.append(tr("Go ahead with {actions}.", actions=words(actions)))
    if ending := report.case.location.ended:
        lines.append(tr("Note: the pull request is {ending}.", ending=words(ending)))
    return [*lines, *_understood_if_asked(report), *notes(report)]


def blocked(report: Report) -> list[str]:
    findings = [
        words(finding.message) + (" " + tr("See {url}", url=finding.comment.url) if finding.comment else "")
        for finding in report.decision.findings
    ]
    return [*map(printable, findings), *came_since(report), *_understood_if_asked(report), *notes(report)]


def accepted(report: Report, before: Pin | None, pin: Pin) -> list[str]:
    header, holder = report.case.header, ", ".join(filter(None, (pin.executor, pin.role)))
    work, head = pin.work_item or tr("the branch"), report.case.location.head[:7]
    if holder:
        lines = [tr("Accepted {work} at {head}, as {holder}.", work=work, head=head, holder=holder)]
    else:
        lines = [tr("Accepted {work} at {head}.", work=work, head=head)]
    if before and before.executor and before.executor != pin.executor:
        lines.append(tr("This session had accepted it as {executor}.", executor=before.executor))
    shown = (Field.AUTHORIZED_ACTIONS, Field.PROHIBITED_ACTIONS, Field.NEXT_ACTION)
    lines += [f"{name}: {header.text(name)}" for name in shown if header.text(name)]
    if before and before.sha and report.drift:
        lines += [tr("Your last pin was {sha}.", sha=before.sha[:7]), *came_since(report)]
    return list(map(printable, lines))


def notes(report: Report) -> list[str]:
    return [printable(tr("Note: {note}", note=words(note.message))) for note in report.notes[:12]]


def details(report: Report) -> dict[str, object]:
    """The report as keys of a JSON result."""
    case, findings = report.case, report.decision.findings
    return {
        "work_item": case.header.text(Field.WORK_ITEM_ID),
        "pr": case.location.number,
        "branch": case.location.branch,
        "head": case.location.head,
        "findings": [{"status": f.verdict, "cause": f.cause, "message": words(f.message)} for f in findings],
        "commits": [asdict(commit) for commit in report.drift.commits] if report.drift else [],
        "notes": [words(note.message) for note in report.notes],
        **({"actions": asdict(report.permissions)} if case.question.actions else {}),
    }


def _understood_if_asked(report: Report) -> list[str]:
    return list(map(printable, understood(report.permissions))) if report.case.question.actions else []


def came_since(report: Report) -> list[str]:
    if (drift := report.drift) is None:
        return []
    if drift.relation in _RELATIONS:
        relation = tr(_RELATIONS[drift.relation])
    else:
        relation = ntr(
            "That commit is {count} commit behind:",
            "That commit is {count} commits behind:",
            drift.count + drift.from_base,
        )
    commits = [f"- {commit.sha[:7]} {commit.subject} ({commit.author})" for commit in drift.commits[-20:]]
    remarks = [*map(words, report.drift_remarks), *([tr("Compare: {url}", url=drift.url)] if drift.url else [])]
    return [relation, *map(printable, commits + remarks)]
