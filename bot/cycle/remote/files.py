"""Reading the files of any commit from GitHub. An id always names the same object, so each is read once."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from bot.core.refusal import RefusalError
from bot.cycle.trees import FOLDER, LINK, Entry, Listing
from bot.github.errors import GitHubError
from bot.github.git_data import GitData, in_parallel
from bot.language import N_, tr

_MOST_FILES, _MOST_MEGABYTES = 1000, 20  # for one step. A person has 5,000 requests an hour.
_MOST_LINKS = 40  # in a row, as in git


class Files:
    def __init__(self, github: GitData) -> None:
        self._github = github
        self._sizes: dict[str, int] = {}
        self._blob = cache(github.blob)
        self._tree = cache(self._read_tree)
        self._too_large = False  # for GitHub to list a whole commit in one answer

    def listing(self, commit: str, *paths: str) -> Listing:
        if not self._too_large and (whole := self._tree(commit, recursive=True)) is not None:
            return whole
        self._too_large = True
        return _ByFolder(self, commit, paths)

    def blob(self, oid: str) -> bytes:
        return self._blobs([oid])[0]

    def read(self, commit: str, files: Listing) -> dict[str, bytes]:
        listing, found = self.listing(commit), dict(files)
        links = [path for path, entry in files.items() if entry.mode == LINK]
        self._blobs([files[path].oid for path in links])
        found |= {path: listing.get(self.target(commit, path) or "", files[path]) for path in links}
        oids = {path: entry.oid for path, entry in found.items() if entry.is_file}
        return dict(zip(oids, self._blobs(list(oids.values())), strict=True))

    def target(self, commit: str, path: str) -> str | None:
        """Where a path leads once its symlinks are followed. None if that is out of the repository, or a circle."""
        listing, todo, links = self.listing(commit), path.split("/"), 0
        done: list[str] = []
        while todo:
            if (name := todo.pop(0)) == "..":
                if not done:
                    return None
                done.pop()
            elif (entry := listing.get("/".join([*done, name]))) and entry.mode == LINK:
                text = self.blob(entry.oid).decode(errors="replace")
                if text.startswith("/") or (links := links + 1) > _MOST_LINKS:
                    return None
                todo = text.split("/") + todo
            elif name not in ("", "."):
                done.append(name)
        return "/".join(done)

    def inside(self, folder: str) -> Listing:
        """The entries directly inside a commit or a folder, given by its id."""
        if (entries := self._tree(folder, recursive=False)) is None:
            raise GitHubError(N_("A folder holds more files than GitHub will list"))
        return entries

    def below(self, folders: dict[str, str]) -> dict[str, Entry]:
        """All that these folders hold, at any depth. They are given as ids, by the prefix for their paths."""
        found: dict[str, Entry] = {}
        while folders:
            wholes = in_parallel(lambda oid: self._tree(oid, recursive=True), folders.values())
            level, folders = zip(folders.items(), wholes, strict=True), {}
            for (prefix, oid), whole in level:
                entries = {prefix + name: entry for name, entry in (whole or self.inside(oid)).items()}
                found |= entries
                if whole is None:
                    folders |= {f"{path}/": entry.oid for path, entry in entries.items() if entry.mode == FOLDER}
        return found

    def _read_tree(self, sha: str, *, recursive: bool) -> Listing | None:
        if (entries := self._github.tree(sha, recursive=recursive)) is None:
            return None
        self._sizes.update({entry.oid: entry.size for entry in entries.values()})
        return {path: Entry(entry.mode, entry.oid) for path, entry in entries.items()}

    def _blobs(self, oids: Sequence[str]) -> list[bytes]:
        wanted = set(oids)
        megabytes = sum(self._sizes[oid] for oid in wanted) / 2**20
        if len(wanted) > _MOST_FILES or megabytes > _MOST_MEGABYTES:
            cause = tr(
                "That is too much to read from GitHub: {count:,} files, {size:,.0f} MB.",
                count=len(wanted),
                size=megabytes,
            )
            advice = tr("Name at most {count:,} files, of {size} MB in all.", count=_MOST_FILES, size=_MOST_MEGABYTES)
            raise RefusalError("ERROR", cause, advice)
        in_parallel(self._blob, wanted)
        return [self._blob(oid) for oid in oids]


class _ByFolder(Mapping[str, Entry]):
    """A large commit. A look-up reads only the folders on its way, and iterating reads only what is under `paths`."""

    def __init__(self, files: Files, commit: str, paths: Sequence[str]) -> None:
        self._files, self._commit, self._paths = files, commit, paths
        self._listed: dict[str, Entry] = {}

    def __getitem__(self, path: str) -> Entry:
        if path in self._listed:
            return self._listed[path]
        entry = Entry(FOLDER, self._commit)
        for name in path.split("/"):
            if entry.mode != FOLDER:
                raise KeyError(path)
            entry = self._files.inside(entry.oid)[name]
        return entry

    def __iter__(self) -> Iterator[str]:
        if not self._listed:
            top = self._files.inside(self._commit)
            paths = self._paths or list(top)
            named = {path: entry for path, entry in zip(paths, in_parallel(self.get, paths), strict=True) if entry}
            folders = {f"{path}/": entry.oid for path, entry in named.items() if entry.mode == FOLDER}
            self._listed = named | self._files.below(folders)
        return iter(self._listed)

    def __len__(self) -> int:
        return sum(1 for _ in self)
