"""How a checkout stands to a remote commit that it does not contain: behind it, rewritten from it, or both."""

from typing import NamedTuple

from bot.local.git import Git


class Gap(NamedTuple):
    rewritten: bool  # The checkout once had some of that commit's history, and has rebased, amended or reset since.
    unseen: list[str]  # the commits that it never had in any form, oldest first, without merges


def gap_to(git: Git, remote_commit: str) -> Gap:
    """The reflog says what the checkout once had. A commit that was cherry-picked or rebased counts as seen."""
    branch = git.branch()
    reflog = git.maybe("rev-list", "--walk-reflogs", "-500", f"refs/heads/{branch}" if branch else "HEAD", "--") or ""
    lacking = git.text("rev-list", f"HEAD..{remote_commit}", "--").split()
    never_had = set(git.text("rev-list", remote_commit, "--not", "HEAD", *reflog.split(), "--").split())
    options = ("--reverse", "--topo-order", "--no-merges", "--cherry-pick", "--right-only")
    without_copy = git.text("rev-list", *options, f"HEAD...{remote_commit}", "--").split()
    messages = git.text("log", "--no-show-signature", "--format=%b", f"{remote_commit}..HEAD", "--")
    unseen = [sha for sha in without_copy if sha in never_had and f"cherry picked from commit {sha}" not in messages]
    return Gap(len(never_had) < len(lacking), unseen)
