"""The gate. The status, the slash commands and the command line all get their verdict here."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.core.config.policy import Policy, Risk, Tier
from bot.core.gate.authority import beyond_role, refusals
from bot.core.gate.location import Location, misplaced
from bot.core.gate.permissions import ALWAYS_ALLOWED
from bot.core.gate.question import Question
from bot.core.gate.verdict import Cause, Decision, Finding, Verdict, unverified
from bot.core.header.fold import SHA, Fold, Source, names_head
from bot.core.header.model import Field, Header, Value
from bot.core.header.syntax.placeholders import is_unchanged
from bot.core.message import Message, Topic
from bot.core.names import bare_id, id_key, read_sha, sha_matches, without_citations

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
        return unverified(case.policy.error, Topic.REPAIR_POLICY())
    exemption = _exemption(case)
    findings = [*_expectation(case), *_pin(case), *refusals(case.question, case.fold, case.location)]
    if not exemption:
        over_role = beyond_role(case.header, case.policy, _comment(case, Field.AUTHORIZED_ACTIONS))
        findings = [*_problems(case), *_identity(case), *_high_risk(case), *_staleness(case), *over_role, *findings]
    findings.sort(key=lambda finding: finding.verdict.rank)
    if findings:
        return Decision(findings[0].verdict, findings[0].message, tuple(findings))
    if exemption:
        return Decision(Verdict.EXEMPT, exemption)
    return Decision(
        Verdict.OK, Topic.MATCHES(head=case.location.head[:7], work_item=case.header.text(Field.WORK_ITEM_ID))
    )


def told_apart(stated: str, live: str) -> tuple[str, str]:
    """Shortens two SHAs for display, unless they start alike, as when a model has invented the tail of a real one."""
    return (stated, live) if stated[:7] == live[:7] else (stated[:7], live[:7])


def _exemption(case: Case) -> Message | None:
    if case.fold.header is not None:
        return None
    if case.policy.exempts(case.author):
        return Topic.EXEMPT_AUTHOR(author=case.author)
    return Topic.EXEMPT_LOW_RISK() if case.risk.tier is Tier.LOW else None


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
            yield Finding(
                verdict, Cause.BAD_VALUE, Topic.BAD_VALUE(field=name, problem=problem), fix, _comment(case, name)
            )


def _identity(case: Case) -> Iterator[Finding]:
    header, name = case.header, Field.WORK_ITEM_ID
    if case.fold.header is None:
        yield Finding(IDENTITY, Cause.NO_ID, Topic.NO_HEADER())
    elif header.text(name) is None and name not in header.problems:
        yield Finding(IDENTITY, Cause.NO_ID, Topic.NO_ID(), comment=_comment(case, name))
    if conflict := case.fold.conflict:
        message = Topic.ID_CONFLICT(stated=conflict.stated_id, work_item=case.fold.work_item)
        yield Finding(IDENTITY, Cause.ID_CONFLICT, message, {name: case.fold.work_item}, conflict.source)
    for name, live in misplaced(header, case.location).items():
        if name not in header.problems:
            message = Topic.WRONG_PLACE(field=name, stated=header.text(name), live=live)
            yield Finding(IDENTITY, Cause.WRONG_PLACE, message, {name: live}, _comment(case, name))


def _high_risk(case: Case) -> Iterator[Finding]:
    if not case.risk.high:
        return
    header, head = case.header, case.location.head
    # A receipt ends the grants, so asking for them then would block finished work.
    excused = {*header.problems, *([Field.AUTHORIZED_ACTIONS] if header.text(Field.TERMINAL_RECEIPT) else [])}
    empty = [name for name in HIGH_RISK_FIELDS if not header.text(name) and name not in excused]
    fix: dict[Field, Value] = {name: _blank(name) for name in empty}
    if empty and (grants := header.items(Field.AUTHORIZED_ACTIONS)):
        # A patch that sets the executor or the role clears the grants, so the fix must state them again.
        fix[Field.AUTHORIZED_ACTIONS] = grants
    needs: list[Field | Message] = [*empty]
    if names_head(header, head) and header.text(SHA) != head:
        needs, fix[SHA] = [*needs, Topic.FULL_SHA()], head
    if needs:
        topic = Topic.HIGH_RISK if case.risk.tier is Tier.HIGH else Topic.UNKNOWN_RISK
        yield Finding(IDENTITY, Cause.REQUIRED_FIELD, topic(reason=case.risk.reason, needs=tuple(needs)), fix)


def _blank(name: Field) -> Value:
    return ("read",) if name is Field.AUTHORIZED_ACTIONS else f"<{name.lower()}>"


def _expectation(case: Case) -> Iterator[Finding]:
    """Checks the SHA that the asker was handed. This catches a rival who pushed and then updated the header."""
    expected, location = case.question.expected, case.location
    if expected is not None and not sha_matches(expected, location.head):
        if read_sha(expected):
            old, new = told_apart(expected, location.head)
            message = Topic.NOT_EXPECTED(stated=old, head=new)
        else:
            message = Topic.EXPECTED_NO_SHA(stated=expected)
        yield Finding(STALE, Cause.NOT_EXPECTED, message)
    if location.ended and {"push", "force-push", "merge"} & set(case.question.actions):
        yield Finding(STALE, Cause.ENDED, Topic.ENDED(ending=location.ended))


def _pin(case: Case) -> Iterator[Finding]:
    """Checks that the commit, executor, role and ID that this session accepted are still in force."""
    pin, header, head = case.question.pin, case.header, case.location.head
    if pin is None:
        return
    # A session's own push, interrupted before it was recorded, is not someone else's.
    if pin.sha and case.location.on_remote and head not in (pin.sha, pin.pushing):
        yield Finding(STALE, Cause.PIN_MOVED, Topic.PIN_MOVED(pinned=pin.sha[:7], head=head[:7]))
    only_reads = case.question.actions and ALWAYS_ALLOWED.issuperset(case.question.actions)
    if pin.work_item is None or only_reads:
        return
    accepted = {Field.EXECUTOR: pin.executor, Field.ROLE: pin.role, Field.WORK_ITEM_ID: pin.work_item}
    for name, value in accepted.items():
        now = header.text(name) or ""
        # A pin from an earlier release may hold a remark, a citation or "unchanged", which are no longer read.
        bare = bare_id if name is Field.WORK_ITEM_ID else without_citations
        if id_key(bare(value or "")) != id_key(bare(now)) and not is_unchanged(value or ""):
            message = Topic.HANDED_ON(field=name, accepted=value or Topic.EMPTY(), now=now or Topic.EMPTY())
            verdict = IDENTITY if name is Field.WORK_ITEM_ID else AUTHORITY
            yield Finding(verdict, Cause.HANDED_ON, message, comment=_comment(case, name))
            return


def _staleness(case: Case) -> Iterator[Finding]:
    header, head = case.fold.header, case.location.head
    if header is None or SHA in header.problems or names_head(header, head):
        return
    if stated := header.text(SHA):
        old, new = told_apart(stated, head)
        yield Finding(STALE, Cause.STALE, Topic.STALE(stated=old, head=new), {SHA: head}, _comment(case, SHA))
    else:
        yield Finding(STALE, Cause.NO_SHA, Topic.NO_SHA(), {SHA: head}, _comment(case, SHA))
