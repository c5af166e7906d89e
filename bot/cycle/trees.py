"""Reading and making commits with plumbing alone: no index, no working tree, no filters."""

import io
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from bot.core.refusal import RefusalError
from bot.language import N_, tr
from bot.local.git import Git, GitError

LINK = "120000"
_KINDS = {"040000": "folder", LINK: "symbolic link", "160000": "submodule"}
_TYPES = {"040000": "tree", "160000": "commit"}
_OBSTACLES = {
    "file": N_("{path} is a file"),
    "folder": N_("{path} is a folder"),
    "symbolic link": N_("{path} is a symbolic link"),
    "submodule": N_("{path} is a submodule"),
}


@dataclass(frozen=True)
class Entry:
    mode: str
    oid: str

    @property
    def kind(self) -> str:
        return _KINDS.get(self.mode, "file")


def listing(git: Git, commit: str) -> dict[str, Entry]:
    """Every path of a commit, folders included."""
    return _ls_tree(git, "-r", "-t", commit)


def blob_ids(git: Git, commit: str, paths: Collection[str]) -> dict[str, str]:
    """The object ids of those of the paths that are plain files in a commit."""
    found = _ls_tree(git, "-r", commit, "--", *paths)
    return {path: entry.oid for path, entry in found.items() if path in paths and entry.kind == "file"}


def obstacle(tree: Mapping[str, Entry], path: str) -> str | None:
    """Returns the reason why no plain file can be written at this path, or None if one can."""
    for parent in map(str, PurePosixPath(path).parents):
        if parent in tree and tree[parent].kind != "folder":
            return tr(_OBSTACLES[tree[parent].kind], path=parent)
    return tr(_OBSTACLES[tree[path].kind], path=path) if path in tree and tree[path].kind != "file" else None


def content(git: Git, tree: Mapping[str, Entry], path: str) -> bytes | None:
    return git.run("cat-file", "blob", tree[path].oid) if path in tree else None


def read_files(git: Git, commit: str, tree: Mapping[str, Entry], paths: list[str]) -> dict[str, bytes]:
    """Reads many files in one git call. Symlinks are followed, and left out if they lead to no file in the commit."""
    names = "".join(f"{commit}:{path}\n" if tree[path].mode == LINK else f"{tree[path].oid}\n" for path in paths)
    stream = io.BytesIO(git.run("cat-file", "--batch", "--follow-symlinks", stdin=os.fsencode(names)))
    files = {}
    for path in paths:
        *_, kind, size = stream.readline().split()
        data = stream.read(int(size) + 1)[:-1] if size.isdigit() else b""
        if kind == b"blob":
            files[path] = data
    return files


def write_tree(git: Git, base: str | None, blobs: Mapping[str, str]) -> str:
    """The tree `base` with these files put in. A file that was there keeps its mode."""
    entries = _ls_tree(git, base) if base else {}
    folders: dict[str, dict[str, str]] = {}
    for path, oid in blobs.items():
        name, _, rest = path.partition("/")
        if rest:
            folders.setdefault(name, {})[rest] = oid
        else:
            entries[name] = Entry(entries[name].mode if name in entries else "100644", oid)
    for name, inside in folders.items():
        entries[name] = Entry("040000", write_tree(git, entries[name].oid if name in entries else None, inside))
    lines = "".join(f"{e.mode} {_TYPES.get(e.mode, 'blob')} {e.oid}\t{name}\0" for name, e in entries.items())
    # `--missing`, because a partial clone lacks most blobs.
    return git.text("mktree", "-z", "--missing", stdin=os.fsencode(lines))


def write_commit(git: Git, parent: str, blobs: Mapping[str, str], message: str) -> str:
    # Unlike `git commit`, `git commit-tree` does not read `commit.gpgSign` itself.
    sign = ["-S"] if git.maybe("config", "--type=bool", "commit.gpgSign") == "true" else []
    tree = write_tree(git, parent, blobs)
    try:
        return git.text("commit-tree", *sign, "-p", parent, tree, stdin=message.encode(errors="replace"))
    except GitError as error:
        if "identity unknown" not in error.said and "empty ident" not in error.said:
            raise
        raise RefusalError(
            "ERROR",
            tr("git has no identity to make the commit with."),
            tr("Run `git config user.name NAME` and `git config user.email ADDRESS`, then apply again."),
        ) from None


def _ls_tree(git: Git, *arguments: str) -> dict[str, Entry]:
    output = git.text("ls-tree", "-z", "--full-tree", *arguments, env={"GIT_LITERAL_PATHSPECS": "1"})
    rows = (row.split("\t", 1) for row in output.split("\0") if row)
    return {path: Entry(facts.split()[0], facts.split()[2]) for facts, path in rows}
