"""A header on a pull request. It is read and judged exactly as the App does."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.agent.checkout import Checkout
from bot.core import markers
from bot.core.gate.question import Question
from bot.core.gate.report import Note, Report
from bot.core.header.fold import SHA, Fold, fold, names_head
from bot.core.header.model import Header
from bot.core.message import Topic
from bot.core.model import Comment, Drift, Pull, UnreadableError
from bot.core.refusal import RefusalError
from bot.github.errors import NotFoundError
from bot.github.repo import Repo
from bot.github.user import named_repo, user_api
from bot.language import tr
from bot.local.state import digest
from bot.pulls.drift import drift_between
from bot.pulls.evaluate import HeadTrust, evaluate, explain
from bot.pulls.policy import load_policy
from bot.pulls.thread import LAG_SECONDS, Thread, assemble, discussion
from bot.pulls.writers import Writers

_POLL_SECONDS = 0.5


@dataclass
class PullSource:
    checkout: Checkout
    repo: Repo
    pull: Pull
    session: str = ""

    @property
    def branch(self) -> str:
        return self.pull.branch

    @property
    def number(self) -> int:
        return self.pull.number

    def judge(self, question: Question) -> Report:
        writers = Writers(self.repo)
        thread = self._read_thread(writers)
        report = explain(self.repo, thread, evaluate(self.repo, thread, HeadTrust.DOUBTED, question))
        if writers.assumed:
            assumed = Note(Topic.ACCESS_ASSUMED(logins=tuple(sorted(writers.assumed))))
            return replace(report, notes=(*report.notes, assumed))
        return report

    def drift(self, old: str, head: str) -> Drift:
        return drift_between(self.repo, self.pull, old, head)

    def how_to_patch(self, lines: str) -> str:
        only_sha = lines.startswith(SHA) and "\n" not in lines
        command = f"sync {lines.split()[-1]}" if only_sha else f"set {lines}"
        return tr("Comment on {url}:", url=self.pull.url) + f"\n/handoff {command}"

    def prepare_push(self) -> None:
        checkout = self.checkout
        if checkout.branch != self.branch and checkout.upstream not in (self.branch, f"refs/pull/{self.number}/head"):
            cause = tr(
                "#{number} is on the branch `{branch}`, but `{local}` is checked out.",
                number=self.number,
                branch=self.branch,
                local=checkout.local_branch,
            )
            raise RefusalError("BLOCKED_IDENTITY", cause, tr("Switch to that branch, or name the right pull request."))
        fork = self.pull.head_repository
        if (
            self.pull.from_fork
            and (checkout.remote.repository or "").casefold() == self.pull.repository.name.casefold()
        ):
            origin = fork.name if fork else tr("a deleted fork")
            cause = tr(
                "#{number} comes from {fork}, not from `{remote}`.",
                number=self.number,
                fork=origin,
                remote=checkout.remote.name,
            )
            step = tr("Add the fork as a remote, and set branch.{branch}.pushRemote.", branch=checkout.local_branch)
            raise RefusalError("ERROR", cause, step)

    def record_push(self, old: str | None, new: str) -> str:
        writers = Writers(self.repo)
        thread = self._read_thread(writers)
        state = fold(thread.patches)
        if state.header and old and names_head(state.header, old):
            sent = self._sync(thread, state, new)
            state = fold(self._read_thread(writers, showing=sent).patches)
        if not names_head(state.header or Header(), new):
            cause = tr(
                "The header does not name the pushed commit: someone changed it, or this token's comments do not count."
            )
            raise RefusalError("ERROR", cause, self.how_to_patch(f"{SHA}: {new}"))
        return tr("The header on #{number} names it.", number=self.number)

    def _sync(self, thread: Thread, state: Fold, sha: str) -> Comment:
        """This session's last comment is reused while it is the newest patch, so many pushes leave one."""
        marker = markers.push_by(digest(self.session))
        body = f"/handoff sync {sha}\n\n{marker}"
        newest = state.newest.comment_id if state.newest else None
        for comment in thread.comments:
            is_as_sent = comment.body.split()[3:] == marker.split() and not comment.is_review
            if comment.id == newest and is_as_sent:
                self.repo.edit_comment(comment.id, body)
                return replace(comment, body=body)
        return self.repo.add_comment(self.number, body)

    def _read_thread(self, writers: Writers, showing: Comment | None = None) -> Thread:
        """Reads again while GitHub's list of comments trails its count of them, or a comment that was just sent."""
        deadline = time.monotonic() + LAG_SECONDS
        while True:
            self.pull = self.repo.pull(self.number)
            comments = discussion(self.repo, self.number)
            thread = assemble(self.repo, self.pull, comments, load_policy(self.repo), writers)
            shown = not showing or (showing.id, showing.body) in ((each.id, each.body) for each in thread.comments)
            if shown and not _lacks_new_comment(thread):
                return thread
            if time.monotonic() > deadline:
                if shown:
                    return thread
                raise UnreadableError(tr("GitHub does not show the comment that was just sent"))
            time.sleep(_POLL_SECONDS)


