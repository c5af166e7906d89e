"""Snapshots on disk: one JSON record each, and their contents as plain files named by git's blob hash.

All of it is outside the repository, so no gc can prune it and no push can send it. Contents are written before the
record that names them, so a killed process leaves only unused contents, which the next sweep removes.
"""

import hashlib
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from bot.core.refusal import RefusalError
from bot.folder.recovery import files
from bot.folder.recovery.files import Content, LeftAloneError
from bot.language import tr
from bot.local.git import Git
from bot.local.state import StateFile, state_folder

DAY = 24 * 60 * 60
LIFETIME = 14 * DAY
_PRIVATE = 0o100600


class Version(NamedTuple):
    mode: int
    blob: str

    @property
    def algorithm(self) -> str:
        return "sha256" if len(self.blob) == 64 else "sha1"

    def holds(self, data: bytes) -> bool:
        return blob_name(data, self.algorithm) == self.blob


NOT_COPIED = Version(0, "")


class Entry(NamedTuple):
    """One path. None means that there was no such file."""

    base: Version | None  # in HEAD
    staged: Version | None
    work: Version | None
    intent_to_add: bool = False
    sides: tuple[Version, ...] = ()  # the index's stages, during a conflict


class Snapshot(NamedTuple):
    id: str
    taken_at: float
    label: str
    root: str
    paths: tuple[str, ...]
    skipped: tuple[str, ...]
    owners: Mapping[str, Sequence[str]]


class Record(NamedTuple):
    snapshot: Snapshot
    entries: dict[str, Entry]


def blob_name(data: bytes, algorithm: str = "sha1") -> str:
    """Git's name for these bytes."""
    hashed = hashlib.new(algorithm, b"blob %d\0" % len(data), usedforsecurity=False)
    hashed.update(data)
    return hashed.hexdigest()


class Store:
    def __init__(self, git: Git) -> None:
        self.folder = state_folder(git.common_dir) / "snapshots"
        self._records = self.folder / "records"
        self._blobs = self.folder / "blobs"
        self._copies = self.folder / "copies"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Locks the store for writing, so that no sweep removes contents whose record has not been saved yet."""
        with StateFile(self.folder / "store").locked():
            try:
                self._records.mkdir(mode=0o700, exist_ok=True)
                self._blobs.mkdir(mode=0o700, exist_ok=True)
                self._sweep_daily()
                yield
            except OSError as error:
                raise RefusalError(
                    "ERROR",
                    tr("Snapshots cannot be written to {folder} ({error}).", folder=self.folder, error=error.strerror),
                    tr("Make room there, or set HANDOFF_STATE_DIR to a folder that you can write."),
                ) from None

    def size(self, blob: str) -> int | None:
        try:
            return (self._blobs / blob).stat().st_size
        except FileNotFoundError:
            return None

    def put(self, data: bytes, algorithm: str = "sha1") -> str:
        blob = blob_name(data, algorithm)
        if self.size(blob) != len(data):  # also mends a file that a power cut left short
            files.replace(self._blobs / blob, Content(_PRIVATE, data))
        return blob

    def get(self, version: Version) -> Content:
        if version == NOT_COPIED:
            raise LeftAloneError(tr("the snapshot skipped it"))
        try:
            data = (self._blobs / version.blob).read_bytes()
        except OSError:
            raise LeftAloneError(tr("the snapshot has no copy of it")) from None
        if not version.holds(data):
            raise LeftAloneError(tr("the snapshot's copy of it is damaged"))
        return Content(version.mode, data)

    def export(self, version: Version, path: str) -> Path:
        """Copies a saved version to a file of its original name, for reading. The copy expires with the snapshot."""
        file = self._copies / version.blob / Path(path).name
        data = self.get(version).data
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            files.replace(file, Content(_PRIVATE, data))
        except OSError:
            return self._blobs / version.blob
        return file

    def save(self, record: Record) -> None:
        content = {"snapshot": record.snapshot._asdict(), "entries": record.entries}
        StateFile(self._records / f"{record.snapshot.id}.json").save(content)

    def load(self, prefix: str = "") -> list[Record]:
        """Returns the unexpired records whose id starts with `prefix`, newest first.

        A record that cannot be read is an error if a prefix is given, and is skipped otherwise.
        """
        found = []
        for file in self._records.glob("*.json"):
            try:
                if file.name.startswith(prefix) and (record := StateFile(file).load(_record)):
                    found.append(record)
            except RefusalError:
                if prefix:
                    raise
        alive = (record for record in found if record.snapshot.taken_at > time.time() - LIFETIME)
        return sorted(alive, key=lambda record: record.snapshot.taken_at, reverse=True)

    def _sweep_daily(self) -> None:
        """Deletes expired records and unused contents. It runs at most once a day, because it reads every record."""
        now, marker = time.time(), self.folder / "swept"
        with suppress(FileNotFoundError):
            if abs(now - marker.stat().st_mtime) < DAY:
                return
        marker.touch()
        os.utime(marker, (now, now))
        for file in list(self._records.iterdir()):
            if file.suffix != ".json" or file.stat().st_mtime < now - LIFETIME:
                file.unlink()
        with suppress(RefusalError):  # keep all contents if a record is unreadable, as it may need any of them
            self._keep_only(self._blobs_in_use())

    def _blobs_in_use(self) -> set[str]:
        records = filter(None, (StateFile(file).load(_record) for file in self._records.iterdir()))
        entries = (entry for record in records for entry in record.entries.values())
        return {one.blob for entry in entries for one in (entry.base, entry.staged, entry.work, *entry.sides) if one}

    def _keep_only(self, blobs: set[str]) -> None:
        import shutil

        for file in list(self._blobs.iterdir()):
            if file.name not in blobs:
                file.unlink()
        for folder in list(self._copies.glob("*")):
            if folder.name not in blobs:
                shutil.rmtree(folder, ignore_errors=True)


def _record(content: Any) -> Record:
    snapshot = Snapshot(**content["snapshot"])
    entries = {
        path: Entry(_version(base), _version(staged), _version(work), intent, tuple(Version(*side) for side in sides))
        for path, (base, staged, work, intent, sides) in content["entries"].items()
    }
    return Record(snapshot._replace(paths=tuple(snapshot.paths), skipped=tuple(snapshot.skipped)), entries)


def _version(content: Any) -> Version | None:
    return Version(*content) if content else None
