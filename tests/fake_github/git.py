"""The commit graph that a repository shares with its forks."""

import difflib
import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from tests.git import git_bytes

from .clock import now

_answers = {}


@dataclass(frozen=True, eq=False)
class Commit:
    sha: str
    parents: tuple[str, ...]
    files: dict[str, bytes]
    message: str
    author: str | None
    date: datetime


@dataclass(frozen=True)
class Change:
    status: str
    path: str
    content: bytes
    previous: str | None = None
    before: bytes = b""

    @property
    def patch(self):
        """None for a binary file, and for one that was only renamed."""
        old, new = (self.content, b"") if self.status == "removed" else (self.before, self.content)
        if old == new or b"\0" in old + new:
            return None
        lines = (text.decode(errors="replace").splitlines() for text in (old, new))
        return "\n".join(list(difflib.unified_diff(*lines, lineterm=""))[2:])


class Special(bytes):
    """The content of a symlink or an executable file."""

    mode: str


def with_mode(content, mode):
    if mode == "100644":
        return bytes(content)
    special = Special(content)
    special.mode = mode
    return special


def mode_of(content):
    return getattr(content, "mode", "100644")


def blob_sha(content):
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


def _ask_once(repository, *arguments):
    """For a git command that names only hashes, and so has the same answer in every repository."""
    if arguments not in _answers:
        _answers[arguments] = git_bytes(repository, *arguments)
    return _answers[arguments]


def real_diff(repository, base, head):
    """The files of a comparison as GitHub lists them, made by real git."""
    statuses = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}
    both = _ask_once(repository, "diff", "--raw", "--patch", "-z", "-M", "--no-abbrev", base, head)
    listing, _, patch = both.decode(errors="replace").partition("\0\0")
    raw, texts = iter(listing.split("\0") if listing else ()), iter(re.split("(?m)^diff --git ", patch)[1:])
    for entry in raw:
        *_, old_blob, new_blob, status = entry.split()
        paths = [next(raw) for _ in range(1 + status.startswith("R"))]
        file = {"sha": old_blob if status == "D" else new_blob, "filename": paths[-1], "status": statuses[status[0]]}
        text = "diff --git ".join(next(texts) for _ in range(1 + (status == "T")))  # A change of type has two parts.
        if "\n@@" in text:
            file["patch"] = text[text.index("\n@@") + 1 :].removesuffix("\n")
        yield file | ({"previous_filename": paths[0]} if len(paths) == 2 else {})


def real_branches(repository):
    return real_refs(repository, "refs/heads/")


def real_refs(repository, prefix):
    """Read from git's files, since this comes before every request. A ref's own file overrides `packed-refs`."""
    home = f"{repository}/.git" if os.access(f"{repository}/.git/HEAD", os.F_OK) else repository
    loose, packed = dict(_loose_refs(f"{home}/{prefix}")), _text_of(f"{home}/packed-refs")
    return dict(sorted(({name: sha for sha, name in re.findall(rf"(?m)^(\w+) {prefix}(.+)", packed)} | loose).items()))


def _loose_refs(folder, above=""):
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from _loose_refs(entry.path, f"{above}{entry.name}/")
            elif not entry.name.endswith(".lock") and (sha := _text_of(entry.path)):
                yield above + entry.name, sha


