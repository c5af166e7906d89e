"""Keeping a copy of all uncommitted work. The hook loads this before a risky command, so it imports little."""

import json
import time
from collections.abc import Collection, Mapping, Sequence

from bot.folder.ownership.status import UNTRACKED, Status, read_status
from bot.folder.recovery import files, tracked
from bot.folder.recovery.files import SUBMODULE, LeftAloneError
from bot.folder.recovery.ignored import worth_keeping
from bot.folder.recovery.store import NOT_COPIED, Entry, Record, Snapshot, Store, Version
from bot.local.git import Git
from bot.local.state import digest

__all__ = ["Snapshot", "listing", "take", "take_backup"]

_INTENT_TO_ADD = ".A"


def take(
    git: Git,
    label: str,
    *,
    status: Status | None = None,
    ignored: Sequence[str] = (),
    owners: Mapping[str, Sequence[str]] | None = None,
) -> Snapshot:
    """Copy staged, unstaged and untracked work, and the hand-made files among `ignored`. Writes nothing to git.

    The id comes from the content: taking the same snapshot again only renews its time and label.
    """
    status = status or read_status(git)
    kept, left_out = worth_keeping(git.root, ignored)
    changes = dict.fromkeys(kept, UNTRACKED) | status.changes
    return _record(git, label, status.head, changes, left_out, owners or {}).snapshot


def take_backup(git: Git, label: str, paths: Collection[str]) -> Record:
    """A snapshot that also holds these files, even if git ignores them or sees no change in them."""
    status = read_status(git)
    return _record(git, label, status.head, dict.fromkeys(paths, "..") | status.changes, (), {})


def listing(git: Git) -> list[Snapshot]:
    """Returns the snapshots of every worktree of the repository, newest first."""
    return [record.snapshot for record in Store(git).load()]


def _record(
    git: Git,
    label: str,
    head: str | None,
    changes: Mapping[str, str],
    left_out: Sequence[str],
    owners: Mapping[str, Sequence[str]],
) -> Record:
    store = Store(git)
    with store.writing():
        entries = _copy(git, store, head, changes)
        incomplete = (path for path, entry in entries.items() if NOT_COPIED in (entry.staged, entry.work))
        skipped = tuple(sorted({*left_out, *incomplete}))
        paths = tuple(path for path, entry in entries.items() if entry.work != NOT_COPIED)
        owners = {path: list(sessions) for path, sessions in sorted(owners.items())}
        name = digest(json.dumps([str(git.root), entries, skipped, owners]))[:12]
        record = Record(Snapshot(name, time.time(), label, str(git.root), paths, skipped, owners), entries)
        store.save(record)
    return record


def _copy(git: Git, store: Store, head: str | None, changes: Mapping[str, str]) -> dict[str, Entry]:
    known = [path for path, code in changes.items() if code != UNTRACKED]
    bases, index = tracked.in_commit(git, head, known), tracked.in_index(git, known)
    # The working copies go first: a staged version is often the same, and then git need not be asked for it.
    work = {path: _copy_file(git, store, path) for path in sorted(changes)}
    # HEAD's versions are copied too, since a merge needs them after their commit has been pruned.
    versions = [*bases.values(), *(version for stages in index.values() for version in stages.values())]
    needed = {one.blob: one.algorithm for one in versions if one.mode != SUBMODULE and not store.size(one.blob)}
    for blob, data in tracked.blobs(git, needed):
        store.put(data, needed[blob])

    entries = {}
    for path, copy in work.items():
        base, stages = bases.get(path), index.get(path, {})
        staged = stages.get(0)
        if any(version.mode == SUBMODULE for version in (*stages.values(), base) if version):
            entries[path] = Entry(None, None, copy or NOT_COPIED)
        elif changes[path] == _INTENT_TO_ADD:
            entries[path] = Entry(base, base, copy, intent_to_add=True)
        elif stages and not staged:
            entries[path] = Entry(base, base, copy, sides=tuple(stages.values()))
        elif staged and staged != base and store.size(staged.blob) is None:
            entries[path] = Entry(base, NOT_COPIED, copy)
        elif base or staged or copy:
            entries[path] = Entry(base, staged, copy)
    return entries


def _copy_file(git: Git, store: Store, path: str) -> Version | None:
    if path.endswith("/"):  # a repository of its own
        return NOT_COPIED
    try:
        content = files.read(git.root, path)
    except LeftAloneError:
        return NOT_COPIED
    return Version(content.mode, store.put(content.data)) if content else None
