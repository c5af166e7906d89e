"""Finding out from the remote what became of the staged files."""

from collections.abc import Mapping

from bot.core.refusal import RefusalError
from bot.cycle import trees
from bot.cycle.model import Attempt, Cycle
from bot.language import tr
from bot.local.git import Git
from bot.local.remote import Remote


def live_tip(remote: Remote, cycle: Cycle) -> str:
    """Fetches and returns the pinned branch's current tip. Refuses if the branch has been deleted."""
    if tip := fetched_tip(remote, cycle.branch):
        return tip
    advice = tr("Restore the branch, or run handoff cycle discard, which keeps a copy of the work.")
    raise RefusalError(
        "BLOCKED_STALE_STATE", tr("The remote no longer has the branch {branch}.", branch=cycle.branch), advice
    )


def fetched_tip(remote: Remote, branch: str) -> str | None:
    if tip := remote.tip(branch):
        remote.fetch(tip)
    return tip


def staged_blobs(git: Git, cycle: Cycle) -> dict[str, str]:
    return {change.path: git.write_blob(change.after) for change in cycle.changes}


def landed(git: Git, cycle: Cycle, blobs: Mapping[str, str], tip: str) -> str | None:
    """Returns the commit that brought exactly these files into the pinned branch, if an earlier push got there."""
    for attempt in reversed(cycle.attempts):
        if attempt.blobs != blobs:
            continue
        direct = attempt.branch == cycle.branch and git.is_ancestor(attempt.commit, tip)
        if direct and trees.blob_ids(git, attempt.commit, blobs) == blobs:
            return attempt.commit
        if commit := first_holding(git, attempt.parent, tip, blobs):
            return commit
    return None


def first_holding(git: Git, since: str, tip: str, blobs: Mapping[str, str]) -> str | None:
    """Returns the first commit after `since`, on the way to `tip`, that holds all of these files.

    It compares content, because a squash or a rebase gives the same change another commit id.
    """
    walk = ("rev-list", "--first-parent", "--reverse", "--ignore-missing", tip, f"^{since}", "--", *blobs)
    commits = git.text(*walk, env={"GIT_LITERAL_PATHSPECS": "1"}).split()
    return next((commit for commit in commits if trees.blob_ids(git, commit, blobs) == blobs), None)


def proposal(remote: Remote, cycle: Cycle) -> Attempt | None:
    """Returns the newest attempt of `apply --to` whose commit is still on the branch that it was pushed to."""
    for attempt in reversed(cycle.attempts):
        tip = attempt.branch != cycle.branch and fetched_tip(remote, attempt.branch)
        if tip and remote.git.is_ancestor(attempt.commit, tip):
            return attempt
    return None
