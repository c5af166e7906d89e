"""Deciding what a diff does to each file as it is now."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from bot.folder.recovery import files, syntax
from bot.folder.recovery.diffs.hunks import ADDED, CONTEXT, REMOVED, Hunk, Line, apply_hunks
from bot.folder.recovery.diffs.reader import Patch, without_prefixes
from bot.folder.recovery.files import REGULAR, SUBMODULE, SYMLINK, Content, LeftAloneError
from bot.folder.recovery.model import blob_name
from bot.folder.recovery.plan import ALREADY_THERE, FileResult, Step, left_alone, remarks
from bot.language import N_, tr

_BACKUP_ENDINGS = (".orig", ".bak", ".old", "~")
_MISCOUNTED = N_("the diff's line counts are wrong, so check that it was saved whole")


def plan_patches(root: Path, patches: Sequence[Patch]) -> tuple[list[Step], dict[str, FileResult]]:
    """Returns the steps to carry out, and the results for the files that are left alone.

    A file may have several patches, as in a series of commits. If one of them fails, none is applied to that file.
    """
    steps: dict[str, Step] = {}
    refused: dict[str, FileResult] = {}
    located = [(patch, *_paths(root, patch)) for patch in patches]
    last = {target: patch for patch, _, target in located}
    for patch, source, target in located:
        try:
            if source != target and source in refused:
                raise LeftAloneError(tr("it comes from {source}, which was left alone", source=source))
            now = {path: steps[path].after if path in steps else files.read(root, path) for path in (source, target)}
            current = now[target]
            if patch is not last[target] and source == target and current and _is_result(last[target], current.data):
                continue  # the whole series is there already
            for step in _plan(patch, source, target, now):
                earlier = steps.get(step.path)
                steps[step.path] = step._replace(before=earlier.before) if earlier else step
            if patch.move == "rename":  # files renamed to `source` earlier now end up at `target`
                steps |= {path: one._replace(moved_to=target) for path, one in steps.items() if one.moved_to == source}
        except LeftAloneError as reason:
            refused.setdefault(target, left_alone(target, reason))
    kept = [step for step in steps.values() if step.path not in refused and step.moved_to not in refused]
    return [step._replace(detail=tr(ALREADY_THERE)) if step.before == step.after else step for step in kept], refused


def _paths(root: Path, patch: Patch) -> tuple[str, str]:
    old, new = patch.old.name, patch.new.name
    if patch.from_git:
        return old, new
    # A plain diff names one file twice: `a/x` and `b/x`, `x.orig` and `x`, or `before/x` and `after/x`.
    shared = without_prefixes(old, new)
    if not (old and new):
        names = [re.sub("^[ab]/", "", old or new)]
    elif shared and {old[:2], new[:2]} == {"a/", "b/"}:
        names = [shared[0]]
    else:
        names = sorted((new, old), key=lambda name: name.endswith(_BACKUP_ENDINGS))
        names += shared[:1] if shared else ()
    names = [os.path.normpath(name).removeprefix(f"{root}/") for name in names]
    present = (name for name in names if files.is_inside(name) and os.path.lexists(root / name))
    path = next(present, names[-1] if shared else names[0])
    return path, path


def _plan(patch: Patch, source: str, target: str, now: dict[str, Content | None]) -> list[Step]:
    if patch.problem:
        raise LeftAloneError(patch.problem)
    if SUBMODULE in (patch.old.mode, patch.new.mode):
        raise LeftAloneError(tr("it is a submodule"))
    if not patch.new.exists:
        if (doomed := now[target]) and not _same_text(doomed.data, _whole(patch, REMOVED)):
            raise LeftAloneError(tr("the diff deletes it, but it has other content now"))
        return [Step(target, doomed, None, tr("deleted, as in the diff"))]
    if patch.old.exists and not (patch.hunks or patch.move or patch.old.mode != patch.new.mode):
        raise LeftAloneError(tr("the diff names it, but holds no change to it"))

    start = (now[source] or now[target]) if patch.old.exists else None
    after = _patched(patch, start) if patch.old.exists else _created(patch)
    existing = now[target]
    if existing and existing is not start:
        if existing.data and not _same_text(existing.data, after.data):
            raise LeftAloneError(tr("the diff creates it, but it exists with other content"))
        after = existing if existing.data else after
    exact = _is_result(patch, after.data)
    remark = syntax.vet(target, start, after, exact=exact) if after != existing else ""
    detail = remarks(tr("as in the diff"), remark, tr(_MISCOUNTED) if patch.miscounted else "")
    steps = [Step(target, existing, after, detail)]
    if patch.move == "rename" and now[source] and source != target:
        steps.append(Step(source, now[source], None, tr("renamed to {target}", target=target), moved_to=target))
    return steps


def _created(patch: Patch) -> Content:
    data = _whole(patch, ADDED)
    if patch.new.mode == SYMLINK:
        if not data or b"\0" in data:
            raise LeftAloneError(tr("the diff gives no target for this symlink"))
        return Content(SYMLINK, data)
    if not data and patch.new.blob and not _is_result(patch, data):
        raise LeftAloneError(tr("the diff ends before its content"))
    # Saving the diff turned the file's CRLF into LF.
    if _is_result(patch, with_returns := data.replace(b"\n", b"\r\n")):
        data = with_returns
    umask = os.umask(0o077)
    os.umask(umask)
    return Content((0o100777 if files.is_executable(patch.new.mode or REGULAR) else 0o100666) & ~umask, data)


def _patched(patch: Patch, now: Content | None) -> Content:
    if now is None:
        raise LeftAloneError(tr("it does not exist, and the diff holds only part of it"))
    if now.is_link != (patch.new.mode == SYMLINK) and patch.hunks:
        raise LeftAloneError(tr("it is a symlink") if now.is_link else tr("it is no longer a symlink"))
    mode = now.mode
    if patch.new.mode and patch.new.mode != patch.old.mode and not now.is_link:
        mode = files.with_executable(mode, files.is_executable(patch.new.mode))
    if _is_result(patch, now.data):
        return Content(mode, now.data)
    return Content(mode, apply_hunks(now.data, _in_encoding_of(now.data, patch.hunks)))


def _is_result(patch: Patch, data: bytes) -> bool:
    """Whether these are exactly the lost bytes, by the hash in git's `index` line."""
    return bool(patch.new.blob) and any(blob_name(data, name).startswith(patch.new.blob) for name in ("sha1", "sha256"))