def _text_of(path):
    """Empty if there is no such file, as when git has just removed it."""
    with suppress(FileNotFoundError, IsADirectoryError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.read().decode().strip()
    return ""


def real_claims(repository):
    return {f"refs/handoff/{name}": sha for name, sha in real_refs(repository, "refs/handoff/").items()}


def real_commits(repository, tips):
    """These commits and their ancestors, parents first."""
    log = _ask_once(
        repository, "log", "-z", "--reverse", "--topo-order", "--format=%H%n%P%n%T%n%an%n%ct%n%B", *tips, "--"
    )
    for record in log.decode(errors="replace").split("\0")[:-1]:
        sha, parents, tree, author, seconds, message = record.split("\n", 5)
        date = datetime.fromtimestamp(int(seconds), UTC)
        yield Commit(sha, tuple(parents.split()), _real_files(repository, tree), message.rstrip(), author, date)


def _real_files(repository, tree):
    listing = _ask_once(repository, "ls-tree", "-rz", tree).decode(errors="replace")
    entries = re.findall(r"(\d+) blob (\w+)\t([^\0]+)\0", listing)
    return {name: with_mode(_ask_once(repository, "cat-file", "blob", blob), mode) for mode, blob, name in entries}


def real_commit(repository, parents, files, message, author, date):
    """Writes a commit that is on no branch into a real repository, and returns its SHA."""

    def data(content):
        return b"data %d\n%b\n" % (len(content), content)

    script = f"commit refs/fake/new\nmark :1\ncommitter {author} <> {date.timestamp():.0f} +0000\n".encode()
    script += data(f"{message}\n".encode())
    script += "".join(f"{'merge' if number else 'from'} {sha}\n" for number, sha in enumerate(parents)).encode()
    script += b"deleteall\n"
    script += b"".join(f"M {mode_of(each)} inline {path}\n".encode() + data(each) for path, each in files.items())
    script += b"\nget-mark :1\n"
    return git_bytes(repository, "fast-import", "--quiet", "--force", stdin=script).decode().strip()


def split_tree(files):
    """One level of a tree: a name maps to a file's bytes, or to the files of a directory."""
    entries = {}
    for path, content in sorted(files.items()):
        name, _, rest = path.partition("/")
        if rest:
            entries.setdefault(name, {})[rest] = content
        else:
            entries[name] = content
    return entries


class Store:
    def __init__(self, seed):
        self.seed = seed
        self.commits = {}  # parents always come before their children
        self.trees = {}
        self.blobs = {}  # those that a client has sent, or seen in a tree
        self._claims = set()  # They are left out of the count that names a commit, which stored samples depend on.

    def add(self, parent, files, message, author, date=None, merged=None):
        tree = dict(self.commits[parent].files) if parent else {}
        for path, content in files.items():
            if content is None:
                del tree[path]
            else:
                tree[path] = content.encode() if isinstance(content, str) else content
        sha = self.next_sha()
        self.commits[sha] = Commit(sha, tuple(filter(None, (parent, merged))), tree, message, author, date or now())
        return sha

    def next_sha(self):
        return hashlib.sha1(f"{self.seed} {len(self.commits) - len(self._claims)}".encode()).hexdigest()

    def find(self, name):
        """The one commit with this full or abbreviated SHA."""
        name = name.lower()
        if name in self.commits:
            return name
        if not re.fullmatch("[0-9a-f]{4,39}", name):
            return None
        matches = [sha for sha in self.commits if sha.startswith(name)]
        return matches[0] if len(matches) == 1 else None

    def tree_sha(self, files):
        """Names a tree, and remembers it so that a client can ask for it by that name."""
        listing = repr([(path, mode_of(content), blob_sha(content)) for path, content in sorted(files.items())])
        sha = hashlib.sha1(listing.encode()).hexdigest()
        self.trees[sha] = files
        return sha

    def ancestors(self, sha):
        """Includes the commit itself."""
        seen, todo = set(), [sha]
        while todo:
            if (current := todo.pop()) not in seen:
                seen.add(current)
                todo += self.commits[current].parents
        return seen

    def between(self, base, head):
        """`base..head`, oldest first."""
        wanted = self.ancestors(head) - (self.ancestors(base) if base else set())
        return [commit for sha, commit in self.commits.items() if sha in wanted]

    def merge_base(self, one, other):
        common = self.ancestors(one) & self.ancestors(other)
        return next((sha for sha in reversed(self.commits) if sha in common), None)

    def diff(self, base, head):
        """A file that moved unchanged is a rename."""
        old, new = self.commits[base].files if base else {}, self.commits[head].files
        gone = {}
        for path in sorted(old.keys() - new.keys()):
            gone.setdefault(old[path], []).append(path)
        changes = []
        for path, content in new.items():
            if path in old:
                if old[path] != content:
                    changes.append(Change("modified", path, content, before=old[path]))
            elif gone.get(content):
                changes.append(Change("renamed", path, content, gone[content].pop(), content))
            else:
                changes.append(Change("added", path, content))
        changes += [Change("removed", path, content) for content, paths in gone.items() for path in paths]
        return sorted(changes, key=lambda change: change.path)

    def edits(self, base, head):
        """The files to give `add` to make the same edits on another commit."""
        old, new = self.commits[base].files, self.commits[head].files
        return {path: new.get(path) for path in old.keys() | new.keys() if old.get(path) != new.get(path)}

    def fetch(self, path, also=()):
        """Copies what is new in a real repository, and returns its branches."""
        branches = real_branches(path)
        self._claims.update(also)
        if tips := {*branches.values(), *also} - self.commits.keys():
            for commit in real_commits(path, sorted(tips)):
                self.commits.setdefault(commit.sha, commit)
        return branches
