"""What HEAD and the index hold for some paths, in a few git calls however many there are."""

import os
from collections.abc import Collection, Iterator

from bot.folder.recovery.files import SIZE_LIMIT
from bot.folder.recovery.model import Version
from bot.local.git import Git

LITERAL = {"GIT_LITERAL_PATHSPECS": "1", "GIT_GLOB_PATHSPECS": "0", "GIT_ICASE_PATHSPECS": "0"}
# Git matches each named path against each entry, so with more paths than this it is quicker to list everything.
_MOST_NAMED = 200


def in_commit(git: Git, commit: str | None, paths: Collection[str]) -> dict[str, Version]:
    rows = _rows(git, ("ls-tree", "-r", "-z", commit), paths) if commit else ()
    return {path: Version(int(mode, 8), blob) for path, (mode, _, blob) in rows}


def in_index(git: Git, paths: Collection[str]) -> dict[str, dict[int, Version]]:
    """Returns the index's versions by path and stage number. The stage is 0 unless the path is in conflict."""
    found: dict[str, dict[int, Version]] = {}
    for path, (mode, blob, stage) in _rows(git, ("ls-files", "--stage", "-z"), paths):
        found.setdefault(path, {})[int(stage)] = Version(int(mode, 8), blob)
    return found


def blobs(git: Git, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Each name with its bytes, leaving out those that are missing or too large."""
    if not names:
        return
    batch: dict[str, int] = {}
    total = 0
    for row in git.text("cat-file", "--batch-check", stdin=_lines(names)).splitlines():
        name, kind, *size = row.split()
        if kind == "blob" and int(size[0]) <= SIZE_LIMIT:
            batch[name] = int(size[0])
            total += batch[name]
        if total > SIZE_LIMIT:  # bounds the memory that one answer takes
            yield from _read(git, batch)
            batch, total = {}, 0
    if batch:
        yield from _read(git, batch)


def _read(git: Git, sizes: dict[str, int]) -> Iterator[tuple[str, bytes]]:
    answer = git.run("cat-file", "--batch", stdin=_lines(sizes))
    position = 0
    for name, size in sizes.items():
        start = answer.index(b"\n", position) + 1
        yield name, answer[start : start + size]
        position = start + size + 1


def _lines(names: Collection[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def _rows(git: Git, command: tuple[str, ...], paths: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    if not paths:
        return
    wanted = set(paths)
    named = wanted if len(wanted) <= _MOST_NAMED else ()
    for row in os.fsdecode(git.run(*command, "--", *named, env=LITERAL)).split("\0"):
        fields, _, path = row.partition("\t")
        if path in wanted:
            yield path, fields.split()
