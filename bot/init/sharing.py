"""Keeping this machine's paths away from teammates.

A file that git ignores names a program by its absolute path. Any other looks for it on PATH and in pipx's folder.
"""

import os
import re
import shutil
from pathlib import Path

from bot.init import script
from bot.init.draft import Draft, File
from bot.local.git import Git

WIDER_PATH = 'PATH="$PATH:$HOME/.local/bin"'
_OURS = re.compile(rb"handoff-hook|handoff:begin|exec handoff mcp|handoff init --action")


def find_as_shared(name: str) -> str | None:
    """The program that a shared file would start here."""
    return shutil.which(name, path=f"{os.environ.get('PATH', os.defpath)}:{Path.home()}/.local/bin")


class Sharing:
    def __init__(self, git: Git, draft: Draft) -> None:
        self._git = git
        self._has_script = draft.open(git.root / script.PATH).before is not None
        # Opened first and so saved first: a file is ignored before it holds a path.
        self._exclude = draft.open(git.common_dir / "info/exclude")

    def is_tracked(self, file: File) -> bool:
        name = self._name(file)
        return bool(name and self._git.maybe("ls-files", "--", f":(literal){name}"))

    def is_uncommitted(self, file: File) -> bool:
        name = self._name(file)
        return bool(name and self._git.maybe("status", "--porcelain", "--", f":(literal){name}"))

    def is_teams(self, file: File) -> bool:
        """Whether the last commit has something of ours in the file."""
        name = self._name(file)
        data = self._git.file("HEAD", name) if name and self._git.commit("HEAD") else None
        return bool(data and _OURS.search(data.replace(b"\0", b"")))  # UTF-16 has a zero in each letter

    def make_private(self, file: File) -> bool:
        """Has git ignore a file that is new or personal. Returns False for one that is, or may be, committed."""
        name = self._name(file)
        if name is None:
            return True
        if self.is_tracked(file):
            return False
        if file.before is not None:
            if self._git.is_ignored(name):
                return True
            if file.path.name != "settings.local.json":
                return False
        if self._is_brought_back(name):
            return False
        if f"/{name}" not in (lines := self._lines()):
            self._exclude.text = "\n".join([*lines, f"/{name}", ""])
        return True

    def delete_if_ours(self, file: File) -> None:
        """Deletes an emptied file that was made for Handoff, as git's exclusions or the set-up script show."""
        is_private = f"/{self._name(file)}" in self._lines() and not self.is_tracked(file)
        if file.text != file.before and (is_private or self._has_script):
            file.delete()
            if not (self._git.common_dir / "worktrees").exists():  # other worktrees may still need the line
                self.include(file)

    def is_ignored_by_others(self, file: File) -> bool:
        """Whether a rule other than our exclusion keeps `git add` from taking the file."""
        name = self._name(file)
        rule = name and self._git.is_ignored(name) and self._git.maybe("check-ignore", "--verbose", "--", name)
        return bool(rule and not re.search(rf"info/exclude:\d+:/{re.escape(name or '')}\t", rule))

    def include(self, file: File) -> None:
        """Undoes `make_private`."""
        if (line := f"/{self._name(file)}") in self._lines():
            self._exclude.text = "".join(f"{kept}\n" for kept in self._lines() if kept != line)

    def _is_brought_back(self, name: str) -> bool:
        """Whether a `!` line in .gitignore names the file. That outranks any exclusion of ours."""
        rule = self._git.maybe("check-ignore", "--verbose", "--", name)
        return rule is not None and not self._git.is_ignored(name)

    def _lines(self) -> list[str]:
        return (self._exclude.text or "").splitlines()

    def _name(self, file: File) -> str | None:
        return next(iter(self._git.within([file.real])), None)
