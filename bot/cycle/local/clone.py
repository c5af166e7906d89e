"""Reading and making commits in a clone with plumbing alone: no index, no working tree, no filters."""

import io
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from bot.core.refusal import RefusalError
from bot.cycle.trees import FOLDER, LINK, SUBMODULE, Entry, Listing, RejectedError
from bot.language import tr
from bot.local.git import Git, GitError
from bot.local.merge import merge
from bot.local.remote import Remote, remote_names

_LITERAL = {"GIT_LITERAL_PATHSPECS": "1"}
_TYPES = {FOLDER: "tree", SUBMODULE: "commit"}


class Clone(Git):
    merge = merge

    def __init__(self, root: Path, common_dir: Path) -> None:
        super().__init__(root, common_dir)
        self._listings: dict[tuple[str, tuple[str, ...]], Listing] = {}  # by a commit's id, so they never go stale

    def source(self, branch: str | None) -> tuple[str, str | None, str | None]:
        remote = Remote.of(self, branch or self.branch())
        if branch:
            return remote.name, branch, remote.tip(branch)
        heads = remote.heads()
        return remote.name, heads.default_branch, heads.default_tip

    def tip(self, remote: str, branch: str) -> str | None:
        return self._remote(remote).tip(branch)

    def fetch(self, remote: str, commit: str) -> None:
        if not self.commit(commit):
            self._remote(remote).fetch(commit)

    def listing(self, commit: str, *paths: str) -> Listing:
        if (commit, paths) not in self._listings:
            self._listings[commit, paths] = self._ls_tree("-r", "-t", commit, "--", *paths)
        return self._listings[commit, paths]

    def read(self, commit: str, files: Listing) -> dict[str, bytes]:
        names = "".join(f"{commit}:{path}\n" if each.mode == LINK else f"{each.oid}\n" for path, each in files.items())
        stream = io.BytesIO(self.run("cat-file", "--batch", "--follow-symlinks", stdin=os.fsencode(names)))
        found = {}
        for path in files:
            *_, kind, size = stream.readline().split()
            data = stream.read(int(size) + 1)[:-1] if size.isdigit() else b""
            if kind == b"blob":
                found[path] = data
        return found

    def blob(self, oid: str) -> bytes:
        return self.run("cat-file", "blob", oid)

    def parents_and_message(self, commit: str) -> tuple[list[str], str]:
        fields, _, message = self.run("cat-file", "commit", commit).decode(errors="replace").partition("\n\n")
        return re.findall("^parent (.*)", fields, re.MULTILINE), message

    def commits(self, since: str, tip: str, paths: Collection[str]) -> list[str]:
        walk = ("rev-list", "--first-parent", "--reverse", "--ignore-missing", tip, f"^{since}", "--", *paths)
        return self.text(*walk, env=_LITERAL).split()

    def edits(self, tip: str, path: str, subject: str) -> list[tuple[str | None, bool]]:
        options = ("--format=:%P", "--numstat", "--summary", "--no-show-signature", "--no-follow", "--no-renames")
        search = ("log", *options, "--no-color", "--fixed-strings", f"--grep={subject}", tip, "--", path)
        found = re.findall(r"^:(\w*).*\n+\S+\t(\S+)\t.*(\n create)?", self.text(*search, env=_LITERAL), re.MULTILINE)
        return [(parent or None, removed == "0" and not created) for parent, removed, created in found]

    def checked_out(self, pin: str, path: str, file: str | bytes | None = None) -> bytes | None:
        if not (checkout := self if file is None else _checkout_of(file, path)):
            return None
        if not (head := checkout.commit("HEAD")):
            return b""
        version = checkout.file(head, path)
        if version != self.file(pin, path) and (common := self.maybe("merge-base", head, pin)):
            version = self.file(common, path)
        return version or b""

    def is_reserved(self, pin: str, path: str) -> bool:
        return False

    def diff(self, before: bytes, after: bytes) -> bytes:
        return self.run("diff", "--no-color", "--no-ext-diff", "--no-textconv", *map(self.write_blob, (before, after)))

    def write(self, parent: str, files: Mapping[str, bytes], message: str, lease: str | None) -> str:
        # Unlike `git commit`, `git commit-tree` does not read `commit.gpgSign` itself.
        sign = ["-S"] if self.maybe("config", "--type=bool", "commit.gpgSign") == "true" else []
        tree = self._write_tree(parent, files)
        try:
            return self.text("commit-tree", *sign, "-p", parent, tree, stdin=message.encode(errors="replace"))
        except GitError as error:
            if "identity unknown" not in error.said and "empty ident" not in error.said:
                raise
            advice = tr("Run `git config user.name NAME` and `git config user.email ADDRESS`, then apply again.")
            raise RefusalError("ERROR", tr("git has no identity to make the commit with."), advice) from None

    def pull_form(self, base: str, branch: str, title: str, body: str) -> str | None:
        return None

    def push(self, remote: str, commit: str, branch: str, lease: str | None) -> bool:
        try:
            return self._remote(remote).push(commit, branch, lease)
        except GitError as error:
            raise RejectedError(error.said) from None

    def _remote(self, name: str) -> Remote:
        if name not in remote_names(self) and ":" not in name:
            cause = tr("This cycle uses the remote `{remote}`, which the repository no longer has.", remote=name)
            raise RefusalError("ERROR", cause, tr("Add it again: git remote add {remote} URL", remote=name))
        return Remote(self, name)

    def _write_tree(self, base: str | None, files: Mapping[str, bytes]) -> str:
        entries = self._ls_tree(base) if base else {}
        folders: dict[str, dict[str, bytes]] = {}
        for path, data in files.items():
            name, _, rest = path.partition("/")
            if rest:
                folders.setdefault(name, {})[rest] = data
            else:
                entries[name] = Entry(entries[name].mode if name in entries else "100644", self.write_blob(data))
        for name, inside in folders.items():
            entries[name] = Entry(FOLDER, self._write_tree(entries[name].oid if name in entries else None, inside))
        lines = "".join(f"{e.mode} {_TYPES.get(e.mode, 'blob')} {e.oid}\t{name}\0" for name, e in entries.items())
        # `--missing`, because a partial clone lacks most blobs.
        return self.text("mktree", "-z", "--missing", stdin=os.fsencode(lines))

    def _ls_tree(self, *arguments: str) -> dict[str, Entry]:
        output = self.text("ls-tree", "-z", "--full-tree", *arguments, env=_LITERAL)
        rows = (row.split("\t", 1) for row in output.split("\0") if row)
        return {path: Entry(facts.split()[0], facts.split()[2]) for facts, path in rows}


def _checkout_of(file: str | bytes, path: str) -> Git | None:
    """Returns the working tree in which FILE is the repository's file `path`, if there is one."""
    if isinstance(file, bytes) or file == "-":
        return None
    place = Path(os.path.realpath(os.path.expanduser(file)))  # noqa: PTH111
    checkout = Git.find(place.parent) if place.is_file() else None
    return checkout if checkout and (own := checkout.root / path).exists() and own.samefile(place) else None
