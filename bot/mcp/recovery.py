"""The tools that get lost work back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from bot.agent.outcome import Outcome
from bot.folder.commands import recovering


def folder_snapshot(folder: Path, list: bool = False) -> Outcome:
    """Keep a copy of all uncommitted work, without touching it. With `list`, list the snapshots instead."""
    return recovering.snapshot(folder, listing=list)


def folder_restore(
    folder: Path,
    session: str,
    id: str | None = None,
    paths: Sequence[str] = (),
    diff: str | None = None,
    side: Literal["plus", "minus"] = "plus",
) -> Outcome:
    """Merge lost work back into the files, from the snapshot `id` (all of it, or only `paths`). Or give the text of a
    saved `diff`, and the `side` of it that was lost."""
    return recovering.restore(folder, session, id, paths, diff=None if diff is None else diff.encode(), side=side)


TOOLS = (folder_snapshot, folder_restore)
