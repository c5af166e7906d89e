"""A three-way merge of one file's bytes, by git's own algorithm."""

import tempfile
from pathlib import Path

from bot.local.git import Git, GitError


def merge(git: Git, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Returns the merged bytes, or None on a conflict. Two different edits of a binary file always conflict."""
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, name) for name in ("ours", "base", "theirs")]
        for file, data in zip(files, (ours, base, theirs), strict=True):
            file.write_bytes(data)
        try:
            return git.run("merge-file", "--stdout", *map(str, files))
        except GitError:
            return None
