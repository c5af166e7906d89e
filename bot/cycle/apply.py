"""`apply`: check the remote, push the staged files if it lacks them, and check it again.

The cycle ends only when a check finds the files on the remote. A first run, a run after a crash and a run that lost a
race therefore all take the same path.
"""

import shlex
from dataclasses import replace

from bot.core.refusal import RefusalError, UnreadableError
from bot.cycle import appending, landing, trees
from bot.cycle.model import SUBJECT, Attempt, Cycle, Phase
from bot.cycle.report import listed, report
from bot.cycle.store import Store, require, require_seen
from bot.cycle.trees import Tree
from bot.language import N_, tr
from bot.render.outcome import Outcome, as_refusal

_MOST_PUSHES = 5


def apply(tree: Tree, store: Store, to: str | None, expect: str | None = None) -> Outcome:
    with store.locked():
        cycle = require(store, "apply", Phase.STAGED)
        require_seen(cycle, expect, "apply")
        to = None if to is None else _branch_name(tree, to)
        for _ in range(_MOST_PUSHES):
            tip = landing.live_tip(tree, cycle)
            if not landing.landed(tree, cycle, tip):
                cycle = appending.onto(tree, cycle, tip)
            if done := _read_back(tree, store, cycle, tip, to):
                return done
            if to is None:
                _refuse_if_proposed(tree, cycle, tip)
            _refuse_if_stale(tree, cycle, tip)
            branch = to or cycle.branch
            lease = tip if branch == cycle.branch else _lease(tree, cycle, branch, tip)
            commit = tree.write(tip, {change.path: change.after for change in cycle.changes}, _message(cycle), lease)
            store.save(cycle := replace(cycle, attempts=(*cycle.attempts, Attempt(commit, tip, branch, cycle.blobs))))
            if _push(tree, cycle, commit, branch, lease):
                return _confirm(tree, store, cycle, to)
    cause = tr("Someone else pushed first, {count} times in a row.", count=_MOST_PUSHES)
    raise RefusalError("BLOCKED_STALE_STATE", cause, tr("Run this again."))


def _branch_name(tree: Tree, typed: str) -> str:
    name = typed.removeprefix("refs/heads/")
    if name == "HEAD" or not tree.is_branch_name(name):
        cause = tr("`{name}` is not a valid branch name.", name=typed)
        raise RefusalError("ERROR", cause, tr("Give --to one such as cycle/results."))
    return name


def _read_back(tree: Tree, store: Store, cycle: Cycle, tip: str, to: str | None) -> Outcome | None:
    """Returns the final report if the files have reached the pinned branch or the `--to` branch, and otherwise None.

    Reaching the pinned branch also ends the cycle.
    """
    commit, blobs = landing.landed(tree, cycle, tip), cycle.blobs
    now = trees.blob_ids(tree, tip, blobs)
    if commit or now == blobs:
        return _end(tree, store, cycle, commit, [path for path in blobs if now.get(path) != blobs[path]])
    sent = [each for each in cycle.attempts if each.branch == to != cycle.branch and each.blobs == blobs]
    if not (to and sent and (head := landing.fetched_tip(tree, cycle, to))):
        return None
    if not (commit := next((each.commit for each in sent if landing.arrived(tree, each, head)), None)):
        return None
    said = tr("The files are on {to}, as {commit}. The cycle stays staged until they are merged.", to=to, commit=commit)
    return report(cycle, [said], landing.how_to_merge(tree, cycle, to, commit), commit=commit, to=to, files=list(blobs))


def _confirm(tree: Tree, store: Store, cycle: Cycle, to: str | None) -> Outcome:
    try:
        if done := _read_back(tree, store, cycle, landing.live_tip(tree, cycle), to):
            return done
    except (RefusalError, UnreadableError) as error:
        refusal = as_refusal(error)
        refusal.mutation = "PERFORMED"
        raise refusal from None
    cause = tr("The push was accepted, but the remote does not show the files.")
    raise RefusalError("UNVERIFIED", cause, tr("Run this again; the work is still staged."), mutation="PERFORMED")


def _end(tree: Tree, store: Store, cycle: Cycle, commit: str | None, changed_since: list[str]) -> Outcome:
    paths = [change.path for change in cycle.changes]
    copy = store.end(cycle, "applied")
    said = tr("{branch} needed no new commit.", branch=cycle.branch)
    if commit:
        said = tr("Applied to {branch} as {commit}.", branch=cycle.branch, commit=commit)
    blocks = [
        said + " " + tr("The cycle is idle."),
        listed(tr("Read back from the remote"), paths),
        listed(tr("Changed again by later commits"), changed_since),
        tr("Your checkout was not touched; pull to see the result.") if tree.root else "",
        store.about(copy),
    ]
    return report(None, blocks, commit=commit, files=paths, changed_since=changed_since, copy=copy)


