"""Whose move it is. `list` and the board both go by `arrange`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.core import markers
from bot.core.config.policy import Policy, is_bot
from bot.core.gate.verdict import Verdict
from bot.core.lineage import State
from bot.core.model import Comment
from bot.core.names import id_key, without_remark
from bot.core.work import STATES, Turn, Work

QUIET_AFTER = timedelta(hours=4)
_SAME_WRITE = timedelta(seconds=2)  # between the time of a comment, and the one that it gives its pull request
_PEOPLE = frozenset({"human", "person", "owner", "maintainer", "me", "人間", "人", "オーナー", "私", "自分"})


class Claim(NamedTuple):
    """What `start` left for a plan."""

    branch: str
    active_at: datetime | None  # the start or the last commit, whichever is later; None if the branch is gone


def arrange(works: Iterable[Work], now: datetime, claims: Mapping[tuple[str, int], Claim]) -> list[Work]:
    """The work to show, each with its turn: in the order of the turns, and oldest first."""
    works = _with_duplicates(list(works))
    pulls = [work for work in works if not work.is_plan]
    standing = [work for work in works if work.open or work.merged]
    plans = (_as_started(plan, standing, claims.get(plan.place)) for plan in open_plans(works))
    shown = [*(pull for pull in pulls if pull.item.verdict is not Verdict.EXEMPT), *filter(None, plans)]
    turns = [*Turn, None]

    def place(work: Work) -> tuple[object, ...]:
        item = work.item
        return turns.index(item.turn), not work.open and STATES.index(item.state), item.created_at, item.number

    return sorted((replace(work, item=replace(work.item, turn=_turn(work, now))) for work in shown), key=place)


def open_plans(works: Sequence[Work]) -> list[Work]:
    """The plans that no pull request stands for: none that is shown is on their ID, and none has merged them."""
    pulls = [work for work in works if not work.is_plan and work.insider and (work.open or work.merged)]
    keys = {key for pull in pulls for key in pull.keys}
    merged = {(pull.item.repository, number) for pull in pulls if pull.merged for number in pull.issues}
    return [work for work in works if work.is_plan and work.keys[-1] not in keys and work.place not in merged]


def successors_of(key: str, works: Sequence[Work]) -> list[Work]:
    """The team's live or merged work that follows this ID directly, whichever of the two names the other."""
    teams = [work for work in works if work.insider and work.keys]
    named = {each for work in teams if key in work.keys for each in work.successors}
    others = (work for work in teams if (work.open or work.merged) and key not in work.keys)
    return [work for work in others if key in work.predecessors or not named.isdisjoint(work.keys)]


def link_keys(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for item in map(id_key, items) for key in (item, without_remark(item))))


def goes_quiet_at(works: Iterable[Work]) -> datetime | None:
    """When the passing of time alone next changes a turn."""
    return min((work.item.updated_at + QUIET_AFTER for work in works if work.item.turn is Turn.AGENT), default=None)


def is_person(executor: str | None, logins: Iterable[str | None], policy: Policy) -> bool:
    """Whether the name is an approver's, one of these logins, or a plain word for a person."""
    people = {id_key(login) for login in (*logins, *policy.approvers) if login and not is_bot(login)}
    name = without_remark(id_key(executor or "")).removeprefix("@").removesuffix("さん").strip()
    return name in people | _PEOPLE


def changed_at(updated_at: datetime, comments: Sequence[Comment], head: str) -> datetime:
    """GitHub's `updated_at`, unless that is only the App rewriting its summary of work that stood still."""
    for comment in comments:
        since = markers.unchanged_since(comment, head)
        if since and updated_at <= (comment.updated_at or comment.created_at) + _SAME_WRITE:
            others = (each for each in comments if not markers.is_from_app(each, None))
            return max([since, *(each.updated_at or each.created_at for each in others)])
    return updated_at


def _turn(work: Work, now: datetime) -> Turn | None:
    item = work.item
    if not (work.open and work.insider):
        return None
    if work.is_blocked or item.blockers or work.receipt or work.reviewers:
        return Turn.PERSON
    if item.state == State.PLANNED:
        return Turn.PLANNED
    if work.with_person:
        return Turn.PERSON
    return Turn.QUIET if now - item.updated_at >= QUIET_AFTER else Turn.AGENT


def _as_started(plan: Work, works: Sequence[Work], claim: Claim | None) -> Work | None:
    """The plan as far as it has got, or None if it has merged or its successors stand for it."""
    branch = claim and claim.branch
    own = [work for work in works if work.insider and work.item.repository == plan.item.repository]
    takers = [work for work in own if plan.item.number in work.issues or (branch and work.branch == branch)]
    is_claimed, successors = bool(claim and claim.active_at), successors_of(plan.keys[-1], works)
    is_split = len({work.keys[-1] for work in successors}) > 1
    if is_split or any(pull.merged for pull in takers) or (not is_claimed and not all(w.is_plan for w in successors)):
        return None
    if pull := max((pull for pull in takers if pull.open), key=lambda pull: pull.item.updated_at, default=None):
        item = replace(plan.item, state=State.ACTIVE, updated_at=max(plan.item.updated_at, pull.item.updated_at))
        return replace(plan, item=item, branch=pull.branch, reviewers=pull.reviewers, taken_by=pull.item.number)
    if claim and claim.active_at:
        state = State.DONE if plan.receipt else State.ACTIVE
        item = replace(plan.item, state=state, updated_at=max(plan.item.updated_at, claim.active_at))
        return replace(plan, item=item, branch=claim.branch)
    return replace(plan, item=replace(plan.item, state=State.DONE), open=False) if plan.receipt else plan


def _with_duplicates(works: Sequence[Work]) -> list[Work]:
    """Marks the open pull requests that share an ID, and the closed ones that an open one has taken over from."""
    on_item = defaultdict(list)
    for work in works:
        if work.item.verdict and work.item.work_item:  # Only an open pull request has a verdict.
            on_item[id_key(work.item.work_item)].append(work.place)

    def marked(work: Work) -> Work:
        item = work.item
        others = [place for place in on_item.get(id_key(item.work_item or ""), ()) if place != work.place]
        if item.verdict:
            item = replace(item, duplicates=tuple(f"{repository}#{number}" for repository, number in others))
        elif others and item.state == State.PAUSED:
            item = replace(item, state=State.SUPERSEDED)
        return replace(work, item=item)

    return list(map(marked, works))
