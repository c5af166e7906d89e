"""The repository as the phases see it: files to read at any commit, and branches to commit to."""

import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from bot.language import N_, tr

FOLDER, LINK, SUBMODULE = "040000", "120000", "160000"
_FILE = N_("{path} is a file")
_NOT_FILES = {
    FOLDER: N_("{path} is a folder"),
    LINK: N_("{path} is a symbolic link"),
    SUBMODULE: N_("{path} is a submodule"),
}


class Entry(NamedTuple):
    mode: str
    oid: str

    @property
    def is_file(self) -> bool:
        return self.mode not in _NOT_FILES


Listing = Mapping[str, Entry]


class RejectedError(Exception):
    """The remote would not take a push. The message is its reason."""


class CannotMergeError(Exception):
    """Two edits could not even be tried together. The message says why."""


class Tree(Protocol):
    @property
    def root(self) -> Path | None:
        """The folder of the user's checkout, if there is one."""

    def source(self, branch: str | None) -> tuple[str, str | None, str | None]:
        """The remote to use, and the name and tip of this branch or else the default one. None for what is absent."""

    def tip(self, remote: str, branch: str) -> str | None: ...

    def fetch(self, remote: str, commit: str) -> None:
        """Makes a commit and its history readable."""

    def listing(self, commit: str, *paths: str) -> Listing:
        """A commit's entries, folders included. Given paths, it may leave out what is not at or under one."""

    def read(self, commit: str, files: Listing) -> dict[str, bytes]:
        """Many files at once. Symlinks are followed, and left out if they lead to no file in the commit."""

    def blob(self, oid: str) -> bytes: ...

    def commit(self, name: str) -> str | None:
        """The commit that a name or a short SHA stands for."""

    def parents_and_message(self, commit: str) -> tuple[list[str], str]: ...

    def is_ancestor(self, older: str, newer: str) -> bool: ...

    def commits(self, since: str, tip: str, paths: Collection[str]) -> list[str]:
        """Those on the first-parent line from `since` to `tip` that change these paths, oldest first."""

    def edits(self, tip: str, path: str, subject: str) -> list[tuple[str | None, bool]]:
        """For each commit to the file with this subject, newest first: its parent, and whether it only added lines.

        The list may stop after the first that did more.
        """

    def checked_out(self, pin: str, path: str, file: str | bytes | None = None) -> bytes | None:
        """The newest version of `path` that the checkout shares with the pin, or None if there is no checkout.

        Given a `file`, only a checkout whose copy of `path` is that very file counts.
        """

    def is_reserved(self, pin: str, path: str) -> bool:
        """Whether this path is one of GitHub's settings that the cycle must not write."""

    def merge(self, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
        """None on a conflict. Raises CannotMergeError."""

    def diff(self, before: bytes, after: bytes) -> bytes: ...

    def is_branch_name(self, name: str) -> bool: ...

    def write(self, parent: str, files: Mapping[str, bytes], message: str, lease: str | None) -> str:
        """Makes a commit for `push` to put in the place of `lease`. A file that was there keeps its mode."""

    def push(self, remote: str, commit: str, branch: str, lease: str | None) -> bool:
        """Moves the branch if it is still at `lease` (None: absent), or returns False. Raises RejectedError."""

    def pull_form(self, base: str, branch: str, title: str, body: str) -> str | None:
        """A link to the filled-in form that opens a pull request, if the remote is known to have one."""


def spelt(listing: Listing, path: str) -> str:
    """The path as the commit spells it. ガ is one character or two, and they look the same."""
    found = ""
    for name in path.split("/"):
        forms = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
        found += next((form for form in forms if name.isascii() or found + form in listing), name) + "/"
    return found[:-1]


def blob_ids(tree: Tree, commit: str, paths: Collection[str]) -> dict[str, str]:
    """The object ids of those of the paths that are plain files in a commit."""
    found = tree.listing(commit, *paths) if paths else {}
    return {path: entry.oid for path, entry in found.items() if path in paths and entry.is_file}


def obstacle(listing: Listing, path: str) -> str | None:
    """Returns the reason why no plain file can be written at this path, or None if one can."""
    for parent in map(str, PurePosixPath(path).parents):
        if parent in listing and listing[parent].mode != FOLDER:
            return tr(_NOT_FILES.get(listing[parent].mode, _FILE), path=parent)
    return tr(_NOT_FILES[listing[path].mode], path=path) if path in listing and not listing[path].is_file else None


def content(tree: Tree, listing: Listing, path: str) -> bytes | None:
    return tree.blob(listing[path].oid) if path in listing and listing[path].mode not in (FOLDER, SUBMODULE) else None
