"""A repository's commits, trees and blobs, read and written through GitHub's Git data routes."""

import base64
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from bot.github.api import PAGE_SIZE
from bot.github.errors import GitHubError, NotFoundError, known_shape
from bot.github.repo import Repo

AT_ONCE = 32  # GitHub allows a person 100 requests at a time
Given = TypeVar("Given")
Found = TypeVar("Found")


class TreeEntry(NamedTuple):
    mode: str
    oid: str
    size: int


class Commit(NamedTuple):
    sha: str
    parents: list[str]
    message: str
    tree: str


def in_parallel(read: Callable[[Given], Found], items: Iterable[Given]) -> list[Found]:
    """The results in order. After a failure, the reads that have not begun are dropped."""
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(read, items))


class GitData(Repo):
    @known_shape()
    def tree(self, sha: str, *, recursive: bool) -> dict[str, TreeEntry] | None:
        """The entries of a commit or a folder. None if GitHub cuts them short, as it does at 100,000 or 7 MB."""
        found = self.api.get(f"{self.path}/git/trees/{sha}", **({"recursive": 1} if recursive else {}))
        if found["truncated"]:
            return None
        return {each["path"]: TreeEntry(each["mode"], each["sha"], each.get("size", 0)) for each in found["tree"]}

    @known_shape()
    def blob(self, oid: str) -> bytes:
        return base64.b64decode(self.api.get(f"{self.path}/git/blobs/{oid}")["content"])

    def commit(self, sha: str) -> Commit:
        return _commit(self.api.get(f"{self.path}/git/commits/{sha}"))

    def named_commit(self, name: str) -> str | None:
        """The commit that a branch, a tag or a short SHA stands for."""
        try:
            return _commit(self.api.get(f"{self.path}/commits/{quote(name)}", per_page=1)).sha
        except GitHubError as error:
            if error.status in (404, 422):
                return None
            raise

    def between(self, old: str, new: str) -> list[Commit]:
        """What `new` has and `old` lacks. Empty if they share no history, or one of them is gone."""
        try:
            return list(map(_commit, self.api.pages(f"{self.path}/compare/{old}...{new}", under="commits")))
        except NotFoundError:
            return []

    def history(self, tip: str, path: str) -> list[Commit]:
        """The last hundred commits that changed a file, newest first."""
        return list(map(_commit, islice(self.api.pages(f"{self.path}/commits", sha=tip, path=path), PAGE_SIZE)))

    @known_shape()
    def only_added_lines(self, sha: str, path: str) -> bool:
        """Whether a commit did nothing to an existing file but add lines."""
        files = self.api.pages(f"{self.path}/commits/{sha}", under="files")
        file = next((each for each in files if each["filename"] == path), None)
        return file is not None and file["status"] == "modified" and file["additions"] > file["deletions"] == 0

    @known_shape()
    def write_commit(
        self, base: str, files: Mapping[str, tuple[str, bytes]], parents: Sequence[str], message: str
    ) -> str:
        """Makes a commit, on no branch, that holds `base` with these files, each a mode and its content.

        Its author is the person whose token this is.
        """
        entries = [
            {"path": path, "mode": mode, "type": "blob", **self._content(data)} for path, (mode, data) in files.items()
        ]
        tree = self._create("trees", base_tree=self.commit(base).tree, tree=entries)
        return self._create("commits", message=message, tree=tree, parents=parents)

    def create_branch(self, branch: str, sha: str) -> None:
        self.api.write("POST", f"{self.path}/git/refs", {"ref": f"refs/heads/{branch}", "sha": sha})

    def fast_forward(self, branch: str, sha: str) -> None:
        self.api.write("PATCH", f"{self.path}/git/refs/heads/{quote(branch)}", {"sha": sha, "force": False})

    def _content(self, data: bytes) -> dict[str, str]:
        """Text goes inside the tree's own request, because GitHub limits writes by the minute."""
        with suppress(UnicodeDecodeError):
            if data and b"\0" not in data:
                return {"content": data.decode()}
        return {"sha": self._create("blobs", content=base64.b64encode(data).decode(), encoding="base64")}

    def _create(self, kind: str, **body: object) -> str:
        return str(self.api.write("POST", f"{self.path}/git/{kind}", body)["sha"])


@known_shape()
def _commit(data: Any) -> Commit:
    inner = data.get("commit", data)  # Only the routes under `git/` have these at the top.
    return Commit(data["sha"], [parent["sha"] for parent in data["parents"]], inner["message"], inner["tree"]["sha"])
