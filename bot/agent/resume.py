"""`resume`: the brief for the pull request that a piece of work is on now."""

import difflib
from dataclasses import replace
from pathlib import Path

from bot.agent.checkout import Checkout
from bot.agent.outcome import Outcome, whole_call
from bot.agent.pins import pinned_checkout
from bot.agent.selection import FROM_CHECKOUT, Selection
from bot.agent.sources.pull import PullSource
from bot.agent.sources.search import candidates, not_found, require_pull
from bot.core.brief import Brief, ReadingList
from bot.core.evidence import Evidence
from bot.core.gate.question import Question
from bot.core.lineage import Lineage, Member, trace
from bot.core.message import Topic
from bot.core.names import bare_id, id_key
from bot.core.refusal import RefusalError
from bot.github.errors import NotFoundError
from bot.github.repo import Repo
from bot.language import tr
from bot.pulls.brief import brief
from bot.pulls.plans import described_key, read_plan, recent_issues
from bot.pulls.search import Search
from bot.pulls.thread import is_insider
from bot.pulls.writers import Writers
from bot.render import escape, replies, terminal
from bot.render.words import words

_MOST_ISSUES_READ = 20


@whole_call
def resume(
    folder: Path, session: str, work_item: str | None = None, *, selection: Selection = FROM_CHECKOUT
) -> Outcome:
    """Finds the work by its ID, or else by the selected pull request, and follows it to its newest successor."""
    checkout = Checkout(folder, selection)
    if work_item and not selection.number:
        search = open_search(repo := next(candidates(checkout)))
        if not (found := search.on_item(work_item)):
            return _planned(checkout, search, work_item)
        member = search.newest_from(found)
    else:
        source = require_pull(pinned_checkout(checkout, session))
        search = open_search(repo := source.repo)
        member = search.read_member(source.pull)
        member = member if member.open else search.newest_from(member)
    return _brief(PullSource(checkout, repo, search.pulls[member.number], session), member, search)


def brief_of(source: PullSource) -> Outcome:
    search = open_search(source.repo)
    return _brief(source, search.read_member(source.pull), search)


def short_brief(source: PullSource) -> str | None:
    """The brief without evidence, lineage or reading list. None unless it is the team's, and has a header."""
    report, pull = source.judge(Question()), source.pull
    if report.case.fold.header is None or not is_insider(pull, report.case.policy, Writers(source.repo)):
        return None
    evidence = Evidence(report.case.location.head, (), (), (Topic.SHORT_BRIEF(),))
    return escape.undefused(replies.brief_text(Brief(pull, report, evidence, Lineage(), ReadingList())))


def _brief(source: PullSource, member: Member, search: Search) -> Outcome:
    report, lineage = source.judge(Question()), trace(member, search)
    lineage = replace(lineage, notes=(*filter(None, [search.cut_short]), *lineage.notes))
    text = escape.undefused(replies.brief_text(brief(source.repo, source.pull, report, lineage)))
    return Outcome("OK", text, {"verdict": report.decision.verdict, **terminal.details(report), "brief": text})


def open_search(repo: Repo) -> Search:
    try:
        return Search(repo)
    except NotFoundError:
        raise not_found(repo.name) from None


def _planned(checkout: Checkout, search: Search, work_item: str) -> Outcome:
    """Issues that name the item in their description are read first, and then the latest that have comments."""
    key, issues = id_key(bare_id(work_item)), list(recent_issues(search.repo, "open"))
    likely = [issue for issue in issues if described_key(issue.body) == key]
    for issue in (
        likely + [issue for issue in issues if issue.comment_count and issue not in likely][:_MOST_ISSUES_READ]
    ):
        if (plan := read_plan(search.repo, issue, search.policy, search.writers)) and plan.key == key:
            text = escape.undefused(replies.plan_text(plan, checkout.command("start", "--issue", str(issue.number))))
            return Outcome(
                "OK", text, {"verdict": None, "work_item": plan.fold.work_item, "issue": issue.number, "brief": text}
            )
    raise unknown_item(search, work_item)


def unknown_item(search: Search, work_item: str) -> RefusalError:
    cause = tr("No pull request or plan is on `{item}`.", item=work_item)
    step = tr("Check the ID, or give `--pr N`.")
    if near := difflib.get_close_matches(work_item, set(search.recent_ids()), n=3):
        step = tr("Did you mean {choices}?", choices=tr(" or ").join(f"`{escape.printable(item)}`" for item in near))
    if search.cut_short:
        return RefusalError("UNVERIFIED", f"{cause} {words(search.cut_short)}", step)
    return RefusalError("BLOCKED_IDENTITY", cause, step)
