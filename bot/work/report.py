"""`report`: the whole history of a piece of work, traced from an ID, a pull request or a commit."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict

from bot.core.lineage import Lineage, Node, reference_in, trace
from bot.core.model import Issue, Pull
from bot.core.names import bare_id, id_key, read_sha
from bot.core.refusal import RefusalError
from bot.core.work import Chapter
from bot.github.errors import NotFoundError
from bot.language import tr
from bot.pulls.history import plan_chapter, pull_chapter
from bot.pulls.plans import described_key, issue_texts, plan_in, read_plan, recent_issues
from bot.pulls.search import Search, Searches
from bot.pulls.texts import parse
from bot.render.outcome import FAILURES, Outcome
from bot.render.report import history
from bot.render.words import words
from bot.work.listing import OpenRepo, unread
from bot.work.resume import open_search, unknown_item


def report(open_repo: OpenRepo, repositories: Sequence[str], subject: str | Callable[[], Pull | str]) -> Outcome:
    """The subject is as the user wrote it, or a function that finds their own pull request or work item."""
    searches, failures = _open(open_repo, repositories)
    if isinstance(subject, str):
        start = _subject(searches, subject := subject.strip())
    else:
        start, subject = subject(), ""
        start = _pull(searches, start.repository.name, start.number) if isinstance(start, Pull) else start
    subject = start if isinstance(start, str) else subject
    member = searches.member(start) if isinstance(start, Pull) else searches.on_item(start)
    if isinstance(start, Pull) and member and not member.work_item:
        cause = tr("#{number} has no header, so it is part of no work item.", number=start.number)
        raise RefusalError("BLOCKED_IDENTITY", cause, tr("Its history is at {url}", url=start.url))
    lineage = trace(member, searches) if member else Lineage()
    threads = list(dict.fromkeys((node.member.repository, node.member.number) for node in lineage.nodes if node.member))
    chapters = [pull_chapter(searches.of(name).repo, searches.of(name).thread(number)) for name, number in threads]
    keys = {id_key(bare_id(start))} if isinstance(start, str) else set()
    keys |= {key for node in lineage.nodes for key in (node.member.keys if node.member else ())}
    plans = [chapter for search in searches.all for chapter in _plans(search, keys, chapters)]
    if not (plans or chapters):
        raise unknown_item(searches.all[0], subject)
    chapters = sorted(plans, key=lambda chapter: chapter.place.created_at) + chapters
    notes = [*failures, *(words(search.cut_short) for search in searches.all if search.cut_short)]
    text = history(lineage.own.work_item if lineage.own else subject, lineage, chapters, notes)
    details = {
        "work_items": list(map(_item_json, lineage.nodes)),
        "history": list(map(_chapter_json, chapters)),
        "notes": notes,
        "report": text,
    }
    return Outcome("UNVERIFIED" if failures else "OK", text, details)


def _open(open_repo: OpenRepo, repositories: Sequence[str]) -> tuple[Searches, list[str]]:
    names, searches, failures = list({name.casefold(): name for name in repositories}.values()), [], []
    for name in names or [""]:
        try:
            searches.append(open_search(open_repo(name)))
        except FAILURES as error:
            if not searches and name == (names or [""])[-1]:
                raise
            failures.append(unread(name, error))
    return Searches(searches), failures


def _subject(searches: Searches, subject: str) -> Pull | str:
    """The pull request that the subject names, or else a work item. An ID may look like a number or a commit."""
    if searches.on_item(subject) and not subject.startswith("#"):
        return subject
    if reference := reference_in(subject):
        return _pull(searches, reference.repository, reference.number)
    if sha := read_sha(subject):
        for search in searches.all:
            if pull := _made_commit(search, sha):
                return pull
        cause = tr("GitHub knows no pull request that made `{sha}`.", sha=sha)
        raise RefusalError("BLOCKED_IDENTITY", cause, tr("Check the SHA, or add its repository with `--repo`."))
    if number := re.fullmatch(r"#?(\d{1,9})", id_key(subject)):
        search = searches.all[0]
        issue = None if int(number[1]) in search.pulls else search.repo.issue(int(number[1]))
        plan = issue and read_plan(search.repo, issue, search.policy, search.writers)
        return (plan.fold.work_item or "") if plan else _pull(searches, search.name, int(number[1]))
    return subject


def _pull(searches: Searches, repository: str, number: int) -> Pull:
    try:
        return searches.of(repository).repo.pull(number)
    except (KeyError, NotFoundError):
        cause = tr("There is no pull request or plan {name}#{number} in what was read.", name=repository, number=number)
        step = tr("Check the number, or add its repository with `--repo`.")
        raise RefusalError("BLOCKED_IDENTITY", cause, step) from None


def _made_commit(search: Search, sha: str) -> Pull | None:
    merged_as = (pull for pull in search.pulls.values() if (pull.merge_commit or "").startswith(sha))
    return next(merged_as, None) or max(search.repo.pulls_with(sha), key=lambda pull: pull.merged, default=None)


def _plans(search: Search, keys: set[str], chapters: list[Chapter]) -> Iterator[Chapter]:
    """The issues that have one of these IDs in their description, or that one of the pull requests closes."""
    bodies = (chapter.place.body for chapter in chapters if chapter.repository == search.name)
    closed = {number for body in bodies for number in parse(body, is_description=True).closes_in(search.name)}
    issues = {each.number: each for each in recent_issues(search.repo, "all") if described_key(each.body) in keys}
    for issue in [*issues.values(), *filter(None, map(search.repo.issue, sorted(closed - issues.keys())))]:
        texts = issue_texts(search.repo, issue, search.policy, search.writers)
        if (plan := plan_in(issue, texts, search.policy)) and (plan.key in keys or plan.fold.earlier):
            yield plan_chapter(issue, texts, search.policy)


def _item_json(node: Node) -> dict[str, object]:
    member = node.member
    place = (
        {"repository": member.repository, "number": member.number} if member else {"repository": None, "number": None}
    )
    return {
        "work_item": node.work_item,
        "state": node.state,
        **place,
        "executor": member and member.executor,
        "receipt": member and member.receipt,
    }


def _chapter_json(chapter: Chapter) -> dict[str, object]:
    place = chapter.place
    return {
        "kind": "plan" if isinstance(place, Issue) else "pull_request",
        "repository": chapter.repository,
        "number": place.number,
        "url": place.url,
        "title": place.title,
        "events": [asdict(event) | {"at": event.at.isoformat()} for event in chapter.events],
    }
