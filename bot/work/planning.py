"""`plan` and `draft_plan`: writing the issue that an executor starts from."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from bot import clock
from bot.core.config.policy import Policy
from bot.core.gate.report import Report
from bot.core.header.fold import SHA
from bot.core.header.model import Field, Header
from bot.core.header.slash_commands import read_commands
from bot.core.header.syntax.characters import visible
from bot.core.header.writer import write_quote
from bot.core.model import Issue, Repository
from bot.core.refusal import RefusalError, UnreadableError
from bot.core.work import Plan
from bot.github.errors import GitHubError, is_refusal
from bot.github.repo import Repo
from bot.language import tr
from bot.pulls.linked import claim_of
from bot.pulls.plans import evaluate_plan, recent_issues, thread_of
from bot.pulls.policy import load_policy
from bot.pulls.search import Search
from bot.pulls.texts import parse
from bot.pulls.writers import Writers
from bot.render import escape, terminal
from bot.render.outcome import Outcome, UsageError
from bot.render.words import understood, words
from bot.work.advice import stop
from bot.work.gate import refusal
from bot.work.given import whole
from bot.work.resume import open_search, plans_on

_LONGEST_TITLE, _LONGEST_BODY = 256, 65_536  # GitHub's limits
_LONGEST_LINK = 6000  # GitHub refuses about 8,000 bytes, and its sign-in page adds to a link
_MOST_UNLISTED = 3  # how many of the newest issues GitHub's list is feared to lack


class Draft:
    """An issue's title and description, whose header is the given one and no more. Raises UsageError."""

    def __init__(self, title: str, header: str, body: str) -> None:
        self.title = escape.line(whole("`title`", visible(title).strip(), _LONGEST_TITLE), _LONGEST_TITLE)
        if not self.title:
            raise UsageError(tr("`title` is empty."))
        head, story = (escape.defused("\n".join(text.splitlines())).strip() for text in (header, body))
        read = parse(whole("`header`", head, _LONGEST_BODY), is_description=True)
        self.header = read.reading.header or Header()
        self.doubts = [*map(words, (*read.reading.notes, *self.header.problems.values()))]
        if read_commands(head):
            raise UsageError(tr("`header` holds a `/handoff` command. Give only `KEY: value` lines."))
        if not self.header.text(Field.WORK_ITEM_ID):
            cause = tr("`header` needs a line such as `WORK_ITEM_ID: refund-api`.")
            raise UsageError(" ".join([cause, *self.doubts]))
        if live := [name for name in (SHA, Field.PR, Field.TERMINAL_RECEIPT) if self.header.text(name)]:
            raise UsageError(tr("A plan comes before the work, so leave out {fields}.", fields=", ".join(live)))
        # The rule keeps the body's first lines from being read as more of the header.
        texts = [f"{head}\n\n---\n\n{form}" for form in (story, write_quote(story))] if story else [head]
        whole("`body`", texts[0], _LONGEST_BODY)
        if not (text := next(filter(self._says_no_more, texts), None)):
            raise UsageError(tr("`body` would be read as part of the header. Move its fields into `header`."))
        self.text, self.is_quoted = whole("`body`", text, _LONGEST_BODY), text != texts[0]

    def _says_no_more(self, text: str) -> bool:
        return parse(text, is_description=True).reading.header == self.header and not read_commands(text)


@dataclass(frozen=True)
class _Checked:
    report: Report
    filed: Issue | None  # the same plan, if its author has filed it already
    repository: Repository


def file_plan(repo: Repo, author: str, draft: Draft) -> Outcome:
    """Safe to repeat: the same plan is not filed twice."""
    checked = _check(repo, author, draft)
    return _filed(checked.filed or _open(repo, draft), checked, draft)


def draft_plan(repo: Repo, author: str, draft: Draft) -> Outcome:
    checked = _check(repo, author, draft)
    if checked.filed:
        return _filed(checked.filed, checked, draft)
    form = f"{checked.repository.url}/issues/new?"
    link = form + urlencode({"title": draft.title, "body": draft.text}, quote_via=quote)
    step = tr("Nothing was filed. Give the user this link, which opens the issue ready to submit:")
    if not (is_filled := len(link) <= _LONGEST_LINK):
        link = form + urlencode({"title": draft.title}, quote_via=quote)
        step = tr("Nothing was filed. The text is too long for a link, so give the user the text below, to paste at:")
    then = tr("Once it is submitted, Handoff's comment on the issue has the line for the executor.")
    lines = [step, link, then, *_remarks(checked.report, draft), "", draft.text]
    details = {"work_item": checked.report.case.fold.work_item, "title": draft.title, "body": draft.text}
    return Outcome.of("OK", lines, details | {"url": link, "filled": is_filled})


