"""`resume`: the brief for the pull request that a piece of work is on now."""

import difflib
import shlex
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Protocol

from bot.core.brief import Brief, ReadingList
from bot.core.config.policy import Policy
from bot.core.evidence import Evidence
from bot.core.gate.question import Question
from bot.core.header.fold import Fold
from bot.core.header.model import Field
from bot.core.lineage import Lineage, Member, trace
from bot.core.message import Topic
from bot.core.model import Issue
from bot.core.names import bare_id, id_key
from bot.core.refusal import RefusalError
from bot.core.turns import successors_of
from bot.core.work import Plan, Work
from bot.github.errors import NotFoundError
from bot.github.repo import Repo
from bot.language import speaking, team_language, tr
from bot.pulls.brief import brief
from bot.pulls.plans import described_key, plan_in, read_plan, recent_issues, texts_of
from bot.pulls.progress import of_plan, of_pull
from bot.pulls.search import Search
from bot.pulls.thread import is_insider
from bot.pulls.writers import Writers
from bot.render import escape, replies, terminal
from bot.render.outcome import Outcome
from bot.render.words import words
from bot.work.caller import Caller
from bot.work.pull import PullSource, not_found

_MOST_ISSUES_READ = 20


class Begun(Protocol):
    """A plan whose branch has been claimed."""

    @property
    def branch(self) -> str: ...

    def plan(self) -> Fold: ...

    def how_to_join(self) -> str: ...


FindBegun = Callable[[str], Begun | None]  # takes a work item, as IDs compare


def resume_item(repo: Repo, caller: Caller, work_item: str, find_begun: FindBegun = lambda key: None) -> Outcome:
    """Follows the work to its newest successor. Without a pull request, the brief is its plan's."""
    search, key = open_search(repo), id_key(bare_id(work_item))
    issues, found = list(recent_issues(repo, "open")), search.on_item(work_item)
    parts = _successors(search, issues, key)
    if not found and (len(parts) > 1 or not find_begun(key)):
        found = next((search.member(search.pulls[part.item.number]) for part in parts[::-1] if not part.is_plan), None)
    if found:
        return _naming(parts, search, _brief(search.newest_from(found), search))
    planned = parts[0].keys[-1] if len(parts) > 1 else work_item
    return _naming(parts, search, _planned(search, issues, caller, planned, find_begun))


def resume_pull(source: PullSource) -> Outcome:
    """One that has ended is followed to its newest successor."""
    search = open_search(source.repo)
    member = search.read_member(source.pull)
    if member.open:
        return _brief(member, search)
    parts = _successors(search, list(recent_issues(source.repo, "open")), member.key)
    return _naming(parts, search, _brief(search.newest_from(member), search))


def _successors(search: Search, issues: list[Issue], key: str) -> list[Work]:
    """One for each ID, oldest first. Plans are taken from their descriptions alone."""
    policy = search.policy

    def pulls_touching(keys: Collection[str]) -> list[Work]:
        threads = (search.thread(member.number) for member in search.touching(keys) if member.insider)
        return [of_pull(thread.pull, thread.fold, policy) for thread in threads]

    read = (plan_in(issue, texts_of(issue, (), policy, search.writers), policy) for issue in issues)
    plans = [of_plan(plan, policy, ()) for plan in read if plan]
    named = {each for work in (*plans, *pulls_touching([key])) if key in work.keys for each in work.successors}
    found = successors_of(key, [*plans, *pulls_touching({key, *named})])
    # A pull request stands for its plan, and an open one for one that has merged.
    by_id = {work.keys[-1]: work for work in sorted(found, key=lambda work: (not work.is_plan, work.open))}
    return sorted(by_id.values(), key=lambda work: work.item.number)


def _naming(parts: list[Work], search: Search, outcome: Outcome) -> Outcome:
    """A brief is for one piece of work, so that of work that was split begins by naming them all."""
    if len(parts) < 2:
        return outcome
    with speaking(team_language(search.policy.language)):
        text = f"{escape.undefused(replies.split_text(parts))}\n\n{outcome.text}"
    return replace(outcome, text=text, details={**outcome.details, "brief": text})


