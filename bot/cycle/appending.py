"""Adding an entry to the end of a history, whatever the history has gained in the meantime."""

from dataclasses import replace

from bot.cycle import encoding, inputs, trees
from bot.cycle.model import Change, Cycle
from bot.cycle.trees import Listing, Tree


def appended(path: str, history: bytes | None, entry: str) -> Change:
    """The change that puts the entry on lines of its own, in the history's encoding and line endings."""
    return Change(path, history, encoding.extended(path, history or b"", entry.removesuffix("\n") + "\n"), entry)


def onto(tree: Tree, cycle: Cycle, tip: str) -> Cycle:
    """The cycle with each of its entries appended to the file's version at `tip`."""
    if not cycle.staged or not any(change.entry for change in cycle.changes):
        return cycle
    listing = tree.listing(tip)
    changes = tuple(moved(tree, cycle, change, listing) or change for change in cycle.changes)
    return replace(cycle, staged=replace(cycle.staged, changes=changes))


def moved(tree: Tree, cycle: Cycle, change: Change, listing: Listing) -> Change | None:
    """The same entry, appended to the file in `listing`. None if the change is no entry, or its file has gone."""
    path, entry = change.path, change.entry
    if not entry or trees.obstacle(listing, path):
        return None
    if (history := trees.content(tree, listing, path)) is None:
        return change if change.before is None else None
    # A proposal that was merged together with other entries matches no staged file, but must not be written twice.
    for attempt in cycle.attempts:
        if attempt.branch != cycle.branch and path in attempt.blobs:
            versions = (trees.content(tree, tree.listing(at, path), path) for at in (attempt.parent, attempt.commit))
            before, proposed = (_count(entry, version) for version in versions)
            if before < proposed <= _count(entry, history):
                return Change(path, history, history, entry)
    return appended(path, history, entry)


def _count(entry: str, history: bytes | None) -> int:
    """How often the history holds the entry as whole lines."""
    try:
        lines = inputs.as_text(history or b"").splitlines()
    except ValueError:
        return 0
    wanted = entry.splitlines()
    return sum(lines[at : at + len(wanted)] == wanted for at in range(len(lines)))
