"""All of one repository's work in flight, read side by side and within a budget of calls."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import islice
from typing import TypeVar

from bot.core.evidence import Check
from bot.core.gate.commit_status import OWN_CHECKS
from bot.core.gate.verdict import Verdict
from bot.core.header.fold import Fold
from bot.core.message import Message, Topic
from bot.core.model import Issue, Pull
from bot.core.turns import Claim, open_plans
from bot.core.work import Ci, Work
from bot.github import evidence
from bot.github.errors import GitHubError
from bot.github.repo import Repo
from bot.pulls.evaluate import HeadTrust, evaluate
from bot.pulls.plans import described_key, read_comments, recent_issues, thread_of
from bot.pulls.policy import load_policy
from bot.pulls.progress import of_judged_plan, of_pull, of_thread, read_claims
from bot.pulls.texts import parse
from bot.pulls.thread import assemble, discussion, is_insider
from bot.pulls.writers import Writers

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
    works: list[Work] = field(default_factory=list)
    merged: list[Work] = field(default_factory=list)  # not to be shown, but they end their plans
    claims: dict[tuple[str, int], Claim] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)


class OverviewReader:
    """Verdicts and plans are read whatever they cost. CI and other issues get the calls left, with a note if few."""

    def __init__(self, repo: Repo, progress: Progress) -> None:
        self._repo = repo
        self._calls_before = repo.api.calls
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
            merged = (pull for pull in closed.result() if pull.merged)
            found.merged = [of_pull(pull, _described(pull), self._policy) for pull in merged]
            found.works = self._map(self._judge, pulls)
            if exempt := sum(work.item.verdict is Verdict.EXEMPT for work in found.works):
                found.notes.append(Topic.EXEMPT_NOT_SHOWN(count=exempt))
            described = [issue for issue in issues.result() if described_key(issue.body)]
            self._budget += sum(issue.comment_count > 0 for issue in described)
            self._add_plans(described)
            self._add_ci()
            others = [each for each in issues.result() if each.comment_count and each not in described]
            affordable = others[: max(0, self._calls_left - 3)]  # Three calls are kept for authors and claims.
            self._add_plans(affordable)
            if unread := len(others) - len(affordable):
                found.notes.append(Topic.ISSUE_COMMENTS_UNREAD(count=unread))
            if ended_since:
                self._add_ended([pull for pull in closed.result() if pull.closed_at and pull.closed_at > ended_since])
        return found

    @property
    def _calls_left(self) -> int:
        return max(0, self._budget - (self._repo.api.calls - self._calls_before))

    def _map(self, read: Callable[[Each], Result], things: list[Each]) -> list[Result]:
        def counted(thing: Each) -> Result:
            result = read(thing)
            self._progress(1, 0)
            return result

        self._progress(0, len(things))
        return list(self._pool.map(counted, things))

    def _judge(self, pull: Pull) -> Work:
        try:
            thread = assemble(self._repo, pull, discussion(self._repo, pull.number), self._policy, self._writers)
            report = evaluate(self._repo, thread, HeadTrust.TRUSTED)
            return of_thread(thread, report, is_insider(pull, self._policy, self._writers))
        except GitHubError as error:
            work = of_pull(pull, _described(pull), self._policy)
            item = replace(work.item, state="blocked", verdict=Verdict.UNVERIFIED, reason=str(error))
            return replace(work, item=item, insider=pull.by_member or not pull.from_fork)

    def _add_plans(self, issues: list[Issue]) -> None:
        found = self._found
        pulls = [work for work in (*found.works, *found.merged) if not work.is_plan]

        def read(issue: Issue) -> Work | None:
            comments = read_comments(self._repo, issue.number) if issue.comment_count else []
            thread = thread_of(issue, comments, self._policy, self._writers)
            return of_judged_plan(self._repo, thread) if thread else None

        plans = list(filter(None, self._map(read, issues)))
        found.works += plans
        found.claims |= read_claims(self._repo, open_plans([*pulls, *plans]))

    def _add_ci(self) -> None:
        """Check runs come first, since most CI reports there. Commit statuses are read while calls are left."""
        works = self._found.works
        shown = {at: w.head for at, w in enumerate(works) if w.head and w.item.verdict is not Verdict.EXEMPT}
        heads = list(dict.fromkeys(shown.values()))
        runs = self._checks(heads, lambda sha: evidence.check_runs(self._repo, sha, {}))
        statuses = self._checks(heads, lambda sha: evidence.statuses(self._repo, sha))
        if partial := sum(head not in runs or head not in statuses for head in shown.values()):
            self._found.notes.append(Topic.CI_PARTLY_READ(count=partial))
        for at, head in shown.items():
            ci = _ci(runs.get(head, []) + statuses.get(head, []), head in runs and head in statuses)
            works[at] = replace(works[at], item=replace(works[at].item, ci=ci))

    def _checks(self, heads: list[str], read: Callable[[str], Iterable[Check]]) -> dict[str, list[Check]]:
        def if_readable(sha: str) -> tuple[str, list[Check]] | None:
            try:
                return sha, [check for check in read(sha) if check.name.casefold() not in OWN_CHECKS]
            except GitHubError:
                return None

        return dict(filter(None, self._map(if_readable, heads[: self._calls_left])))

    def _add_ended(self, pulls: list[Pull]) -> None:
        policy = replace(self._policy, risk=None, error=None)

        def read(pull: Pull) -> Work:
            thread = assemble(self._repo, pull, discussion(self._repo, pull.number), policy, self._writers)
            return of_pull(pull, thread.fold, policy, thread.comments)

        found, ended = self._found, {work.place: work for work in self._map(read, pulls[:MOST_ENDED]) if work.keys}
        found.works += ended.values()
        found.merged = [work for work in found.merged if work.place not in ended]
        if len(pulls) > MOST_ENDED:
            self._found.notes.append(Topic.ENDED_CUT_SHORT(limit=MOST_ENDED))


def _described(pull: Pull) -> Fold:
    return Fold(parse(pull.body, is_description=True).reading.header)


def _ci(checks: list[Check], is_whole: bool) -> Ci:
    if any(check.failed for check in checks):
        return Ci.FAILED
    if not all(check.satisfies for check in checks):
        return Ci.RUNNING
    return Ci.PASSED if checks else Ci.NONE if is_whole else Ci.UNKNOWN
