"""All of one repository's work in flight, read side by side and within a budget of calls."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice
from typing import TypeVar

from bot.core.evidence import Check
from bot.core.gate.commit_status import CONTEXT
from bot.core.gate.verdict import Verdict
from bot.core.header.fold import Fold
from bot.core.header.model import Field, Header
from bot.core.lineage import State, member_of
from bot.core.message import Message, Topic
from bot.core.model import Issue, Pull
from bot.core.work import Ci, Item
from bot.github import evidence
from bot.github.errors import GitHubError
from bot.github.repo import Repo
from bot.pulls.evaluate import HeadTrust, evaluate
from bot.pulls.plans import described_key, issue_texts, plan_in, recent_issues
from bot.pulls.policy import load_policy
from bot.pulls.texts import parse
from bot.pulls.thread import assemble, discussion
from bot.pulls.writers import Writers
from bot.render.words import headline

MOST_OPEN = 500
MOST_ENDED = 30
RECENT = timedelta(days=14)
CALLS, CALLS_PER_PULL = 10, 4
_THREADS = 24

Each = TypeVar("Each")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # takes how many more reads are done, and how many more are known to be needed


@dataclass
class Overview:
    items: list[Item] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)  # the IDs that have an open or merged pull request, as IDs compare
    notes: list[Message] = field(default_factory=list)


class OverviewReader:
    """Verdicts are read whatever they cost. Plans and CI get the calls that are left, with a note if too few."""

    def __init__(self, repo: Repo, progress: Progress) -> None:
        self._repo = repo
        self._progress = progress
        self._writers = Writers(repo)
        self._found = Overview()

    def read(self, ended_since: datetime | None) -> Overview:
        repo, found = self._repo, self._found
        with ThreadPoolExecutor(_THREADS) as self._pool:
            policy = self._pool.submit(load_policy, repo)
            issues = self._pool.submit(lambda: list(recent_issues(repo, "open")))
            closed = self._pool.submit(lambda: list(islice(repo.pulls("closed"), 100)))
            pulls = list(islice(repo.pulls("open"), MOST_OPEN))
            if len(pulls) == MOST_OPEN:
                found.notes.append(Topic.LIST_CUT_SHORT(limit=MOST_OPEN))
            self._policy, self._budget = policy.result(), CALLS + CALLS_PER_PULL * len(pulls)
            found.taken.update(described_key(pull.body) for pull in closed.result() if pull.merged)

            judged = [(pull, item) for pull, item in zip(pulls, self._map(self._judge, pulls), strict=True) if item]
            if exempt := len(pulls) - len(judged):
                found.notes.append(Topic.EXEMPT_NOT_SHOWN(count=exempt))
            described = [issue for issue in issues.result() if described_key(issue.body)]
            unread = self._add_plans(described)
            self._add_with_ci(judged)
            unread += self._add_plans(
                [each for each in issues.result() if each.comment_count and each not in described]
            )
            if unread:
                found.notes.append(Topic.ISSUE_COMMENTS_UNREAD(count=unread))
            if ended_since:
                self._add_ended([pull for pull in closed.result() if pull.closed_at and pull.closed_at > ended_since])
        return found

    @property
    def _calls_left(self) -> int:
        return max(0, self._budget - self._repo.api.calls)

    def _map(self, read: Callable[[Each], Result], things: list[Each]) -> list[Result]:
        def counted(thing: Each) -> Result:
            result = read(thing)
            self._progress(1, 0)
            return result

        self._progress(0, len(things))
        return list(self._pool.map(counted, things))

    def _judge(self, pull: Pull) -> Item | None:
        try:
            thread = assemble(self._repo, pull, discussion(self._repo, pull.number), self._policy, self._writers)
            report = evaluate(self._repo, thread, HeadTrust.TRUSTED)
        except GitHubError as error:
            item = _item(pull.repository.name, pull, _described(pull), "blocked")
            return replace(item, verdict=Verdict.UNVERIFIED, reason=str(error))
        verdict, state = report.decision.verdict, report.case.fold
        if verdict is Verdict.EXEMPT:
            return None
        self._found.taken.update(part.key for part in member_of(pull, state, True).parts)
        at_work = State.DONE if report.case.header.text(Field.TERMINAL_RECEIPT) else State.ACTIVE
        item = _item(
            pull.repository.name,
            pull,
            state.header,
            "blocked" if verdict.blocks else at_work if verdict.passes else "waiting",
        )
        return replace(item, verdict=verdict, reason=None if verdict.passes else headline(report.decision.reason))

    def _add_plans(self, issues: list[Issue]) -> int:
        """Returns how many of them had comments that there were no calls left for."""
        issues = [issue for issue in issues if not (key := described_key(issue.body)) or key not in self._found.taken]
        commented = [issue for issue in issues if issue.comment_count]
        unread = commented[max(0, self._calls_left - 2) :]  # Two calls are kept to ask who their authors are.

        def read(issue: Issue) -> Item | None:
            texts = issue_texts(self._repo, issue, self._policy, self._writers, with_comments=issue not in unread)
            plan = plan_in(issue, texts, self._policy)
            is_planned = plan and not plan.header.text(Field.TERMINAL_RECEIPT)
            return _item(issue.repository, issue, plan.header, State.PLANNED) if plan and is_planned else None

        self._found.items += filter(None, self._map(read, issues))
        return len(unread)

    def _add_with_ci(self, judged: list[tuple[Pull, Item]]) -> None:
        """Check runs come first, since most CI reports there. Commit statuses are read while calls are left."""
        heads = list(dict.fromkeys(pull.head for pull, _ in judged))
        runs = self._checks(heads, lambda sha: evidence.check_runs(self._repo, sha, {}))
        statuses = self._checks(heads, lambda sha: evidence.statuses(self._repo, sha))
        if partial := sum(pull.head not in runs or pull.head not in statuses for pull, _ in judged):
            self._found.notes.append(Topic.CI_PARTLY_READ(count=partial))
        for pull, item in judged:
            is_whole = pull.head in runs and pull.head in statuses
            self._found.items.append(
                replace(item, ci=_ci(runs.get(pull.head, []) + statuses.get(pull.head, []), is_whole))
            )

    def _checks(self, heads: list[str], read: Callable[[str], Iterable[Check]]) -> dict[str, list[Check]]:
        def if_readable(sha: str) -> tuple[str, list[Check]] | None:
            try:
                return sha, [check for check in read(sha) if check.name.casefold() != CONTEXT]
            except GitHubError:
                return None

        return dict(filter(None, self._map(if_readable, heads[: self._calls_left])))

    def _add_ended(self, pulls: list[Pull]) -> None:
        policy = replace(self._policy, risk=None, error=None)

        def read(pull: Pull) -> Fold:
            return assemble(self._repo, pull, discussion(self._repo, pull.number), policy, self._writers).fold

        for pull, state in zip(pulls, self._map(read, pulls[:MOST_ENDED]), strict=False):
            member = member_of(pull, state, True)
            self._found.taken.update(part.key for part in member.parts if pull.merged)
            if member.work_item:
                ended = State.DONE if member.merged or member.receipt else State.PAUSED
                self._found.items.append(_item(pull.repository.name, pull, state.header, ended))
        if len(pulls) > MOST_ENDED:
            self._found.notes.append(Topic.ENDED_CUT_SHORT(limit=MOST_ENDED))


def _described(pull: Pull) -> Header | None:
    return parse(pull.body, is_description=True).reading.header


def _item(repository: str, place: Pull | Issue, header: Header | None, state: str) -> Item:
    text = (header or Header()).text
    return Item(
        text(Field.WORK_ITEM_ID),
        repository,
        place.number,
        place.url,
        place.title,
        state,
        place.created_at,
        executor=text(Field.EXECUTOR),
        blockers=text(Field.BLOCKERS),
        next_action=text(Field.NEXT_ACTION),
    )


def _ci(checks: list[Check], is_whole: bool) -> Ci:
    if any(check.failed for check in checks):
        return Ci.FAILED
    if not all(check.satisfies for check in checks):
        return Ci.RUNNING
    return Ci.PASSED if checks else Ci.NONE if is_whole else Ci.UNKNOWN
