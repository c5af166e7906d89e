"""What only some policies and questions need from GitHub: drift, approvals, required checks and the base's tip."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache

from bot.core.approvals import Approval
from bot.core.config.policy import FailOnStale, Need
from bot.core.gate.case import Case
from bot.core.gate.question import sends_out
from bot.core.header.fold import SHA, Source, names_head, overridden_at, revive_description
from bot.core.header.model import Header
from bot.core.model import Drift, Pull, Relation
from bot.core.names import sha_matches
from bot.github.errors import NotFoundError
from bot.github.repo import Repo
from bot.pulls.drift import drift_between
from bot.pulls.evidence import gather
from bot.pulls.thread import Thread

_MOST_APPROVED_COMMITS = 5  # Only the last of them are compared with the head.


def with_facts(repo: Repo, thread: Thread, case: Case) -> Case:
    pull, question, head = thread.pull, case.question, case.location.head
    if case.policy.error:
        return case
    since = cache(lambda sha: drift_between(repo, pull, sha, head))
    relaxed = case.policy.fail_on_stale is not FailOnStale.ALWAYS
    if case.goes_by_turns and (typed := case.fold.awaits_head) and (meant := _meant(repo, case, typed, pull)):
        case = replace(case, fold=case.fold.laid_over(Header({SHA: meant}), typed))
    if relaxed and case.other_sha:
        case = _with_drift(repo, case, since)
    if case.policy.goes_by_turns:
        case = _synced_by_approval(thread, case, since)
    may_deploy = any(map(sends_out, [*question.actions, *(each.action for each in thread.approvals)]))
    if pull.merged and question.asked and may_deploy:
        case = replace(case, location=replace(case.location, merged_tip=_merged_tip(repo, pull)))
    # A status that fails anyway does not wait for comparisons of approved commits.
    looks_back = relaxed and (question.asked or not case.other_sha or case.tolerates_drift)
    if thread.approvals:
        case = replace(case, approvals=tuple(_weighed(repo, thread, case, since if looks_back else None)))
    needing_checks = [name for name, needs in case.policy.needs.items() if Need.CHECKS in needs]
    if question.involves("merge", "deploy", *needing_checks):
        case = replace(case, evidence=gather(repo, pull, head, only_checks=True))
    return case


def _meant(repo: Repo, case: Case, typed: Source, pull: Pull) -> str | None:
    """The head as it was when a command was typed. Without GitHub's log of pushes, the commit's own date must do.

    No reply records the head for a command on a plan. So while pushes are expected, those do not pay for the log.
    """
    at, head = typed.created_at, case.location.head
    if at is None:
        return None
    if case.expects_pushes and not typed.url.startswith(f"{pull.url}#"):
        if at < pull.created_at or names_head(case.header, head):
            return None
    elif logged := repo.head_at(pull, at, head):
        return logged
    return head if repo.committed_at(head) <= at else None


def _synced_by_approval(thread: Thread, case: Case, since: Callable[[str], Drift]) -> Case:
    """Whoever approves a commit has read it, so the last approval counts as a sync where that makes the header pass."""
    given = [(text, each) for text in thread.texts for each in text.approvals if isinstance(each, Approval)]
    if not given or names_head(case.header, head := case.location.head):
        return case
    (text, approval), origin = given[-1], case.fold.origins.get(SHA)
    is_head = sha_matches(approval.sha, head)
    is_overridden = origin and origin.created_at and origin.created_at > approval.comment.created_at
    passes = case.tolerates_drift or not (case.header.text(SHA) or case.needs_sha)
    if is_overridden or (passes and not is_head):
        return case
    state = case.fold.laid_over(Header({SHA: head if is_head else approval.sha}), text.source)
    synced = replace(case, fold=state, drift=None if is_head else since(approval.sha))
    return synced if case.fold.header and (is_head or synced.tolerates_drift) else case


def _with_drift(repo: Repo, case: Case, since: Callable[[str], Drift]) -> Case:
    """As at the head, the description's SHA counts again if its commit is newer than the comment that overrode it."""
    described = case.fold.description and case.fold.description.header.text(SHA)
    if described and len(described) == len(case.location.head) and (at := overridden_at(case.fold, described)):
        with suppress(NotFoundError):
            if repo.committed_at(described) > at:
                case = replace(case, fold=revive_description(case.fold))
    return replace(case, drift=since(case.other_sha)) if case.other_sha else case


def _weighed(repo: Repo, thread: Thread, case: Case, since: Callable[[str], Drift] | None) -> Iterator[Approval]:
    """After the merge, an approval to deploy covers one commit of the base: the one that it names, or the merge."""
    pull, head = thread.pull, case.location.head
    latest = list(dict.fromkeys(approval.sha for approval in reversed(thread.approvals)))[:_MOST_APPROVED_COMMITS]
    events = cache(lambda: repo.last_events(pull.number))
    for approval in thread.approvals:
        commit = case.commit_for(approval.action)
        holds = sha_matches(approval.sha, commit)
        if not holds and commit in (head, pull.merge_commit):
            holds = sha_matches(approval.sha, head) or bool(
                since and approval.sha in latest and since(approval.sha).same
            )
        is_ended = holds and _outlived_its_base(approval, head, events())
        yield replace(approval, holds=holds and not is_ended, before_base=is_ended)


def _outlived_its_base(approval: Approval, head: str, events: Mapping[str, datetime]) -> bool:
    """Another base, or a rewritten one until the work is restacked on it, brings in commits that nobody approved.

    GitHub's own retargeting is another event. Its times are whole seconds, and doubt ends the approval.
    """
    ending = ["base_ref_changed", *(["base_ref_force_pushed"] if sha_matches(approval.sha, head) else [])]
    return any(name in events and events[name] >= approval.comment.created_at for name in ending)


def _merged_tip(repo: Repo, pull: Pull) -> str | None:
    tip = repo.tip(pull.base_branch)
    if not (tip and pull.merge_commit):
        return None
    return tip if repo.compare(pull.merge_commit, tip).relation in (Relation.SAME, Relation.BEHIND) else None
