"""The store of snapshots: one SQLite file outside the repository, so no gc can prune it and no push can send it.

A working tree's snapshots form a series. A row of `entries` holds for a range of them, so a snapshot adds rows only for
what changed. Contents are cut into compressed pieces, so the versions of a growing file share all but their end.
"""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from bot.core.refusal import RefusalError
from bot.folder.recovery import files, first_format
from bot.folder.recovery.files import Content, LeftAloneError
from bot.folder.recovery.model import LIFETIME, NOT_COPIED, Entry, Record, Snapshot, Version, blob_name, read_entry
from bot.language import tr
from bot.local.git import Git
from bot.local.state import StateFile, digest, state_folder

_FORMAT = 2
_PIECE = 64 * 1024
_PRIVATE = 0o100600
OPEN = 2**62  # the end of a range that includes the series' latest snapshot
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN;
CREATE TABLE snapshots (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT, series TEXT, first_taken_at REAL, taken_at REAL, routine INTEGER,
    root BLOB, label BLOB, skipped TEXT
);
CREATE TABLE entries (series TEXT, until INTEGER, path BLOB, since INTEGER, entry TEXT, owners TEXT, stat TEXT,
    PRIMARY KEY (series, until, path)) WITHOUT ROWID;
CREATE TABLE contents (blob TEXT, position INTEGER, piece TEXT, PRIMARY KEY (blob, position)) WITHOUT ROWID;
CREATE TABLE pieces (name TEXT PRIMARY KEY, data BLOB);
CREATE INDEX by_series ON snapshots (series, number);
PRAGMA user_version = {_FORMAT};
COMMIT;
"""


class Row(NamedTuple):
    """One path as it is stored. It stays as text, because most rows are only compared."""

    entry: str
    owners: str  # one on each line
    stat: str  # the file's metadata when it was read, or empty if it must be read again


class Store:
    def __init__(self, git: Git) -> None:
        self.folder = state_folder(git.common_dir) / "snapshots"
        self.file = self.folder / "snapshots.db"
        self._root = str(git.root)
        self._series = digest(self._root)
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Everything written inside is kept together or not at all. A damaged store is set aside."""
        with StateFile(self.folder / "store").locked(), self._opened(write=True) as database, database:
            yield database

    @contextmanager
    def _opened(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        if self._connection:
            yield self._connection
            return
        try:
            on_disk = write or (self.file.exists() and self.file.stat().st_size > 0)
            with closing(sqlite3.connect(self.file if on_disk else ":memory:", timeout=20)) as database:
                self._connection = database
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > _FORMAT:
                    cause = tr("{path} was written by a newer Handoff.", path=self.file)
                    raise RefusalError("ERROR", cause, tr("Upgrade Handoff."))
                if not version:
                    database.executescript(_SCHEMA)
                database.execute("PRAGMA synchronous = NORMAL")
                yield database
        except (OSError, sqlite3.Error) as error:
            if write and getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                self.file.replace(self.file.with_suffix(f".damaged-{time.time_ns()}"))
            raise RefusalError(
                "ERROR",
                tr("The snapshots in {folder} cannot be used ({error}).", folder=self.folder, error=error),
                tr("Make room there, or set HANDOFF_STATE_DIR to a folder that you can write."),
            ) from None
        finally:
            self._connection = None

    def has(self, blob: str) -> bool:
        with self._opened() as database:
            return bool(database.execute("SELECT 1 FROM contents WHERE blob = ?", [blob]).fetchone())

    def put(self, data: bytes, algorithm: str = "sha1") -> str:
        blob = blob_name(data, algorithm)
        if self.has(blob):
            return blob
        with self._opened() as database:
            for position in range(0, len(data) or 1, _PIECE):
                piece = data[position : position + _PIECE]
                name = blob_name(piece)
                if not database.execute("SELECT 1 FROM pieces WHERE name = ?", [name]).fetchone():
                    database.execute("INSERT INTO pieces VALUES (?, ?)", [name, zlib.compress(piece, 1)])
                database.execute("INSERT INTO contents VALUES (?, ?, ?)", [blob, position, name])
        return blob

    def get(self, version: Version) -> Content:
        if version == NOT_COPIED:
            raise LeftAloneError(tr("the snapshot skipped it"))
        with self._opened() as database:
            query = "SELECT data FROM contents JOIN pieces ON name = piece WHERE blob = ? ORDER BY position"
            pieces = [piece for (piece,) in database.execute(query, [version.blob])]
        try:
            data = b"".join(map(zlib.decompress, pieces)) if pieces else first_format.content(self.folder, version.blob)
        except zlib.error:
            raise LeftAloneError(tr("the snapshot's copy of it is damaged")) from None
        if data is None:
            raise LeftAloneError(tr("the snapshot has no copy of it"))
        if not version.holds(data):
            raise LeftAloneError(tr("the snapshot's copy of it is damaged"))
        return Content(version.mode, data)

    def export(self, version: Version, path: str) -> Path:
        """Copies a saved version to a file of its original name, for reading. The copy expires with the snapshot."""
        file = self.folder / "copies" / version.blob / Path(path).name
        files.write(file.parent, file.name, Content(_PRIVATE, self.get(version).data))
        return file

    def latest_rows(self, only: Iterable[str] | None = None) -> dict[str, Row]:
        """The rows of this working tree's latest snapshot, or those of some paths."""
        with self._opened() as database:
            query = "SELECT path, entry, owners, stat FROM entries WHERE series = ? AND until = ?"
            key = [self._series, OPEN]
            found: Iterable[Any] = (
                database.execute(query, key)
                if only is None
                else [
                    row for path in only for row in database.execute(f"{query} AND path = ?", [*key, os.fsencode(path)])
                ]
            )
            return {os.fsdecode(row[0]): Row(*row[1:]) for row in found}

    def save(
        self, label: str, before: Mapping[str, Row], rows: Mapping[str, Row], skipped: Sequence[str], *, routine: bool
    ) -> str:
        """Adds a snapshot after the one with the rows `before`, or renews that one if they are the same."""
        differing = [path for path in {*before, *rows} if before.get(path) != rows.get(path)]
        touched = {path for path in differing if path in before and path in rows and before[path][:2] == rows[path][:2]}
        changed = [path for path in differing if path not in touched]
        with self._opened() as database:
            database.executemany(
                "UPDATE entries SET stat = ? WHERE series = ? AND until = ? AND path = ?",
                ((rows[path].stat, self._series, OPEN, os.fsencode(path)) for path in touched),
            )
            query = "SELECT number, id, skipped FROM snapshots WHERE series = ? ORDER BY number DESC"
            latest = database.execute(f"{query} LIMIT 1", [self._series]).fetchone()
            if changed or not latest or latest[2] != json.dumps(skipped):
                return self._add(self._series, label, {path: rows.get(path) for path in changed}, skipped, routine)
            database.execute(
                "UPDATE snapshots SET taken_at = :now, label = CASE WHEN :routine > routine THEN label ELSE :label END,"
                " routine = routine AND :routine WHERE number = :number",
                {"now": time.time(), "routine": routine, "label": os.fsencode(label), "number": latest[0]},
            )
            return str(latest[1])

    def save_apart(self, label: str, rows: Mapping[str, Row]) -> str:
        """Adds a snapshot that belongs to no working tree's series."""
        return self._add(os.urandom(8).hex(), label, rows, (), routine=False)

    def _add(
        self, series: str, label: str, changed: Mapping[str, Row | None], skipped: Sequence[str], routine: bool
    ) -> str:
        name, now = os.urandom(6).hex(), time.time()
        with self._opened() as database:
            number = database.execute(
                "INSERT INTO snapshots VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                [name, series, now, now, routine, os.fsencode(self._root), os.fsencode(label), json.dumps(skipped)],
            ).lastrowid
            database.executemany(
                "UPDATE entries SET until = ? WHERE series = ? AND until = ? AND path = ?",
                ((number, series, OPEN, os.fsencode(path)) for path in changed),
            )
            database.executemany(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
                ((series, OPEN, os.fsencode(path), number, *row) for path, row in changed.items() if row),
            )
        return name

    def load(self, prefix: str = "", most: int = 20) -> list[Record]:
        """Returns the newest unexpired records whose id starts with `prefix`, newest first."""
        found = self._records("substr(id, 1, ?) = ? ORDER BY taken_at DESC LIMIT ?", [len(prefix), prefix, most])
        found += first_format.load(self.folder, prefix)
        return sorted(found, key=lambda record: record.snapshot.taken_at, reverse=True)[:most]

    def last_before(self, moment: float) -> Record | None:
        """Returns the snapshot that was this working tree's latest at that time."""
        found = self._records("series = ? AND first_taken_at < ? ORDER BY number DESC LIMIT 1", [self._series, moment])
        found = found or [
            record
            for record in first_format.load(self.folder)
            if record.snapshot.root == self._root and record.snapshot.taken_at < moment
        ]
        return max(found, key=lambda record: record.snapshot.taken_at, default=None)

    def _records(self, condition: str, values: Iterable[object]) -> list[Record]:
        found = []
        with self._opened() as database:
            query = "SELECT number, series, id, taken_at, label, root, skipped FROM snapshots WHERE taken_at > ? AND "
            chosen = database.execute(query + condition, [time.time() - LIFETIME, *values]).fetchall()
            for number, series, name, taken_at, label, root, skipped in chosen:
                query = "SELECT path, entry, owners FROM entries WHERE series = ? AND until > ? AND since <= ?"
                entries: dict[str, Entry] = {}
                owners = {}
                for path, entry, names in sorted(database.execute(query, [series, number, number])):
                    entries[os.fsdecode(path)] = read_entry(json.loads(entry))
                    if names:
                        owners[os.fsdecode(path)] = names.split("\n")[:-1]
                paths = tuple(path for path, entry in entries.items() if entry.work != NOT_COPIED)
                about = (name, taken_at, os.fsdecode(label), os.fsdecode(root))
                found.append(Record(Snapshot(*about, paths, tuple(json.loads(skipped)), owners), entries))
        return found


def owners_text(owners: Iterable[str]) -> str:
    """Owners as a row holds them."""
    return "".join([f"{owner}\n" for owner in owners])