def brief_of(source: PullSource) -> Outcome:
    search = open_search(source.repo)
    return _brief(search.read_member(source.pull), search)


def short_brief(source: PullSource) -> str | None:
    """The brief without evidence, lineage or reading list. None unless it is the team's, and has a header."""
    report, pull = source.judge(Question()), source.pull
    if report.case.fold.header is None or not is_insider(pull, report.case.policy, Writers(source.repo)):
        return None
    evidence = Evidence(report.case.location.head, (), (), (Topic.SHORT_BRIEF(),))
    return _text(Brief(pull, report, evidence, Lineage(), ReadingList()))


def _brief(member: Member, search: Search) -> Outcome:
    source = PullSource(search.repo, search.pulls[member.number])
    report, lineage = source.judge(Question()), trace(member, search)
    lineage = replace(lineage, notes=(*filter(None, [search.cut_short]), *lineage.notes))
    text = _text(brief(source.repo, source.pull, report, lineage))
    return Outcome("OK", text, {"verdict": report.decision.verdict, **terminal.details(report), "brief": text})


def _text(told: Brief) -> str:
    with speaking(team_language(told.report.case.policy.language)):
        return escape.undefused(replies.brief_text(told))


def open_search(repo: Repo) -> Search:
    try:
        return Search(repo)
    except NotFoundError:
        raise not_found(repo.name) from None


def _planned(search: Search, issues: list[Issue], caller: Caller, work_item: str, find_begun: FindBegun) -> Outcome:
    key = id_key(bare_id(work_item))
    for plan in plans_on(search, issues, key):
        if not plan.header.text(Field.TERMINAL_RECEIPT):
            return plan_brief(caller, search.policy, plan.issue, plan.fold, find_begun(plan.key) or find_begun(key))
    if begun := find_begun(key):
        return plan_brief(caller, search.policy, None, begun.plan(), begun)
    raise unknown_item(search, work_item)


def plans_on(search: Search, issues: list[Issue], key: str) -> Iterator[Plan]:
    """Those that have or had the ID. Issues that name it in their description come first, then those with comments."""
    likely = [issue for issue in issues if described_key(issue.body) == key]
    commented = [issue for issue in issues if issue.comment_count and issue not in likely]
    for issue in likely + commented[:_MOST_ISSUES_READ]:
        plan = read_plan(search.repo, issue, search.policy, search.writers)
        headers = (plan.header, *plan.fold.earlier) if plan else ()
        if plan and key in (id_key(header.text(Field.WORK_ITEM_ID) or "") for header in headers):
            yield plan


def how_to_join(remote: str, branch: str) -> str:
    return f"git fetch {remote} && {shlex.join(['git', 'switch', branch])} && handoff accept"


def plan_brief(caller: Caller, policy: Policy, issue: Issue | None, plan: Fold, begun: Begun | None) -> Outcome:
    branch = begun.branch if begun else None
    command = begun.how_to_join() if begun else caller.command("start", "--issue", str(issue and issue.number))
    with speaking(team_language(policy.language)):
        text = replies.plan_text(issue, plan, branch, command, quotes_issue=not caller.has_terminal)
    text = escape.undefused(text)
    details = {"verdict": None, "work_item": plan.work_item, "issue": issue and issue.number, "branch": branch}
    return Outcome("OK", text, details | {"brief": text})


def unknown_item(search: Search, work_item: str) -> RefusalError:
    cause = tr("No pull request or plan is on `{item}`.", item=work_item)
    step = tr("Check the ID, or give `--pr N`.")
    if near := difflib.get_close_matches(work_item, set(search.recent_ids()), n=3):
        step = tr("Did you mean {choices}?", choices=tr(" or ").join(f"`{escape.printable(item)}`" for item in near))
    if search.cut_short:
        return RefusalError("UNVERIFIED", f"{cause} {words(search.cut_short)}", step)
    return RefusalError("BLOCKED_IDENTITY", cause, step)
