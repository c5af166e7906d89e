"""A header on a plan's issue, read through GitHub alone."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from bot.core.claims import Started
from bot.core.config.policy import Policy
from bot.core.gate.case import Case
from bot.core.gate.judge import judge
from bot.core.gate.location import Location, unknown_repositories
from bot.core.gate.question import Question
from bot.core.gate.report import Note, Report, header_notes
from bot.core.header.fold import SHA, Fold, Patch, Source, fold, merge
from bot.core.header.model import Field, Header
from bot.core.header.planned import without
from bot.core.header.reader import read_header
from bot.core.model import Comment, Issue
from bot.core.work import Plan
from bot.github.repo import Repo
from bot.language import tr
from bot.pulls.linked import claim_of
from bot.pulls.plans import plan_in, read_comments, read_plan, texts_of
from bot.pulls.policy import load_policy
from bot.pulls.writers import Writers
from bot.render.outcome import Outcome
from bot.work.caller import Caller
from bot.work.pull import post, sending_to
from bot.work.resume import how_to_join, plan_brief

# A plan is written before the branch exists, so what it says of these is replaced by live state.
_LIVE_FIELDS = (Field.BRANCH, Field.PR, SHA, Field.BASE_SHA)


@dataclass
class Claimed:
    """A plan that has been started, as the claim on GitHub tells."""

    repo: Repo
    started: Started

    @classmethod
    def find(cls, repo: Repo, key: str) -> Self | None:
        started = claim_of(repo, key)
        return cls(repo, started) if started else None

    @property
    def branch(self) -> str:
        return self.started.branch

    def plan(self) -> Fold:
        is_here = (self.started.repository or "").casefold() == self.repo.name.casefold()
        issue = self.repo.issue(self.started.issue) if self.started.issue and is_here else None
        plan = read_plan(self.repo, issue, load_policy(self.repo), Writers(self.repo)) if issue else None
        return without_live_fields(plan.fold) if plan else as_started(self.started)

    def how_to_join(self) -> str:
        return how_to_join("origin", self.branch)


@dataclass
class IssuePlan:
    """Until it is started, it is judged at the default branch's tip, where it would start."""

    repo: Repo
    plan: Plan
    claimed: Claimed | None
    is_pull: ClassVar[bool] = False

    @property
    def branch(self) -> str:
        return self.claimed.branch if self.claimed else ""

    def judge(self, question: Question) -> Report:
        repo, about, state = self.repo, self.repo.about(), without_live_fields(self.plan.fold)
        default, head = about.default_branch, repo.tip(self.branch or about.default_branch) or "0" * 40
        url = self.plan.issue.url
        location = Location(self.branch, head, None, (about.name,), base=default, default_branch=default, url=url)
        former = (name for name in unknown_repositories(self.plan.header, location) if repo.id_of(name) == about.id)
        location = replace(location, repositories=(about.name, *former))
        case = Case(at_head(state, head), location, load_policy(repo), question=question)
        report = Report(case, judge(case))
        return replace(report, notes=(*map(Note, report.cautions), *header_notes(case, report.decision)))

    def how_to_patch(self, lines: str) -> str:
        return needs_correcting(lines)

    def send(self, body: str, footer: str = "") -> tuple[Comment, Fold]:
        return send_to_plan(self.repo, self.plan.issue, body, footer)

    def brief(self, state: Fold, policy: Policy) -> Outcome:
        return plan_brief(Caller(), policy, self.plan.issue, state, self.claimed)


def send_to_plan(repo: Repo, issue: Issue, body: str, footer: str) -> tuple[Comment, Fold]:
    """GitHub's list of comments may trail the one that was sent, so that is added to it."""
    with sending_to(issue.url):
        sent = post(repo, issue.number, issue.url, body, footer)
        comments = {each.id: each for each in (*read_comments(repo, issue.number), sent)}
        policy = load_policy(repo)
        plan = plan_in(issue, texts_of(issue, list(comments.values()), policy, Writers(repo)), policy)
    return sent, without_live_fields(plan.fold) if plan else Fold()


def needs_correcting(lines: str) -> str:
    return tr("Stop, and tell the user that the plan needs this:") + f"\n{lines}"


def as_started(started: Started) -> Fold:
    """The plan as its claim recorded it."""
    return without_live_fields(fold([Patch(Source(""), read_header(started.header).header or Header())]))


def without_live_fields(state: Fold) -> Fold:
    return replace(state, header=without(state.header or Header(), *_LIVE_FIELDS))


def at_head(plan: Fold, head: str) -> Fold:
    """A plan names no commit, so it cannot go stale. The asker's pin or expected commit catches a rival."""
    return replace(plan, header=merge([plan.header or Header(), Header({SHA: head})]))