def _lacks_new_comment(thread: Thread) -> bool:
    """Only a recent difference is lag: GitHub also counts comments that it hides for good, such as spam."""
    listed = sum(not comment.is_review for comment in thread.comments)
    is_recent = time.time() - thread.pull.updated_at.timestamp() < LAG_SECONDS
    return is_recent and not thread.too_long and listed < thread.pull.comment_count


def find_pull(checkout: Checkout, session: str = "") -> PullSource | None:
    """The pull request that `--pr` names, or the branch's: its open one, or else its last."""
    number = checkout.pull_number
    branch = "" if number else checkout.branch
    closed = None
    for repo in candidates(checkout):
        try:
            pulls = [repo.pull(number)] if number else _pulls_from(repo, checkout, branch)
        except NotFoundError:
            raise not_found(f"{repo.name}#{number}" if number else repo.name) from None
        opened = [pull for pull in pulls if pull.open]
        if len(opened) > 1:
            numbers = ", ".join(f"#{pull.number}" for pull in opened)
            raise RefusalError(
                "BLOCKED_IDENTITY",
                tr("`{branch}` has several pull requests: {numbers}.", branch=branch, numbers=numbers),
                tr("Choose with --pr."),
            )
        if opened or number:
            return PullSource(checkout, repo, (opened or pulls)[0], session)
        closed = closed or (PullSource(checkout, repo, pulls[0], session) if pulls else None)
    return closed


def candidates(checkout: Checkout) -> Iterator[Repo]:
    if not checkout.repositories:
        raise RefusalError(
            "ERROR",
            tr("The remote `{remote}` names no GitHub repository.", remote=checkout.remote.name),
            tr("Give `--repo OWNER/NAME` or set GH_REPO. Without GitHub, use `--header FILE`."),
        )
    api = user_api(checkout.host)
    return (named_repo(api, name) for name in checkout.repositories)


def not_found(what: str) -> RefusalError:
    return RefusalError(
        "UNVERIFIED",
        tr("GitHub does not show {name} to this token.", name=what),
        tr("Check the name, the token and GITHUB_API_URL."),
    )


def no_pull(checkout: Checkout) -> RefusalError:
    return RefusalError(
        "BLOCKED_IDENTITY",
        tr("The branch `{branch}` has no pull request, so there is no header to check.", branch=checkout.branch),
        tr("Open one (`handoff template | gh pr create --fill --body-file -`), or give `--pr N` or `--header FILE`."),
    )


def _pulls_from(repo: Repo, checkout: Checkout, branch: str) -> list[Pull]:
    """Finds a branch's pull requests. GitHub wants the branch's owner: a fork's, or this repository's current one."""
    pushed_to = checkout.remote.repository or repo.name
    pulls = repo.pulls_from(pushed_to.partition("/")[0], branch)
    if not pulls and (owner := repo.about().name.partition("/")[0]) != pushed_to.partition("/")[0]:
        return repo.pulls_from(owner, branch) if len(checkout.repositories) == 1 else []
    return pulls
