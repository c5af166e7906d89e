"""GitHub, as one person sees it, as the place of a call. There is no clone, no session and no pin."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

import sqlalchemy as sa

from bot.core.model import Repository
from bot.core.names import bare_id, id_key
from bot.core.refusal import RefusalError
from bot.core.work import Plan
from bot.cycle.local import Step
from bot.github.repo import Repo
from bot.language import switch_to, tr
from bot.pulls.plans import read_plan, recent_issues
from bot.pulls.policy import load_policy
from bot.pulls.writers import Writers
from bot.render.escape import printable
from bot.render.outcome import Arguments, Outcome, UsageError
from bot.server.chats.cycles import on_github
from bot.server.chats.person import Person
from bot.server.chats.tools_repos import find_repo
from bot.work import gate, patches
from bot.work.advice import stop
from bot.work.caller import Caller
from bot.work.plan import Claimed, IssuePlan
from bot.work.planning import require_say
from bot.work.pull import PullSource
from bot.work.report import report
from bot.work.resume import open_search, plans_on, resume_item, resume_pull, unknown_item


class _Pull(PullSource):
    def how_to_patch(self, lines: str) -> str:
        return tr("Stop, and ask the user to comment this on {url}:", url=self.pull.url) + f"\n/handoff set {lines}"


@dataclass
class _Chat(Caller):
    naming: tuple[str, ...] = ()  # the options that name the work
    has_terminal: ClassVar[bool] = False

    def command(self, *words: str) -> str:
        """With no pin to keep, accepting a commit is checking it."""
        return shlex.join(["handoff", "check" if words[0] == "accept" else words[0], *words[1:], *self.naming])


@dataclass
class OnGitHub:
    person: Person
    engine: sa.Engine
    repo_name: str = ""
    pr: int | None = None  # or the number of a plan's issue
    work_item: str | None = None
    session: str = ""
    _opened: dict[str, Repository] = field(default_factory=dict)

    def open_repo(self, name: str) -> Repo:
        """The call speaks the language of the first one's policy."""
        is_first = not self._opened
        repo = Repo(self.person.api, f"/repos/{self._repository(name).name}")
        if is_first:
            switch_to(load_policy(repo).language)
        return repo

    def _repository(self, name: str) -> Repository:
        if name not in self._opened:
            self._opened[name] = find_repo(self.person.api, name or self.repo_name)
        return self._opened[name]

    @property
    def repo(self) -> Repo:
        return self.open_repo("")

    def resume(self, work_item: str | None) -> Outcome:
        """The brief is for an executor, so its advice is for a terminal. A chat cannot open a plan, so it is quoted."""
        named = self._named(work_item)
        if isinstance(named, _Pull):
            return resume_pull(named)
        return resume_item(self.repo, _Chat(), _id_of(named), partial(Claimed.find, self.repo))

    def report(self, subject: str | None, repositories: Sequence[str]) -> Outcome:
        if not (subject and subject.strip()):
            raise UsageError(tr("`subject` is needed: a work item's ID, a pull request or a commit."))
        return report(self.open_repo, repositories, subject)

    def check(self, action: str | None, expect: str | None) -> Outcome:
        question = gate.question_of(action, expect)
        return gate.check(*self._work(), question)

    def hand_to(self, handover: patches.Handover, expect: str | None) -> Outcome:
        return patches.hand_to(*self._to_patch(expect), handover, expect)

    def hand_back(self, note: patches.HandBack, expect: str | None) -> Outcome:
        return patches.hand_back(*self._to_patch(expect), note, expect)

    def finish(self, receipt: patches.Receipt, expect: str | None) -> Outcome:
        return patches.finish(*self._to_patch(expect), receipt, expect)

    def cycle(self, step: Step[Arguments], *given: Arguments.args, **options: Arguments.kwargs) -> Outcome:
        return on_github(self.person, self._repository(""), self.engine, step, *given, **options)

    def _to_patch(self, expect: str | None) -> tuple[patches.Patchable, Caller]:
        """The refusal does not name the head, or it would be copied from there unread."""
        source, caller = self._work()
        if not (isinstance(source, _Pull) and source.pull.author == self.person.login):
            require_say(self.repo, self.person.login, load_policy(self.repo))
        if source.is_pull and not expect:
            cause = tr("On a pull request, `expect` is needed: the commit that you read or were handed.")
            step = tr(
                "Give that commit as `expect`. If you have none, first read: {command}",
                command=caller.command("resume"),
            )
            raise RefusalError("ERROR", cause, step)
        return source, caller

    def _work(self) -> tuple[patches.Patchable, Caller]:
        named = self._named(self.work_item)
        source = named if isinstance(named, _Pull) else self._holder(named)
        number = source.number if isinstance(source, _Pull) else source.plan.issue.number
        return source, _Chat(naming=("--repo", self.repo.name, "--pr", str(number)))

    def _named(self, work_item: str | None) -> _Pull | Plan | str:
        """What the arguments name: a pull request, a plan or an ID."""
        repo, work_item = self.repo, (work_item or "").strip()
        if bool(work_item) == bool(self.pr):
            raise UsageError(tr("Name the work with either `id` or `pr`. `list` shows all work."))
        if not self.pr:
            return work_item
        if repo.exists(self.pr):
            return _Pull(repo, repo.pull(self.pr))
        if (issue := repo.issue(self.pr)) and (plan := read_plan(repo, issue, load_policy(repo), Writers(repo))):
            return plan
        cause = tr("{name} has no pull request or plan #{number}.", name=repo.name, number=self.pr)
        raise RefusalError("BLOCKED_IDENTITY", cause, tr("Check the number. `list` shows all work."))

    def _holder(self, named: Plan | str) -> _Pull | IssuePlan:
        """Where the header of this work is now. A pull request that has taken a plan stands for it."""
        repo, item = self.repo, _id_of(named)
        search, key = open_search(repo), id_key(bare_id(item))
        member = found if (found := search.on_item(item)) and found.insider else None
        plan = None
        if not (member and (member.open or member.merged)):
            plan = (
                named
                if isinstance(named, Plan)
                else next(plans_on(search, list(recent_issues(repo, "open")), key), None)
            )
        if plan and plan.key == key:
            if not plan.issue.open:
                cause = tr("The plan's issue, #{number}, has been closed.", number=plan.issue.number)
                raise RefusalError("BLOCKED_STALE_STATE", cause, stop())
            return IssuePlan(repo, plan, Claimed.find(repo, key))
        if member and member.key == key:
            return _Pull(repo, search.pulls[member.number])
        if successor := (plan and plan.fold.work_item) or (member and member.work_item):
            cause = tr(
                "`{item}` has been followed by `{successor}`.", item=printable(item), successor=printable(successor)
            )
            raise RefusalError("BLOCKED_IDENTITY", cause, stop())
        raise unknown_item(search, item)


def _id_of(named: Plan | str) -> str:
    return named if isinstance(named, str) else named.fold.work_item or ""
