"""Keeping earlier results when a file is replaced as a whole.

`apply` leaves the checkout behind the branch, so a new text may have been written from an older version than the pin's.
"""

import hashlib
import shlex
from collections import Counter
from itertools import takewhile

from bot.core.refusal import RefusalError
from bot.cycle import inputs, trees
from bot.cycle.model import SUBJECT, Change, Cycle
from bot.cycle.trees import Tree
from bot.language import tr

_MOST_LINES_QUOTED = 3


def keeping_results(tree: Tree, cycle: Cycle, change: Change, file: str | bytes) -> Change:
    """Returns the update with what the pin has gained merged in, or refuses an update that would undo it."""
    path, pinned, text = change.path, change.before or b"", change.after
    if (base := tree.checked_out(cycle.pin, path, file)) is not None:
        if _lines(base) != _lines(pinned) and not _undone(base, pinned, text):
            return change  # it holds the pin's edits already, as when the last cycle staged this very file
        if (merged := tree.merge(base, text, pinned)) is not None:
            return Change(path, pinned, merged)
        cause = tr(
            "The checkout's {path} is based on an older version than the pin's, and the two edits conflict.", path=path
        )
        raise _refusal(cycle, path, cause, _undone(base, pinned, text))
    # Nothing says which version this text was written from, so it is never merged.
    printed = any(document.path == path for document in cycle.documents)
    found = _before_last_cycles(tree, cycle.pin, path)
    unseen_result = found is not None and not printed
    stale = tree.checked_out(cycle.pin, path)
    for base in (base for base in (stale, found) if base is not None):
        if (undone := _undone(base, pinned, text)) and (
            unseen_result or _written_from(base, pinned, text) or (base is stale and _ignores(tree, base, pinned, text))
        ):
            raise _refusal(cycle, path, tr("The new {path} would undo an earlier result.", path=path), undone)
    return change


def refuse_if_unread(cycle: Cycle, path: str) -> None:
    """A chat sees a file only through the cycle, so it cannot have worked from one that the cycle never printed."""
    if path not in (*cycle.records_read, *(document.path for document in cycle.documents)):
        cause = tr("{path} has not been read in this cycle, and an update replaces all of it.", path=path)
        advice = tr(
            "Read it (handoff cycle read --record {path}), and stage again from that text. To add to it, use --append.",
            path=shlex.quote(path),
        )
        raise RefusalError("BLOCKED_STALE_STATE", cause, advice)


def _before_last_cycles(tree: Tree, pin: str, path: str) -> bytes | None:
    """The file as the last cycle to write it found it, or None if no cycle has written it.

    If several cycles in a row only added lines to it, the first of them counts.
    """
    edits = tree.edits(pin, path, SUBJECT)
    in_a_row = list(takewhile(lambda edit: edit[1], edits)) or edits[:1]
    parent = in_a_row[-1][0] if in_a_row else None
    return (trees.content(tree, tree.listing(parent, path), path) or b"") if parent else None


def _lines(data: bytes) -> Counter[str]:
    """The lines that are not blank. A file that is not text counts as one line."""
    try:
        return Counter(line for line in inputs.as_text(data).splitlines() if line.strip())
    except ValueError:
        return Counter([f"sha256:{hashlib.sha256(data).hexdigest()}"])


def _undone(base: bytes, pinned: bytes, text: bytes) -> list[str]:
    """The lines added since `base` that the text drops, and those removed since that it brings back, as in a diff."""
    if base == pinned:
        return []
    old, now, new = _lines(base), _lines(pinned), _lines(text)
    return [f"-{line}" for line in (now - old) & (now - new)] + [f"+{line}" for line in (old - now) & (new - now)]


def _written_from(base: bytes, pinned: bytes, text: bytes) -> bool:
    """Whether the text has all of `base`, or has a line removed since and none that was added."""
    old, now, new = _lines(base), _lines(pinned), _lines(text)
    return bool(old) and (old <= new or (bool((old - now) & (new - now)) and not (now - old) & (new - old)))


def _ignores(tree: Tree, base: bytes, pinned: bytes, text: bytes) -> bool:
    """Whether the text is as `base` in every place that has been edited since, though it may differ elsewhere."""
    old, now, new = _lines(base), _lines(pinned), _lines(text)
    return bool(old) and not (now - old) & (new - old) and tree.merge(base, text, pinned) is not None


def _refusal(cycle: Cycle, path: str, cause: str, undone: list[str]) -> RefusalError:
    if undone:
        quoted = ", ".join(f"`{line[:80]}`" for line in undone[:_MOST_LINES_QUOTED])
        cause += " " + tr("Its diff would include {lines}.", lines=quoted)
    advice = tr(
        "To add to the file, stage only the new lines, with --append. Otherwise work from the pin's version "
        "(handoff cycle read --record {path}), then repeat the whole stage command with --resolved {resolved}",
        path=shlex.quote(path),
        resolved=shlex.quote(f"{path}={cycle.pin[:12]}"),
    )
    return RefusalError("BLOCKED_STALE_STATE", cause, advice, conflicts=[path], pin=cycle.pin)
