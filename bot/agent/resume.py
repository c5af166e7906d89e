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
from bot.core.gate.question import Question
from bot.core.lineage import Member, trace
from bot.core.refusal import RefusalError
from bot.github.errors import NotFoundError
from bot.github.repo import Repo
from bot.language import tr
from bot.pulls.brief import brief
from bot.pulls.search import Search
from bot.render import escape, replies, terminal
from bot.render.words import words


@whole_call
def resume(
    folder: Path, session: str, work_item: str | None = None, *, selection: Selection = FROM_CHECKOUT
) -> Outcome:
    """Finds the work by its ID, or else by the selected pull request, and follows it to its newest successor."""
    checkout = Checkout(folder, selection)
    if work_item and not selection.number:
        search = _search(repo := next(candidates(checkout)))
        member = search.newest_from(_require_member(search, work_item))
    else:
        source = require_pull(pinned_checkout(checkout, session))
        search = _search(repo := source.repo)
        search.pulls[source.number] = source.pull
        member = search.read_member(source.pull)
        member = member if member.open else search.newest_from(member)
    return _brief(PullSource(checkout, repo, search.pulls[member.number], session), member, search)


def brief_of(source: PullSource) -> Outcome:
    search = _search(source.repo)
    return _brief(source, search.read_member(source.pull), search)


def _brief(source: PullSource, member: Member, search: Search) -> Outcome:
    report, lineage = source.judge(Question()), trace(member, search)
    lineage = replace(lineage, notes=(*filter(None, [search.cut_short]), *lineage.notes))
    text = escape.undefused(replies.brief_text(brief(source.repo, source.pull, report, lineage)))
    return Outcome("OK", text, {"verdict": report.decision.verdict, **terminal.details(report), "brief": text})


def _search(repo: Repo) -> Search:
    try:
        return Search(repo)
    except NotFoundError:
        raise not_found(repo.name) from None


def _require_member(search: Search, work_item: str) -> Member:
    if member := search.on_item(work_item):
        return member
    cause = tr("No pull request is on `{item}`.", item=work_item)
    step = tr("Check the ID, or give `--pr N`.")
    if near := difflib.get_close_matches(work_item, set(search.recent_ids()), n=3):
        step = tr("Did you mean {choices}?", choices=tr(" or ").join(f"`{item}`" for item in near))
    if search.cut_short:
        raise RefusalError("UNVERIFIED", f"{cause} {words(search.cut_short)}", step)
    raise RefusalError("BLOCKED_IDENTITY", cause, step)
