"""A plan as the header, from `start` until the branch has a pull request."""

from dataclasses import dataclass
from typing import ClassVar

from bot.checkout.checkout import Checkout, deleted_branch
from bot.checkout.plans import started_here
from bot.checkout.sources.file import drift_in_clone, judge_with_git
from bot.checkout.sources.search import newest_pull, open_repo
from bot.core.claims import Started
from bot.core.config.policy import Policy
from bot.core.gate.location import Location
from bot.core.gate.question import Question
from bot.core.gate.report import Report
from bot.core.header.fold import Fold
from bot.core.model import Comment, Drift, Issue
from bot.core.refusal import RefusalError
from bot.github.repo import Repo
from bot.language import tr
from bot.local.remote import Heads
from bot.pulls.plans import issue_texts, plan_in
from bot.pulls.policy import load_policy
from bot.pulls.writers import Writers
from bot.render.outcome import Outcome
from bot.work.advice import stop
from bot.work.caller import Caller
from bot.work.plan import as_started, at_head, needs_correcting, send_to_plan, without_live_fields
from bot.work.resume import how_to_join, plan_brief


@dataclass
class PlanSource:
    checkout: Checkout
    started: Started
    number: None = None
    issue: Issue | None = None  # as it was read last
    is_pull: ClassVar[bool] = False

    @property
    def branch(self) -> str:
        return self.started.branch

    def plan(self, *, only_open: bool = False) -> Fold:
        """An issue is read again, so that a later prohibition or handover there binds too."""
        started = self.started
        if started.issue is None:
            return as_started(started)
        issue, plan = read_issue_plan(self._repo(), started.issue)
        self.issue = issue
        if not issue.open and not started.again and only_open:
            cause = tr("The plan's issue, #{number}, has been closed.", number=issue.number)
            raise RefusalError("BLOCKED_STALE_STATE", cause, stop())
        return without_live_fields(plan)

    def _repo(self) -> Repo:
        name = self.started.repository or ""
        return open_repo(self.checkout.folder, "" if name in self.checkout.repositories[:1] else name)

    def send(self, body: str, footer: str = "") -> tuple[Comment, Fold]:
        assert self.issue
        return send_to_plan(self._repo(), self.issue, body, footer)

    def brief(self, state: Fold, policy: Policy) -> Outcome:
        return plan_brief(Caller(), policy, self.issue, state, self)

    def how_to_join(self) -> str:
        return how_to_join(self.checkout.remote.name, self.branch)

    def judge(self, question: Question) -> Report:
        heads = self.checkout.remote.heads(self.branch)
        if not (head := heads.tips.get(self.branch)):
            raise deleted_branch(self.branch)
        plan = self.plan(only_open=True)
        return judge_plan(
            self.checkout, heads, plan, self.branch, head, question, self.issue.url if self.issue else None
        )

    def drift(self, old: str, head: str) -> Drift | None:
        return drift_in_clone(self.checkout, old, head)

    def how_to_patch(self, lines: str) -> str:
        return needs_correcting(lines)

    def prepare_push(self) -> None:
        """The plan was found by its branch, so there is nothing to refuse."""

    def record_push(self, old: str | None, new: str, question: Question) -> str:
        """A plan names no commit, so there is nothing to update or to ask again."""
        return tr("Open its pull request with the header from `handoff template`.")


def current_plan(checkout: Checkout, *, ask_remote: bool = False) -> PlanSource | None:
    """The plan that the checkout's branch was started from, unless the branch has had a pull request since."""
    if not (started := started_here(checkout, ask_remote=ask_remote)):
        return None
    if checkout.repositories and (pull := newest_pull(checkout, started.branch)):
        was_opened_since = pull.created_at.timestamp() >= int(started.at) and pull.head != started.base
        if pull.open or was_opened_since:
            return None
    return PlanSource(checkout, started)


def read_issue_plan(repo: Repo, number: int) -> tuple[Issue, Fold]:
    if not (issue := repo.issue(number)):
        cause = tr("{name} has no issue #{number} that this token can see.", name=repo.name, number=number)
        raise RefusalError("ERROR", cause, tr("Check the number. For a pull request, use `handoff resume --pr N`."))
    policy = load_policy(repo)
    texts = issue_texts(repo, issue, policy, Writers(repo))
    if plan := plan_in(issue, texts, policy):
        return issue, plan.fold
    if any(text.header and not text.counts for text in texts):
        cause = tr("The header in #{number} is from someone without write access.", number=number)
        step = tr("Stop, and tell the user. Someone on the team can post it as their own comment.")
    else:
        cause = tr("#{number} has no header with a `WORK_ITEM_ID`.", number=number)
        step = tr("Stop, and tell the user. The plan needs a line such as `WORK_ITEM_ID: refund-api`.")
    raise RefusalError("BLOCKED_IDENTITY", cause, step)


def judge_plan(
    checkout: Checkout, heads: Heads, plan: Fold, branch: str, head: str, question: Question, url: str | None = None
) -> Report:
    default = heads.default_branch
    location = Location(branch, head, None, checkout.repositories, base=default, default_branch=default, url=url)
    return judge_with_git(checkout, heads, at_head(plan, head), location, question)
