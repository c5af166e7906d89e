"""What only some policies and questions need from GitHub: drift, approvals, required checks and the base's tip."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache

from bot.core.config.policy import FailOnStale, Need
from bot.core.gate.case import Case
from bot.core.header.fold import SHA, overridden_at, revive_description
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
    if relaxed and case.other_sha:
        case = _with_drift(repo, case, since)
    # A status that fails anyway does not wait for comparisons of approved commits.
    looks_back = relaxed and (question.asked or not case.other_sha or case.tolerates_drift)
    case = replace(case, approved=_approved(thread, head, since if looks_back else None))
    needing_checks = [name for name, needs in case.policy.needs.items() if Need.CHECKS in needs]
    if question.involves("merge", "deploy", *needing_checks):
        case = replace(case, evidence=gather(repo, pull, head, only_checks=True))
    if question.working_copy and pull.merged:
        case = replace(case, location=replace(case.location, merged_tip=_merged_tip(repo, pull)))
    return case


def _with_drift(repo: Repo, case: Case, since: Callable[[str], Drift]) -> Case:
    """As at the head, the description's SHA counts again if its commit is newer than the comment that overrode it."""
    described = case.fold.description and case.fold.description.header.text(SHA)
    if described and len(described) == len(case.location.head) and (at := overridden_at(case.fold, described)):
        with suppress(NotFoundError):
            if repo.committed_at(described) > at:
                case = replace(case, fold=revive_description(case.fold))
    return replace(case, drift=since(case.other_sha)) if case.other_sha else case


def _approved(thread: Thread, head: str, since: Callable[[str], Drift] | None) -> frozenset[str]:
    shas = list(dict.fromkeys(approval.sha for approval in reversed(thread.approvals)))
    holding = {sha for sha in shas if sha_matches(sha, head)}
    holding |= {sha for sha in shas[:_MOST_APPROVED_COMMITS] if since and sha not in holding and since(sha).same}
    return frozenset(action for approval in thread.approvals if approval.sha in holding for action in approval.actions)


def _merged_tip(repo: Repo, pull: Pull) -> str | None:
    tip = repo.tip(pull.base_branch)
    if not (tip and pull.merge_commit):
        return None
    return tip if repo.compare(pull.merge_commit, tip).relation in (Relation.SAME, Relation.BEHIND) else None
