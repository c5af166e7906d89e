"""Keeping this machine's paths away from teammates.

A file that git ignores names a program by its absolute path. Any other looks for it on PATH and in pipx's folder.
"""

import os
import shutil
from pathlib import Path

from bot.init.draft import Draft, File
from bot.local.git import Git

WIDER_PATH = 'PATH="$PATH:$HOME/.local/bin"'


def find_as_shared(name: str) -> str | None:
    """The program that a shared file would start here."""
    return shutil.which(name, path=f"{os.environ.get('PATH', os.defpath)}:{Path.home()}/.local/bin")


class Sharing:
    def __init__(self, git: Git, draft: Draft) -> None:
        self._git = git
        # Opened first and so saved first: a file is ignored before it holds a path.
        self._exclude = draft.open(git.common_dir / "info/exclude")

    def is_tracked(self, file: File) -> bool:
        name = self._name(file)
        return bool(name and self._git.maybe("ls-files", "--", f":(literal){name}"))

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
        """Deletes an emptied file that was made for Handoff, as its line among git's exclusions shows."""
        line = f"/{self._name(file)}"
        if file.text != file.before and line in self._lines() and not self.is_tracked(file):
            file.delete()
            if not (self._git.common_dir / "worktrees").exists():  # other worktrees may still need the line
                self._exclude.text = "".join(f"{kept}\n" for kept in self._lines() if kept != line)

    def _is_brought_back(self, name: str) -> bool:
        """Whether a `!` line in .gitignore names the file. That outranks any exclusion of ours."""
        rule = self._git.maybe("check-ignore", "--verbose", "--", name)
        return rule is not None and not self._git.is_ignored(name)

    def _lines(self) -> list[str]:
        return (self._exclude.text or "").splitlines()

    def _name(self, file: File) -> str | None:
        return next(iter(self._git.within([file.real])), None)
