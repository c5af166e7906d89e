"""Merging what a snapshot holds for one path into the file as it is now."""

from contextlib import suppress

from bot.folder.recovery import files, syntax
from bot.folder.recovery.files import Content, LeftAloneError, is_executable, with_executable
from bot.folder.recovery.model import Entry, Version
from bot.folder.recovery.plan import ALREADY_THERE, Step, remarks
from bot.folder.recovery.store import Store
from bot.language import N_, tr
from bot.local.git import Git, GitError
from bot.local.merge import merge

CONFLICT = N_("it has newer changes that conflict")


def plan_file(git: Git, store: Store, path: str, entry: Entry, *, replace: bool = False) -> Step:
    saved = store.get(entry.work) if entry.work else None
    now = files.read(git.root, path)
    if now == saved:
        return Step(path, now, now, tr(ALREADY_THERE))
    after = _combine(git, store, path, entry, saved, now) if now and not replace else saved
    if after == now:
        return Step(path, now, now, tr(ALREADY_THERE))
    if after is None:
        return Step(path, now, None, tr("deleted, as in the snapshot"))
    exact = saved is not None and after.data == saved.data
    remark = syntax.vet(path, now, after, exact=exact)
    return Step(path, now, after, remarks(tr("as it was saved") if exact else tr("merged with newer changes"), remark))


def _combine(git: Git, store: Store, path: str, entry: Entry, saved: Content | None, now: Content) -> Content | None:
    if saved and (saved.data, saved.is_link) == (now.data, now.is_link):
        return Content(_mode(entry.base, saved, now, saved.mode), now.data)
    # The saved version simply replaces a file that holds no newer work: one that is empty, or is HEAD's version (as
    # after a reset) or the staged one (as after a checkout).
    wiped = any(_is_version(git, store, path, old, now) for old in {entry.base, entry.staged} if old)
    if wiped or (saved and not now.data):
        return saved and Content(_mode(entry.base, saved, now, saved.mode), saved.data)
    if saved is None:
        raise LeftAloneError(tr("the snapshot deletes it, but it has newer changes"))
    if saved.is_link or now.is_link:
        raise LeftAloneError(tr(CONFLICT))
    base, staged = (_checked_out(git, store, path, old) for old in (entry.base, entry.staged))
    # Where the staged changes are still in the file, only the unstaged ones are missing.
    if staged is not None and staged != base and (base is None or _merge(git, base, now.data, staged) == now.data):
        base = staged
    if base is None or (merged := _merge(git, base, now.data, saved.data)) is None:
        raise LeftAloneError(tr(CONFLICT))
    return Content(_mode(entry.base, saved, now, now.mode), merged)


def _mode(base: Version | None, saved: Content, now: Content, permissions: int) -> int:
    """Returns the restored file's mode. The executable bit comes from whichever side changed it."""
    if saved.is_link or now.is_link:
        return saved.mode
    unchanged = base is not None and is_executable(base.mode) == is_executable(saved.mode)
    return with_executable(permissions, is_executable((now if unchanged else saved).mode))


def _is_version(git: Git, store: Store, path: str, version: Version, now: Content) -> bool:
    if now.is_link != (version.mode == files.SYMLINK):
        return False
    return version.holds(now.data) or _checked_out(git, store, path, version) == now.data


def _checked_out(git: Git, store: Store, path: str, version: Version | None) -> bytes | None:
    """A version from git as it would be on disk, after line-ending conversion and filters."""
    if version is None or version.mode == files.SYMLINK:
        return None
    try:
        data = store.get(version).data
    except LeftAloneError:
        return None
    with suppress(GitError):
        blob = git.write_blob(data)
        return git.run("cat-file", "--filters", f"--path={path}", blob)
    return data


def _merge(git: Git, base: bytes, now: bytes, saved: bytes) -> bytes | None:
    """Merges three versions, and on a conflict retries with uniform line endings, in case an editor converted them."""
    if (merged := merge(git, base, now, saved)) is not None:
        return merged
    endings = [_line_ending(data) for data in (base, now, saved)]
    if None in endings or len(set(endings)) == 1:
        return None
    merged = merge(git, *(data.replace(b"\r\n", b"\n") for data in (base, now, saved)))
    ending = endings[2] if endings[1] == endings[0] else endings[1]
    return merged.replace(b"\n", ending) if merged and ending else merged


def _line_ending(data: bytes) -> bytes | None:
    """Returns the file's line ending, or None if the file is binary or mixes LF and CRLF."""
    if b"\0" in data:
        return None
    return {data.count(b"\n"): b"\r\n", 0: b"\n"}.get(data.count(b"\r\n"))