def require_say(repo: Repo, login: str, policy: Policy) -> None:
    """Refuses the token's owner if their word does not count. GitHub tells only writers who has write access."""
    writers = Writers(repo)
    if not policy.trusts(login) and (not writers(login, True) or writers.assumed):
        cause = tr("{login} has no write access here, so what they write would not count.", login=login)
        raise RefusalError("BLOCKED_AUTHORITY", cause, stop())


def _check(repo: Repo, author: str, draft: Draft) -> _Checked:
    """Judges the plan as the App will once it is an issue."""
    about, search, now = repo.about(), open_search(repo), datetime.fromtimestamp(clock.now(), UTC)
    if about.archived or not about.has_issues:
        cause = tr("{name} takes no issues: it is archived, or they are turned off.", name=about.name)
        raise RefusalError("ERROR", cause, stop())
    issue = Issue(about.name, 0, "", draft.title, draft.text, author, False, True, now, now, 0)
    require_say(repo, author, policy := load_policy(repo))
    thread = thread_of(issue, (), policy, lambda login, is_member: True)
    assert thread  # A draft has an ID.
    report = evaluate_plan(repo, thread)
    if not report.decision.verdict.passes:
        raise refusal(report, stop() if thread.policy.error else tr("Correct `header`, and call the tool again."))
    if draft.doubts or report.permissions.not_understood:
        raise _misread(report, draft)
    return _Checked(report, _require_free(search, thread.plan), about)


def _misread(report: Report, draft: Draft) -> RefusalError:
    """A model can rewrite its header at no cost, which it cannot once the plan is filed."""
    lines = [tr("Part of `header` was not understood."), *draft.doubts, *understood(report.permissions)]
    step = tr(
        "Correct `header`, and call the tool again. Name each action alone, with commas between: those allowed now in "
        "`AUTHORIZED_ACTIONS`, and those ruled out in `PROHIBITED_ACTIONS`. Put conditions in `body`."
    )
    return RefusalError("ERROR", "\n".join(map(escape.printable, lines)), step)


def _require_free(search: Search, plan: Plan) -> Issue | None:
    """Refuses an ID that other work has. Returns the issue that holds this very plan, if there is one."""
    repo, item, new = search.repo, escape.printable(plan.fold.work_item or ""), plan.issue
    listed = list(recent_issues(repo, "open"))
    newest = max([0, *(each.number for each in repo.latest_changes(100))])
    unlisted = filter(None, map(repo.issue, range(newest + 1, newest + 1 + _MOST_UNLISTED)))
    others = [each.issue for each in plans_on(search, [*unlisted, *listed], plan.key) if each.issue.open]
    for issue in others:
        if replace(new, title=issue.title, body=issue.body.strip(), author=issue.author) == new:
            return issue
    member = search.on_item(item)
    if url := search.pulls[member.number].url if member and member.insider else others and others[0].url:
        cause = tr("`{item}` is already the ID of {url}", item=item, url=url)
    elif started := claim_of(repo, plan.key):
        cause = tr("`{item}` has been started on `{branch}`.", item=item, branch=escape.printable(started.branch))
    else:
        return None
    step = tr(
        "If that is this work, `to` changes its executor, role, grants and next action. For anything else, ask the "
        "user to edit it on GitHub. If this is new work, give it another `WORK_ITEM_ID`."
    )
    raise RefusalError("BLOCKED_COLLISION", cause, step)


def _open(repo: Repo, draft: Draft) -> Issue:
    try:
        return repo.open_issue(draft.title, draft.text)
    except UnreadableError as error:
        cause = tr("{sentence}.", sentence=error)
        if isinstance(error, GitHubError) and is_refusal(error):
            raise RefusalError("UNVERIFIED", cause, tr("Call `draft_plan`, so that the user can file it.")) from None
        if isinstance(error, GitHubError) and 400 <= error.status < 500:
            raise
        step = tr("Call `plan` again with the same arguments. It does not file a plan twice.")
        raise RefusalError("UNVERIFIED", cause, step, mutation="UNKNOWN") from None


def _filed(issue: Issue, checked: _Checked, draft: Draft) -> Outcome:
    command = f"handoff start --issue {issue.number}"
    done = tr("The plan is filed as #{number}: {url}", number=issue.number, url=issue.url)
    if checked.filed:
        done = tr("This plan was filed already, as #{number}: {url}", number=issue.number, url=issue.url)
    step = tr("Give the user this line, for the executor to run in its clone: {command}", command=command)
    details = {"work_item": checked.report.case.fold.work_item, "number": issue.number, "url": issue.url}
    return Outcome.of("OK", [done, *_remarks(checked.report, draft), step], details | {"command": command})


def _remarks(report: Report, draft: Draft) -> list[str]:
    """How the header was understood."""
    lines = [*map(escape.printable, understood(report.permissions)), *terminal.notes(report)]
    if draft.is_quoted:
        lines.append(tr("Note: `body` has header fields or commands, so it is written as a quote, where none counts."))
    return lines
