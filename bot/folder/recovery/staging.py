"""Putting what a snapshot had staged back into the index."""

import os
from collections.abc import Mapping

from bot.folder.recovery import tracked
from bot.folder.recovery.files import SYMLINK, LeftAloneError
from bot.folder.recovery.model import Entry, Version
from bot.folder.recovery.store import Store
from bot.language import tr
from bot.local.git import Git, GitError
from bot.local.merge import merge


def restage(git: Git, store: Store, entries: Mapping[str, Entry]) -> dict[str, str]:
    """Stages again what the snapshot had staged, and returns the reason for each path where that failed."""
    staged = {path: entry for path, entry in entries.items() if entry.staged != entry.base}
    intended = [path for path, entry in entries.items() if entry.intent_to_add]
    index = tracked.in_index(git, [*staged, *intended])
    failures: dict[str, str] = {}
    updates: dict[str, Version | None] = {}
    for path, entry in staged.items():
        stages = index.get(path, {})
        try:
            if stages.keys() - {0}:
                raise LeftAloneError(tr("the index has a conflict there"))
            if (wanted := _to_stage(git, store, entry, stages.get(0))) != stages.get(0):
                updates[path] = wanted
        except (LeftAloneError, GitError) as error:
            failures[path] = _reason(error)
    try:
        _update(git, updates, index)
    except GitError as error:
        failures |= dict.fromkeys(updates, _reason(error))
    for path in intended:
        try:
            if path not in index:
                git.run("add", "--intent-to-add", "--force", "--", path, env=tracked.LITERAL)
        except GitError as error:
            failures[path] = _reason(error)
    return failures


def _to_stage(git: Git, store: Store, entry: Entry, now: Version | None) -> Version | None:
    base, staged = entry.base, entry.staged
    if now == staged:
        return now
    if now is None or now == base:
        return staged and Version(staged.mode, git.write_blob(store.get(staged).data))
    if staged and entry.work and now.blob == entry.work.blob != staged.blob:
        return now  # the later, unstaged version has been staged or committed since
    if base and staged and SYMLINK not in (base.mode, staged.mode, now.mode):
        merged = merge(git, store.get(base).data, git.run("cat-file", "blob", now.blob), store.get(staged).data)
        if merged is not None:
            return Version(now.mode if staged.mode == base.mode else staged.mode, git.write_blob(merged))
    raise LeftAloneError(tr("the index has newer changes that conflict"))


def _update(git: Git, updates: Mapping[str, Version | None], index: Mapping[str, Mapping[int, Version]]) -> None:
    rows = []
    for path, version in updates.items():
        mode, blob = version or (0, index[path][0].blob)  # mode 0 removes the path
        rows.append(f"{mode:o} {blob}\t{path}\0")
    if rows:
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(rows)))


def _reason(error: LeftAloneError | GitError) -> str:
    return error.said.partition("\n")[0] if isinstance(error, GitError) else str(error)