def _whole(patch: Patch, mark: bytes) -> bytes:
    return b"".join(line for hunk in patch.hunks for line in hunk.text(mark, CONTEXT))


def _same_text(one: bytes, other: bytes) -> bool:
    return one.replace(b"\r\n", b"\n") == other.replace(b"\r\n", b"\n")


def _in_encoding_of(data: bytes, hunks: list[Hunk]) -> list[Hunk]:
    """Converts the hunks to the file's encoding, because an editor may have saved the diff in another."""
    ours, theirs = _encoding(data), _encoding(b"".join(line.text for hunk in hunks for line in hunk.lines))
    if not ours or not theirs or ours == theirs:
        return hunks
    try:
        return [Hunk(tuple(Line(mark, text.decode(theirs).encode(ours)) for mark, text in h.lines)) for h in hunks]
    except UnicodeError:
        raise LeftAloneError(tr("it is in {encoding}, which cannot hold the diff's text", encoding=ours)) from None


def _encoding(data: bytes) -> str | None:
    """Returns `utf-8` or `cp932`. Returns None for ASCII, which is valid in both, and for any other encoding."""
    for encoding in () if data.isascii() else ("utf-8", "cp932"):
        try:
            data.decode(encoding)
        except UnicodeDecodeError:
            continue
        return encoding
    return None
