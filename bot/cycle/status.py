"""`status` and `discard`. Both report which of the cycle's work has reached the remote."""

from dataclasses import dataclass

from bot.core.refusal import RefusalError
from bot.cycle import landing
from bot.cycle.model import Cycle, Phase
from bot.cycle.report import Report, listed, pinned, report
from bot.cycle.store import Store
from bot.local.git import Git


@dataclass(frozen=True)
class Pushed:
    """What became of the cycle's earlier pushes, according to the remote."""

    branch: str | None = None  # the branch that holds the staged files
    note: str = ""


def status() -> Report:
    store = Store(Git.require())
    if not (cycle := store.load()):
        return report(None, ["Phase: idle. No cycle is open."], in_repository=[], only_here=[])
    pushed = _pushed(store, cycle)
    staged = [change.path for change in cycle.changes]
    there = list(dict.fromkeys(document.path for document in cycle.documents))
    here = [f"output of {name}" for name in cycle.submissions] + [f"correction: {text}" for text in cycle.corrections]
    if not pushed.branch:
        here += [f"staged: {path}" for path in staged]
    head = (
        f"Phase: {cycle.phase}\nPin: {pinned(cycle)}\nMode: {cycle.mode}\n"
        f"Outstanding: {', '.join(cycle.outstanding) or 'nobody'}"
    )
    written = staged if pushed.branch else []
    blocks = [
        head,
        pushed.note,
        listed("In the repository, read at the pin", there),
        listed(f"In the repository, written to {pushed.branch}", written),
        listed("Only here, not in the repository", here),
    ]
    waiting = pushed.branch not in (None, cycle.branch)
    advice = f"Merge {pushed.branch} into {cycle.branch}, then run handoff cycle apply." if waiting else None
    return report(
        cycle,
        blocks,
        advice,
        in_repository=list(dict.fromkeys(there + written)),
        only_here=here,
        pushed_to=pushed.branch,
        note=pushed.note or None,
        staged=staged,
        submissions=cycle.submissions,
        corrections=cycle.corrections,
    )


def discard() -> Report:
    with Store.locked() as store:
        cycle = store.require("discard", Phase.PREPARED, Phase.RUNNING, Phase.STAGED)
        pushed = _pushed(store, cycle)
        copy = store.end(cycle, "discarded")
    warning = pushed.note and f"{pushed.note} Discarding takes nothing back from the remote."
    blocks = [f"Discarded the cycle. A copy of its work is in {copy}", warning]
    return report(None, blocks, copy=str(copy), pushed_to=pushed.branch, note=pushed.note or None)


def _pushed(store: Store, cycle: Cycle) -> Pushed:
    if not cycle.attempts:
        return Pushed()
    try:
        remote = store.remote(cycle)
        blobs = landing.staged_blobs(store.git, cycle)
        if commit := landing.landed(store.git, cycle, blobs, landing.live_tip(remote, cycle)):
            return Pushed(cycle.branch, f"The staged files have already reached {cycle.branch}, as {commit[:7]}.")
        attempt = landing.proposal(remote, cycle)
    except RefusalError as refusal:
        return Pushed(note=f"It is unknown whether commit {cycle.attempts[-1].commit[:7]} arrived. {refusal.cause}")
    if not attempt:
        return Pushed()
    if attempt.blobs != blobs:
        return Pushed(note=f"{attempt.branch} holds what was staged before, as {attempt.commit[:7]}.")
    return Pushed(attempt.branch, f"The staged files are on {attempt.branch}, as {attempt.commit[:7]}.")
