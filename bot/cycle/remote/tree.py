"""A repository on GitHub, as one person may read and write it. An object of this class serves one step."""

import re
import shutil
import tempfile
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import quote, urlencode

from bot import clock
from bot.core.config.context import CONTEXT_PATH
from bot.core.model import Relation, Repository
from bot.core.names import id_key
from bot.core.refusal import RefusalError
from bot.cycle.remote.files import Files
from bot.cycle.remote.patches import patch
from bot.cycle.trees import LINK, CannotMergeError, RejectedError
from bot.github.api import Api
from bot.github.errors import GitHubError, RateLimitedError, is_refusal
from bot.github.git_data import AT_ONCE, GitData, in_parallel
from bot.language import N_, tr
from bot.local.git import Git
from bot.local.merge import merge

_LAG_SECONDS = 5  # how long to wait for GitHub's reads to show a push
_GITHUB_FOLDER = re.compile(r"(?:\.github|github~\d)[. ]*(?:[:/\\].*)?")  # as any file system might spell it
_NO_BRANCH_NAME = re.compile(r"[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[-/]|[/.]$|(?:^|/)\.|\.lock(?:/|$)|^$")
_OVERTAKEN = re.compile("fast.forward|already exists|does not exist")


class GitHubTree(Files):
    root = None
    diff = staticmethod(patch)

    def __init__(self, api: Api, repository: Repository, login: str) -> None:
        super().__init__(GitData(api, f"/repositories/{repository.id}"))
        self._repository, self._login = repository, login
        self._compare = cache(self._github.compare)
        self._left: dict[str, str | None] = {}  # where each branch was before we pushed to it

    def source(self, branch: str | None) -> tuple[str, str | None, str | None]:
        remote, branch = self._repository.name, branch or self._repository.default_branch
        return remote, branch, self.tip(remote, branch)

    def tip(self, remote: str, branch: str) -> str | None:
        """GitHub's reads can trail its writes, so after a push this waits a little for the branch to move."""
        tip = self._tip(branch)
        for _ in range(_LAG_SECONDS):
            if (branch, tip) not in self._left.items():
                return tip
            clock.sleep(1)
            tip = self._tip(branch)
        self._left.pop(branch)
        return tip

    def fetch(self, remote: str, commit: str) -> None:
        """Nothing needs fetching."""

    def commit(self, name: str) -> str | None:
        return self._github.named_commit(name) if self.is_branch_name(name) else None

    def parents_and_message(self, commit: str) -> tuple[list[str], str]:
        found = self._github.commit(commit)
        return found.parents, found.message

    def is_ancestor(self, older: str, newer: str) -> bool:
        return older == newer or self._compare(older, newer).relation is Relation.BEHIND

    def commits(self, since: str, tip: str, paths: Collection[str]) -> list[str]:
        parents = {} if since == tip else {each.sha: each.parents for each in self._github.between(since, tip)}
        histories = in_parallel(lambda path: self._github.history(tip, path), paths if parents else ())
        changing = {commit.sha for history in histories for commit in history}
        line = [tip]
        while parents.get(line[-1]):
            line.append(parents[line[-1]][0])
        # A file's history names the commit on a merged branch, where we want the merge that brought it in.
        found = []
        for commit in reversed(line):
            brought, todo = set(), [commit]
            while todo:
                if (each := todo.pop()) in parents:
                    brought.add(each)
                    todo += parents.pop(each)
            if brought & changing:
                found.append(commit)
        return found

    def edits(self, tip: str, path: str, subject: str) -> list[tuple[str | None, bool]]:
        commits = [each for each in self._github.history(tip, path) if subject in each.message]
        added: list[bool] = []
        while len(added) < len(commits) and all(added):
            batch = commits[len(added) :][: AT_ONCE if added else 1]
            added += in_parallel(lambda each: self._github.only_added_lines(each.sha, path), batch)
        return [(next(iter(each.parents), None), only) for each, only in zip(commits, added, strict=False)]

    def checked_out(self, pin: str, path: str, file: str | bytes | None = None) -> bytes | None:
        return None

    def is_reserved(self, pin: str, path: str) -> bool:
        """`.github/` holds the policy and the workflows, which a chat must not change, even through a symlink."""
        if path == CONTEXT_PATH:
            return False
        if _GITHUB_FOLDER.fullmatch(id_key(path)):
            return True
        folders = [".github"]
        for folder in folders:
            links = [link for link, entry in self.listing(pin, folder).items() if entry.mode == LINK]
            targets = {self.target(pin, link) for link in links if _is_within(link, folder) and link != CONTEXT_PATH}
            folders += [target for target in targets if target and target not in folders]
        return path != self.target(pin, CONTEXT_PATH) and any(_is_within(path, folder) for folder in folders)

    def merge(self, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
        if ours != base and not shutil.which("git"):
            raise CannotMergeError(tr("the server has no git to merge the two edits with"))
        return merge(Git(Path(tempfile.gettempdir()), Path()), base, ours, theirs)

    def is_branch_name(self, name: str) -> bool:
        return not _NO_BRANCH_NAME.search(name)

    def write(self, parent: str, files: Mapping[str, bytes], message: str, lease: str | None) -> str:
        """A push is never forced, so the commit that it replaces becomes a parent."""
        parents = [parent]
        if lease and not self.is_ancestor(lease, parent):
            parents = [lease] if self.is_ancestor(parent, lease) else [parent, lease]
        listing = self.listing(parent)
        moded = {path: (listing[path].mode if path in listing else "100644", data) for path, data in files.items()}
        try:
            return self._github.write_commit(parent, moded, parents, message)
        except GitHubError as error:
            raise self._no_right_to_write(error) or error from None

    def push(self, remote: str, commit: str, branch: str, lease: str | None) -> bool:
        # GitHub checks only for a fast-forward. On a branch that was rewound, that would bring back what was removed.
        if self._tip(branch) != lease:
            return False
        self._left[branch] = lease
        try:
            (self._github.fast_forward if lease else self._github.create_branch)(branch, commit)
        except RateLimitedError:
            raise
        except GitHubError as error:
            return self._after_failed_push(commit, branch, lease, error)
        return True

    def pull_form(self, base: str, branch: str, title: str, body: str) -> str | None:
        query = urlencode({"quick_pull": 1, "title": title, "body": body}, quote_via=quote)
        return f"{self._repository.url}/compare/{quote(base)}...{quote(branch)}?{query}"

    def _tip(self, branch: str) -> str | None:
        try:
            return self._github.tip(branch) if self.is_branch_name(branch) else None
        except GitHubError as error:
            if error.status == 409:  # the repository is empty
                return None
            raise

    def _after_failed_push(self, commit: str, branch: str, lease: str | None, error: GitHubError) -> bool:
        refused = 400 <= error.status < 500
        if refused and _OVERTAKEN.search(error.said):
            return False
        with suppress(GitHubError):  # The push may have arrived although its reply was lost.
            if (tip := self.tip(self._repository.name, branch)) != lease:
                return tip == commit
        if refused:
            raise RejectedError(error.said)
        cause = tr(
            "It is unknown whether commit {commit} arrived. {cause}",
            commit=commit[:7],
            cause=tr("{sentence}.", sentence=error),
        )
        raise RefusalError("UNVERIFIED", cause, tr("Run this again; the work is still staged."), mutation="UNKNOWN")

    def _no_right_to_write(self, error: GitHubError) -> RefusalError | None:
        """GitHub gives one answer whether the person or the App lacks the right, so this finds out which."""
        if not is_refusal(error):
            return None
        if self._repository.archived:
            cause, advice = N_("{repo} is archived, so nobody can write to it."), N_("Unarchive it, then apply again.")
        elif not self._can_write():
            cause = N_("{login} has no write access to {repo}.")
            advice = N_("Ask an administrator of the repository for it, then apply again.")
        elif "not accessible by integration" in error.said:
            cause = N_("The GitHub App lacks the permission `contents: write` on {repo}.")
            advice = N_(
                "Ask the App's owner to set Contents to “Read and write” in its permissions, and to accept that for "
                "the installation. Then apply again."
            )
        else:
            return None
        said = tr(cause, login=self._login, repo=self._repository.name)
        return RefusalError("ERROR", said + " " + tr("The work is still staged."), tr(advice))

    def _can_write(self) -> bool:
        try:
            return self._github.can_write(self._login)
        except GitHubError as error:
            if is_refusal(error):  # Only those who can write may ask.
                return False
            raise


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
