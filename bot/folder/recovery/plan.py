"""Carrying out a restore's steps. A file is overwritten only after a backup snapshot holds a copy of it."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.folder.recovery import files, snapshots
from bot.folder.recovery.files import Content, LeftAloneError
from bot.folder.recovery.model import Snapshot, Version, blob_name
from bot.language import N_, tr
from bot.local.git import Git

ALREADY_THERE = N_("already there")


class FileResult(NamedTuple):
    path: str
    restored: bool
    detail: str


class Step(NamedTuple):
    path: str
    before: Content | None
    after: Content | None
    detail: str
    moved_to: str | None = None  # for a rename: the file is deleted only after this path has been written


def remarks(*parts: str) -> str:
    return "; ".join(dict.fromkeys(filter(None, parts)))


def left_alone(path: str, reason: object) -> FileResult:
    return FileResult(path, False, tr("left alone: {reason}", reason=reason))


def carry_out(git: Git, label: str, steps: Sequence[Step]) -> tuple[Snapshot, dict[str, FileResult]]:
    backup = snapshots.take_backup(git, label, [step.path for step in steps if step.before not in (None, step.after)])
    results: dict[str, FileResult] = {}
    # Deletions go first, since a folder may take a file's place, or a file a folder's.
    for step in sorted(steps, key=lambda step: (step.moved_to is not None, step.after is not None)):
        try:
            if step.moved_to in results and not results[step.moved_to].restored:
                raise LeftAloneError(tr("it could not be moved to {target}", target=step.moved_to))
            if step.before != step.after:
                entry = backup.entries.get(step.path)
                _write(git, step, entry.work if entry else None)
            results[step.path] = FileResult(step.path, True, step.detail)
        except LeftAloneError as reason:
            results[step.path] = left_alone(step.path, reason)
    return backup.snapshot, results


def _write(git: Git, step: Step, copy: Version | None) -> None:
    copied = step.before is None or copy == Version(step.before.mode, blob_name(step.before.data))
    if not copied or files.read(git.root, step.path) != step.before:
        raise LeftAloneError(tr("it changed during the restore, so run this again"))
    files.write(git.root, step.path, step.after)
