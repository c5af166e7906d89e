"""What is uncommitted in a working tree."""

import os
from typing import NamedTuple

from bot.local.git import Git

UNTRACKED = "??"
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10}


class Status(NamedTuple):
    head: str | None  # None before the first commit
    branch: str | None  # None on a detached HEAD
    changes: dict[str, str]  # by path from the root: git's XY code, with `.` for unchanged, or UNTRACKED
    only: frozenset[str] | None = None  # the paths that were looked at, if not all

    def is_staged(self, path: str) -> bool:
        return self.changes[path][0] not in ".?"


def read_status(git: Git, only: frozenset[str] | None = None) -> Status:
    """Reads the status in one git call that writes nothing.

    A rename appears as two paths. A nested repository appears as one, ending in `/`.
    """
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--untracked-files=all", "--no-renames")
    headers: dict[str, str] = {}
    changes: dict[str, str] = {}
    paths = [f":(literal){path}" for path in only or ()]
    for entry in os.fsdecode(git.run("status", *options, "--", *paths)).split("\0"):
        if entry.startswith("# "):
            name, _, value = entry[2:].partition(" ")
            headers[name] = value
        elif entry.startswith("? "):
            changes.setdefault(entry[2:], UNTRACKED)
        elif entry[:1] in _FIELDS_BEFORE_PATH:
            changes[entry.split(" ", _FIELDS_BEFORE_PATH[entry[0]])[-1]] = entry[2:4]
    head, branch = headers["branch.oid"], headers["branch.head"]
    return Status(None if head == "(initial)" else head, None if branch == "(detached)" else branch, changes, only)
