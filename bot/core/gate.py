"""The gate. The status, the slash commands and the command line all get their verdict here."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.core.fold import SHA, Fold, Source, names_head
from bot.core.header import Field, Header
from bot.core.place import Place, misplaced
from bot.core.policy import Policy
from bot.core.verdict import Cause, Decision, Finding, Verdict

IDENTITY, STALE, AUTHORITY = Verdict.BLOCKED_IDENTITY, Verdict.BLOCKED_STALE_STATE, Verdict.BLOCKED_AUTHORITY
GATED = {
    Field.WORK_ITEM_ID: IDENTITY,
    Field.REPOSITORY: IDENTITY,
    Field.PR: IDENTITY,
    Field.BRANCH: IDENTITY,
    SHA: STALE,
    Field.AUTHORIZED_ACTIONS: AUTHORITY,
    Field.PROHIBITED_ACTIONS: AUTHORITY,
}


@dataclass(frozen=True)
class Case:
    """Everything that a verdict depends on."""

    fold: Fold
    place: Place
    policy: Policy = field(default_factory=Policy)
    author: str | None = None

    @property
    def header(self) -> Header:
        return self.fold.header or Header()


def judge(case: Case) -> Decision:
    if case.fold.header is None and case.policy.exempts(case.author):
        return Decision(Verdict.EXEMPT, f"{case.author} needs no handoff header")
    findings = sorted([*_problems(case), *_identity(case), *_staleness(case)], key=lambda found: found.verdict.rank)
    if findings:
        return Decision(findings[0].verdict, findings[0].headline, tuple(findings))
    return Decision(Verdict.OK, f"the header matches {case.place.head[:7]} ({case.header.text(Field.WORK_ITEM_ID)})")


def told_apart(stated: str, live: str) -> tuple[str, str]:
    """Two SHAs, short unless that would hide a real prefix with an invented tail."""
    return (stated, live) if stated[:7] == live[:7] else (stated[:7], live[:7])


def _comment(case: Case, name: Field) -> Source | None:
    source = case.fold.origins.get(name)
    return source if source and source.comment_id is not None else None


def _problems(case: Case) -> Iterator[Finding]:
    place, header = case.place, case.header
    live = {
        SHA: place.head,
        Field.BRANCH: place.branch,
        Field.PR: f"#{place.number}" if place.number else None,
        Field.REPOSITORY: next(iter(place.repositories), None),
    }
    for name, problem in header.problems.items():
        if verdict := GATED.get(name):
            fix = {name: live.get(name) or header.values.get(name) or f"<{name.lower()}>"}
            yield Finding(verdict, Cause.BAD_VALUE, f"{name} cannot be read", problem, fix, _comment(case, name))


def _identity(case: Case) -> Iterator[Finding]:
    header, name = case.header, Field.WORK_ITEM_ID
    if case.fold.header is None:
        message = "There is no handoff header, so no `WORK_ITEM_ID` says which job this is."
        yield Finding(IDENTITY, Cause.NO_ID, "no handoff header with a WORK_ITEM_ID", message)
    elif header.text(name) is None and name not in header.problems:
        message = "The header has no `WORK_ITEM_ID` to say which job this is."
        yield Finding(IDENTITY, Cause.NO_ID, "WORK_ITEM_ID is missing", message, comment=_comment(case, name))
    if conflict := case.fold.conflict:
        message = (
            f"A comment is about `{conflict.stated_id}`, but the work here is `{case.fold.work_item}`. "
            "Edit or delete that comment, or confirm the ID. To move on to new work, name the old ID as "
            "`PREDECESSOR_WORK_ITEM` in that comment."
        )
        headline = "a comment names another WORK_ITEM_ID"
        yield Finding(IDENTITY, Cause.ID_CONFLICT, headline, message, {name: case.fold.work_item}, conflict.source)
    for name, live in misplaced(header, case.place).items():
        if name not in header.problems:
            message = f"`{name}` is `{header.text(name)}`, but this is `{live}`. Was the header meant for other work?"
            headline = f"{name} in the header is not {live}"
            yield Finding(IDENTITY, Cause.WRONG_PLACE, headline, message, {name: live}, _comment(case, name))


def _staleness(case: Case) -> Iterator[Finding]:
    header, head = case.fold.header, case.place.head
    if header is None or SHA in header.problems or names_head(header, head):
        return
    if stated := header.text(SHA):
        old, new = told_apart(stated, head)
        message = f"`CURRENT_HEAD_SHA` is `{old}`, but the head is `{new}`."
        yield Finding(
            STALE, Cause.STALE, f"head is {new}, header says {old}", message, {SHA: head}, _comment(case, SHA)
        )
    else:
        message = "The header has no `CURRENT_HEAD_SHA` to say which commit was handed over."
        yield Finding(STALE, Cause.NO_SHA, "CURRENT_HEAD_SHA is missing", message, {SHA: head}, _comment(case, SHA))
