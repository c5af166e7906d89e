"""The gate. The status, the slash commands and the command line all get their verdict here."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.core.config.policy import Policy, Risk, Tier
from bot.core.gate.authority import ALWAYS_ALLOWED, beyond_role, refusals
from bot.core.gate.location import Location, misplaced
from bot.core.gate.question import Question
from bot.core.gate.verdict import Cause, Decision, Finding, Verdict, unverified
from bot.core.header.fold import SHA, Fold, Source, names_head
from bot.core.header.model import Field, Header, Value
from bot.core.names import id_key, read_sha, sha_matches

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
HIGH_RISK_FIELDS = (Field.EXECUTOR, Field.ROLE, Field.AUTHORIZED_ACTIONS, Field.COMPLETION_CRITERIA)


@dataclass(frozen=True)
class Case:
    """Everything that a verdict depends on."""

    fold: Fold
    location: Location
    policy: Policy = field(default_factory=Policy)
    author: str | None = None
    risk: Risk = field(default_factory=Risk)
    question: Question = field(default_factory=Question)

    @property
    def header(self) -> Header:
        return self.fold.header or Header()


def judge(case: Case) -> Decision:
    if case.policy.error:
        return unverified(case.policy.error, "Correct it in a pull request, which this will not block.")
    exemption = _exemption(case)
    findings = [*_expectation(case), *_pin(case), *refusals(case.question, case.header, case.fold.origins)]
    if not exemption:
        over_role = beyond_role(case.header, case.policy, _comment(case, Field.AUTHORIZED_ACTIONS))
        findings = [*_problems(case), *_identity(case), *_high_risk(case), *_staleness(case), *over_role, *findings]
    findings.sort(key=lambda finding: finding.verdict.rank)
    if findings:
        return Decision(findings[0].verdict, findings[0].headline, tuple(findings))
    if exemption:
        return Decision(Verdict.EXEMPT, exemption)
    return Decision(Verdict.OK, f"the header matches {case.location.head[:7]} ({case.header.text(Field.WORK_ITEM_ID)})")


def told_apart(stated: str, live: str) -> tuple[str, str]:
    """Two SHAs, short unless that would hide a real prefix with an invented tail."""
    return (stated, live) if stated[:7] == live[:7] else (stated[:7], live[:7])


def _exemption(case: Case) -> str | None:
    if case.fold.header is not None:
        return None
    if case.policy.exempts(case.author):
        return f"{case.author} needs no handoff header"
    return "low-risk changes need no handoff header" if case.risk.tier is Tier.LOW else None


def _comment(case: Case, name: Field) -> Source | None:
    source = case.fold.origins.get(name)
    return source if source and source.comment_id is not None else None


def _problems(case: Case) -> Iterator[Finding]:
    location, header = case.location, case.header
    live = {
        SHA: location.head,
        Field.BRANCH: location.branch,
        Field.PR: f"#{location.number}" if location.number else None,
        Field.REPOSITORY: next(iter(location.repositories), None),
    }
    gated = dict.fromkeys(HIGH_RISK_FIELDS if case.risk.high else (), IDENTITY) | GATED
    if case.policy.roles is not None:
        gated.setdefault(Field.ROLE, AUTHORITY)
    for name, problem in header.problems.items():
        if verdict := gated.get(name):
            fix = {name: live.get(name) or header.values.get(name) or _blank(name)}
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
    for name, live in misplaced(header, case.location).items():
        if name not in header.problems:
            message = f"`{name}` is `{header.text(name)}`, but this is `{live}`. Was the header meant for other work?"
            headline = f"{name} in the header is not {live}"
            yield Finding(IDENTITY, Cause.WRONG_PLACE, headline, message, {name: live}, _comment(case, name))


def _high_risk(case: Case) -> Iterator[Finding]:
    if not case.risk.high:
        return
    header, head = case.header, case.location.head
    # A receipt ends the grants, so asking for them then would block finished work.
    excused = {*header.problems, *([Field.AUTHORIZED_ACTIONS] if header.text(Field.TERMINAL_RECEIPT) else [])}
    empty = [name for name in HIGH_RISK_FIELDS if not header.text(name) and name not in excused]
    fix: dict[Field, Value] = {name: _blank(name) for name in empty}
    if empty and (grants := header.items(Field.AUTHORIZED_ACTIONS)):
        fix[Field.AUTHORIZED_ACTIONS] = grants  # naming an executor or role would end them otherwise
    needs = [str(name) for name in empty]
    if names_head(header, head) and header.text(SHA) != head:
        needs, fix[SHA] = [*needs, f"the full {SHA}"], head
    if needs:
        tier = "high" if case.risk.tier is Tier.HIGH else "UNKNOWN, which counts as high"
        message = f"The risk is {tier} ({case.risk.reason}), so the header also needs {', '.join(needs)}."
        yield Finding(IDENTITY, Cause.REQUIRED_FIELD, f"high risk needs {', '.join(needs)}", message, fix)


def _blank(name: Field) -> Value:
    return ("read",) if name is Field.AUTHORIZED_ACTIONS else f"<{name.lower()}>"


def _expectation(case: Case) -> Iterator[Finding]:
    """What the asker believes, which a rival who pushed and then refreshed the header has not changed."""
    expected, location = case.question.expected, case.location
    if expected is not None and not sha_matches(expected, location.head):
        if read_sha(expected):
            old, new = told_apart(expected, location.head)
            message = f"You were handed `{old}`, but the head is `{new}`. Read what changed before you go on."
        else:
            message = f"`{expected}` is not a SHA. Give 7 or more hex digits of the commit that you were handed."
        yield Finding(STALE, Cause.NOT_EXPECTED, "the head is not the commit that was handed over", message)
    if location.ended and {"push", "force-push", "merge"} & set(case.question.actions):
        message = f"The pull request is {location.ended}. Carry on in a new one, from a new branch."
        yield Finding(STALE, Cause.ENDED, f"the pull request is {location.ended}", message)


def _pin(case: Case) -> Iterator[Finding]:
    """What this session accepted, against what holds now."""
    pin, header, head = case.question.pin, case.header, case.location.head
    if pin is None:
        return
    # A session's own push, interrupted before it was recorded, is not someone else's.
    if pin.sha and case.location.on_remote and head not in (pin.sha, pin.pushing):
        message = f"This session accepted `{pin.sha[:7]}`, but the head is `{head[:7]}`."
        yield Finding(STALE, Cause.PIN_MOVED, "the head has moved since it was accepted", message)
    only_reads = case.question.actions and ALWAYS_ALLOWED.issuperset(case.question.actions)
    if pin.work_item is None or only_reads:
        return
    accepted = {Field.EXECUTOR: pin.executor, Field.ROLE: pin.role, Field.WORK_ITEM_ID: pin.work_item}
    for name, value in accepted.items():
        if id_key(value or "") != id_key(now := header.text(name) or ""):
            message = (
                f"This session accepted the work with `{name}` `{value or 'empty'}`, but it is now `{now or 'empty'}`."
            )
            verdict = IDENTITY if name is Field.WORK_ITEM_ID else AUTHORITY
            yield Finding(verdict, Cause.HANDED_ON, "the work was handed on", message, comment=_comment(case, name))
            return


def _staleness(case: Case) -> Iterator[Finding]:
    header, head = case.fold.header, case.location.head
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
