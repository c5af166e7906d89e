"""The tools that get lost work back."""

from collections.abc import Sequence
from typing import Literal

from bot.folder.commands import recovering
from bot.mcp.clone import Clone
from bot.render.outcome import Outcome


def folder_snapshot(place: Clone, list: bool = False, show: str | None = None) -> Outcome:
    """Keep a copy of all uncommitted work, without touching it. With `list`, list the last 20 snapshots instead.
    With `show`, give the diff of the snapshot with that id."""
    return recovering.snapshot(place.checkout.folder, listing=list, show=show)


def folder_restore(
    place: Clone,
    id: str | None = None,
    paths: Sequence[str] = (),
    diff: str | None = None,
    side: Literal["plus", "minus"] = "plus",
    exact: bool = False,
) -> Outcome:
    """Merge lost work back into the files, from the snapshot `id` (all of it, or only `paths`). Or give the text of a
    saved `diff`, and the `side` of it that was lost. With `exact`, the saved files replace what is there now."""
    given = None if diff is None else diff.encode()
    return recovering.restore(place.checkout.folder, place.session, id, paths, diff=given, side=side, exact=exact)


TOOLS = (folder_snapshot, folder_restore)