def _refuse_if_proposed(tree: Tree, cycle: Cycle, tip: str) -> None:
    """Refuses a plain `apply` if the last attempt was `apply --to` another branch.

    Users run `apply` to learn whether that branch has been merged, and doing so must not bypass its review.
    """
    if not cycle.attempts or (attempt := cycle.attempts[-1]).branch == cycle.branch:
        return
    _refuse_if_stale(tree, cycle, tip)
    branch = shlex.quote(attempt.branch)
    if not landing.proposal(tree, cycle):
        said = N_("The files were meant for {branch}, and are neither there nor in {cycle_branch}.")
        advice = tr("Propose them again: handoff cycle apply --to {branch}.", branch=branch)
    elif attempt.blobs == cycle.blobs:
        said = N_("The files are on {branch}, which has not been merged into {cycle_branch}.")
        advice = landing.how_to_merge(tree, cycle, attempt.branch, attempt.commit)
    else:
        said = N_("{branch} holds what was staged before.")
        advice = tr("Update it: handoff cycle apply --to {branch}.", branch=branch)
    advice += "\n" + tr("To push directly instead: handoff cycle apply --to {branch}", branch=shlex.quote(cycle.branch))
    cause = tr(said, branch=attempt.branch, cycle_branch=cycle.branch)
    raise RefusalError(
        "BLOCKED_PHASE", cause, landing.if_merged(tree, cycle, tip) + advice, phase=cycle.phase, to=attempt.branch
    )


def _refuse_if_stale(tree: Tree, cycle: Cycle, tip: str) -> None:
    listing = tree.listing(tip)
    changed = [
        change.path
        for change in cycle.changes
        if trees.obstacle(listing, change.path)
        or trees.content(tree, listing, change.path) not in (change.before, change.after)
    ]
    if changed:
        said = N_("{branch} is now at {tip}, and has changed where this cycle writes: {paths}.")
        cause = tr(said, branch=cycle.branch, tip=tip[:7], paths=", ".join(changed))
        advice = landing.if_merged(tree, cycle, tip) + tr(
            "Run handoff cycle stage --onto-tip to merge, then apply again."
        )
        raise RefusalError("BLOCKED_STALE_STATE", cause, advice, changed=changed, tip=tip)


def _lease(tree: Tree, cycle: Cycle, branch: str, tip: str) -> str | None:
    """Returns the head of the `--to` branch for the push to replace, or None if the branch does not exist.

    Refuses a branch that holds anyone else's work, because moving a branch such as `production` could deploy it.
    """
    head = landing.fetched_tip(tree, cycle, branch)
    ours = {attempt.commit for attempt in cycle.attempts}
    if not head or head in (*ours, tip) or _is_merged_cycle_commit(tree, head, tip):
        return head
    cause = tr("{branch} exists already, and is not this cycle's.", branch=branch)
    raise RefusalError("BLOCKED_COLLISION", cause, tr("Give --to a new branch name."))


def _is_merged_cycle_commit(tree: Tree, head: str, tip: str) -> bool:
    """Whether `head` holds nothing but earlier cycles' commits, whose files have since been merged into `tip`."""
    base = head
    while base == head or not tree.is_ancestor(base, tip):
        parents, message = tree.parents_and_message(base)
        if not message.startswith(f"{SUBJECT}\n") or not parents:
            return False
        base = parents[0]
    changed = tree.listing(base).items() ^ tree.listing(head).items()
    paths = {path for path, entry in changed if entry.mode != trees.FOLDER}
    blobs = trees.blob_ids(tree, head, paths)
    return len(blobs) == len(paths) > 0 and landing.first_holding(tree, base, tip, blobs) is not None


def _push(tree: Tree, cycle: Cycle, commit: str, branch: str, lease: str | None) -> bool:
    try:
        return tree.push(cycle.remote, commit, branch, lease)
    except trees.RejectedError as error:
        advice = tr("Put that right, then run this again.")
        if branch == cycle.branch:
            advice = tr(
                "If {branch} is protected, run handoff cycle apply --to NEW_BRANCH and merge that.", branch=branch
            )
        cause = tr("The push to {branch} was refused: {error}", branch=branch, error=error)
        raise RefusalError("ERROR", cause, advice) from None


def _message(cycle: Cycle) -> str:
    files = "".join(f"{'Add' if change.before is None else 'Update'} {change.path}\n" for change in cycle.changes)
    who = f"Participants: {', '.join(cycle.participants)}\n" if cycle.participants else ""
    return f"{SUBJECT}\n\n{files}\nPinned-commit: {cycle.pin}\n{who}"
