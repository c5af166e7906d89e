"""Which work a command is about: what the options say, and what the checkout says otherwise."""

import os
import re
from dataclasses import dataclass
from functools import cached_property

from bot.core.refusal import RefusalError
from bot.local.git import Git
from bot.local.remote import Remote, remote_names


@dataclass(frozen=True)
class Checkout:
    repository_option: str | None = None
    number: int | None = None

    @cached_property
    def found(self) -> Git | None:
        return Git.find()

    @property
    def git(self) -> Git:
        if self.found is None:
            raise RefusalError(
                "ERROR",
                "This folder is not in a git working tree.",
                "Run this in a clone. To only ask, `--repo` and `--pr` are enough.",
            )
        return self.found

    @cached_property
    def local_branch(self) -> str | None:
        return self.git.branch()

    @cached_property
    def remote(self) -> Remote:
        return Remote.of(self.git, self.local_branch)

    @property
    def upstream(self) -> str:
        """The remote ref that the local branch follows, without `refs/heads/`."""
        return self.git.config.get(f"branch.{self.local_branch}.merge", "").removeprefix("refs/heads/")

    @property
    def branch(self) -> str:
        """The remote's branch of the same name. A new branch follows the one it was cut from, which is other work."""
        if self.local_branch is None:
            raise RefusalError(
                "ERROR",
                "HEAD is detached, so it is unclear which branch is meant.",
                "Switch to the work's branch: git switch NAME",
            )
        follows_upstream = self.git.config.get("push.default") == "upstream"
        return self.upstream if follows_upstream and self.upstream else self.local_branch

    @property
    def pull_number(self) -> int | None:
        """From `--pr`, or from a branch that follows a pull request's ref, as `gh pr checkout` makes for forks."""
        follows = None if self.number else re.fullmatch(r"refs/pull/(\d+)/head", self.upstream)
        return int(follows[1]) if follows else self.number

    @property
    def was_pushed(self) -> bool:
        """Whether this clone has ever seen the branch on the remote. A clone of an empty one follows it unseen."""
        tracking = f"refs/remotes/{self.remote.name}/"
        if self.git.commit(tracking + self.branch):
            return True
        return self.upstream == self.branch and bool(self.git.text("for-each-ref", "--count=1", tracking))

    @cached_property
    def repositories(self) -> tuple[str, ...]:
        """Where the pull request may be, likeliest first. Empty if nothing names a hosted repository."""
        if given := (self.repository_option or os.environ.get("GH_REPO", "")).strip():
            found = re.search(r"([\w.-]+/[\w.-]+?)(?:\.git)?/*$", given, re.ASCII)
            if not found:
                raise RefusalError("ERROR", f"`{given}` is not a repository's name.", "Write it as OWNER/NAME.")
            return (found[1],)
        upstream = [Remote(self.git, name) for name in ("upstream",) if name in remote_names(self.git)]
        return tuple(dict.fromkeys(name for remote in (*upstream, self.remote) if (name := remote.repository)))

    def head(self) -> str:
        if sha := self.git.commit("HEAD"):
            return sha
        raise RefusalError("ERROR", "This branch has no commits yet.", "Commit first.")


def deleted_branch(branch: str) -> RefusalError:
    return RefusalError(
        "BLOCKED_STALE_STATE",
        f"The branch `{branch}` is no longer on the remote. Its work was probably merged or dropped.",
        "Run `handoff resume` to see where the work went, or carry on in a branch of another name.",
    )
