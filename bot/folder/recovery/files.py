"""Reading and writing a working tree's files as raw bytes, never through a symlink, outside the tree or in `.git`."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from bot.language import tr

SIZE_LIMIT = 50 * 1024 * 1024
REGULAR = 0o100644
SYMLINK = 0o120000
SUBMODULE = 0o160000


class Content(NamedTuple):
    mode: int  # as in git, but a file on disk has all of its permission bits
    data: bytes  # for a symlink, its target

    @property
    def is_link(self) -> bool:
        return self.mode == SYMLINK


class LeftAloneError(Exception):
    """One file cannot be copied or restored. The message is the reason, and is shown after the file's name."""


def is_inside(path: str) -> bool:
    return "\0" not in path and not {"", ".", "..", ".git"} & set(path.lower().split("/"))


def read(root: Path, path: str) -> Content | None:
    """Reads a file or symlink. Like git, it finds none (None) at a folder or behind a symlinked folder."""
    if not is_inside(path):
        raise LeftAloneError(tr("it is outside the working tree"))
    file = root / path
    try:
        if _behind_link(root, path):
            return None
        found = file.lstat()
        if stat.S_ISDIR(found.st_mode):
            return None
        if stat.S_ISLNK(found.st_mode):
            return Content(SYMLINK, os.readlink(os.fsencode(file)))  # noqa: PTH115 - a Path would tidy the target
        if not stat.S_ISREG(found.st_mode):
            raise LeftAloneError(tr("it is not a regular file"))
        if found.st_size > SIZE_LIMIT:
            raise LeftAloneError(tr("it is over 50 MB, too large to keep a copy of"))
        return Content(found.st_mode, file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise LeftAloneError(tr("it cannot be read ({error})", error=error.strerror)) from None


def write(root: Path, path: str, content: Content | None) -> None:
    """Replaces a file atomically, or deletes it if `content` is None. The path must be one that `read` accepted."""
    file = root / path
    try:
        if _behind_link(root, path):
            raise LeftAloneError(tr("a folder on its path is a symlink"))
        if content is None:
            file.unlink()
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir() and not file.is_symlink():
            for folder, _, _ in os.walk(file, topdown=False):
                Path(folder).rmdir()  # fails on a folder that holds anything
        replace(file, content)
    except OSError as error:
        raise LeftAloneError(tr("it cannot be written ({error})", error=error.strerror)) from None


def replace(file: Path, content: Content) -> None:
    scratch = file.with_name(f".handoff-{os.urandom(6).hex()}.tmp")
    try:
        if content.is_link:
            scratch.symlink_to(os.fsdecode(content.data))
        else:
            with os.fdopen(os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as opened:
                opened.write(content.data)
                os.fchmod(opened.fileno(), stat.S_IMODE(content.mode))
        scratch.replace(file)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise


def is_executable(mode: int) -> bool:
    return bool(mode & stat.S_IXUSR)


def with_executable(mode: int, executable: bool) -> int:
    """Sets or clears the executable bits. Setting them lets whoever may read the file run it, like `chmod +x`."""
    if is_executable(mode) == executable:
        return mode
    return mode | (mode & 0o444) >> 2 if executable else mode & ~0o111


def _behind_link(root: Path, path: str) -> bool:
    while path := path.rpartition("/")[0]:
        if (root / path).is_symlink():
            return True
    return False
