"""`status` and `discard`. Both report which of the cycle's work has reached the remote."""

from dataclasses import asdict
from typing import NamedTuple

from bot.core.refusal import RefusalError, UnreadableError
from bot.cycle import landing
from bot.cycle.model import Cycle, Phase
from bot.cycle.report import listed, pinned, report
from bot.cycle.store import Store, require
from bot.cycle.trees import Tree
from bot.language import N_, tr
from bot.render.outcome import Outcome, as_refusal

_MOST_COPIES_NAMED = 5


class Pushed(NamedTuple):
    """What became of the cycle's earlier pushes, according to the remote."""

    branch: str | None = None  # the branch that holds the staged files
    note: str = ""
    proposed: str = ""  # the commit, if it waits there for review


def status(tree: Tree, store: Store) -> Outcome:
    if not (cycle := store.load()):
        title = tr("Copies of the last cycles, for handoff cycle read --record")
        blocks = [tr("Phase: idle. No cycle is open."), listed(title, store.copies()[:_MOST_COPIES_NAMED])]
        return report(None, blocks, in_repository=[], only_here=[])
    pushed = _pushed(tree, cycle)
    staged = [change.path for change in cycle.changes]
    there = list(dict.fromkeys(document.path for document in cycle.documents))
    here = [tr("output of {name}", name=name) for name in cycle.submissions]
    here += [tr("correction: {text}", text=text) for text in cycle.corrections]
    here += [tr("replaced output of {name}", name=output.name) for output in cycle.replaced]
    here += [tr("turn {number}: {name}", number=number, name=turn.name) for number, turn in enumerate(cycle.turns, 1)]
    if not pushed.branch:
        here += [tr("staged: {path}", path=path) for path in staged]
    head = tr(
        "Phase: {phase}\nPin: {pin}\nMode: {mode}\nOutstanding: {names}",
        phase=cycle.phase,
        pin=pinned(cycle),
        mode=cycle.mode,
        names=", ".join(cycle.outstanding) or tr("nobody"),
    )
    if cycle.turns:
        head += "\n" + tr("Spoke last: {name}, in turn {number}", name=cycle.last_speaker, number=len(cycle.turns))
    written = staged if pushed.branch else []
    blocks = [
        head,
        pushed.note,
        listed(tr("In the repository, read at the pin"), there),
        listed(tr("In the repository, written to {branch}", branch=pushed.branch), written),
        listed(tr("Only here, not in the repository"), here),
    ]
    advice = None
    if pushed.branch and pushed.proposed and not (cycle.staged and cycle.staged.outdated):
        advice = landing.how_to_merge(tree, cycle, pushed.branch, pushed.proposed)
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
        replaced_outputs=[asdict(output) for output in cycle.replaced],
        turns=[asdict(turn) for turn in cycle.turns],
        last_speaker=cycle.last_speaker,
        corrections=cycle.corrections,
    )


def discard(tree: Tree, store: Store) -> Outcome:
    with store.locked():
        cycle = require(store, "discard", Phase.PREPARED, Phase.RUNNING, Phase.STAGED)
        pushed = _pushed(tree, cycle)
        copy = store.end(cycle, "discarded")
    warning = pushed.note and pushed.note + " " + tr("Discarding takes nothing back from the remote.")
    blocks = [tr("Discarded the cycle.") + " " + store.about(copy), warning]
    return report(None, blocks, copy=copy, pushed_to=pushed.branch, note=pushed.note or None)


def _pushed(tree: Tree, cycle: Cycle) -> Pushed:
    if not cycle.attempts:
        return Pushed()
    try:
        if commit := landing.landed(tree, cycle, landing.live_tip(tree, cycle)):
            note = N_("The staged files have already reached {branch}, as {commit}.")
            return Pushed(cycle.branch, tr(note, branch=cycle.branch, commit=commit[:7]))
        attempt = landing.proposal(tree, cycle)
    except (RefusalError, UnreadableError) as error:
        note = N_("It is unknown whether commit {commit} arrived. {cause}")
        return Pushed(None, tr(note, commit=cycle.attempts[-1].commit[:7], cause=as_refusal(error).cause))
    if not attempt:
        return Pushed()
    branch, commit = attempt.branch, attempt.commit[:7]
    if attempt.blobs != cycle.blobs:
        return Pushed(None, tr("{branch} holds what was staged before, as {commit}.", branch=branch, commit=commit))
    note = tr("The staged files are on {branch}, as {commit}.", branch=branch, commit=commit)
    return Pushed(branch, note, attempt.commit)
