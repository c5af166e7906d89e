"""Finding out from the remote what became of the staged files."""

from collections.abc import Mapping

from bot.core.refusal import RefusalError
from bot.cycle import trees
from bot.cycle.model import SUBJECT, Attempt, Cycle
from bot.cycle.trees import Tree
from bot.language import tr


def live_tip(tree: Tree, cycle: Cycle) -> str:
    """Fetches and returns the pinned branch's current tip. Refuses if the branch has been deleted."""
    if tip := fetched_tip(tree, cycle, cycle.branch):
        return tip
    advice = tr("Restore the branch, or run handoff cycle discard, which keeps a copy of the work.")
    cause = tr("The remote no longer has the branch {branch}.", branch=cycle.branch)
    raise RefusalError("BLOCKED_STALE_STATE", cause, advice)


def fetched_tip(tree: Tree, cycle: Cycle, branch: str) -> str | None:
    if tip := tree.tip(cycle.remote, branch):
        tree.fetch(cycle.remote, tip)
    return tip


def landed(tree: Tree, cycle: Cycle, tip: str) -> str | None:
    """Returns the commit that brought exactly the staged files into the pinned branch, if a push got there."""
    blobs = cycle.blobs
    for attempt in reversed(cycle.attempts):
        if attempt.blobs != blobs:
            continue
        if attempt.branch == cycle.branch and arrived(tree, attempt, tip):
            return attempt.commit
        if commit := first_holding(tree, attempt.parent, tip, blobs):
            return commit
    return None


def arrived(tree: Tree, attempt: Attempt, tip: str) -> bool:
    held = attempt.blobs
    return tree.is_ancestor(attempt.commit, tip) and trees.blob_ids(tree, attempt.commit, held) == held


def first_holding(tree: Tree, since: str, tip: str, blobs: Mapping[str, str]) -> str | None:
    """Returns the first commit after `since`, on the way to `tip`, that holds all of these files.

    It compares content, because a squash or a rebase gives the same change another commit id.
    """
    return next((each for each in tree.commits(since, tip, blobs) if trees.blob_ids(tree, each, blobs) == blobs), None)


def how_to_merge(tree: Tree, cycle: Cycle, branch: str, commit: str) -> str:
    """The pull request gets a header, without which Handoff's own status would block it."""
    advice = tr("Merge {to} into {branch}, then run handoff cycle apply.", to=branch, branch=cycle.branch)
    header = f"WORK_ITEM_ID: cycle-{cycle.id}\nCURRENT_HEAD_SHA: {commit}"
    if link := tree.pull_form(cycle.branch, branch, SUBJECT, header):
        advice += "\n" + tr("If it has no pull request yet, give the user this link, which opens one:") + f"\n{link}"
    return advice


def if_merged(tree: Tree, cycle: Cycle, tip: str) -> str:
    """Advice to put first if the files proposed for review have changed on the pinned branch. Otherwise empty.

    Git cannot tell a proposal that was edited and squashed from someone else's edit, so the user must say.
    """
    if not cycle.attempts or (last := cycle.attempts[-1]).branch == cycle.branch:
        return ""
    blobs = cycle.blobs | {each.path: last.blobs.get(each.path) for each in cycle.changes if each.entry}
    if not blobs.items() <= last.blobs.items():
        return ""  # Something new has been staged since. An entry's file is not compared, as it follows the branch.
    if trees.blob_ids(tree, last.parent, last.blobs) == trees.blob_ids(tree, tip, last.blobs):
        return ""
    advice = tr(
        "If {branch} was edited and then merged, the work has arrived and must not be written again: end the cycle "
        "with handoff cycle discard. Only if it was not merged:",
        branch=last.branch,
    )
    return advice + "\n"


def proposal(tree: Tree, cycle: Cycle) -> Attempt | None:
    """Returns the newest attempt of `apply --to` whose commit is still on the branch that it was pushed to."""
    for attempt in reversed(cycle.attempts):
        tip = attempt.branch != cycle.branch and fetched_tip(tree, cycle, attempt.branch)
        if tip and tree.is_ancestor(attempt.commit, tip):
            return attempt
    return None
