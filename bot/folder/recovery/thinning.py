"""Keeping the store within its age and its size."""

import json
import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from bot.folder.recovery import first_format
from bot.folder.recovery.model import DAY, LIFETIME, read_entry
from bot.folder.recovery.store import OPEN

_DEFAULT_MB = 500


def size_limit() -> int:
    """The most bytes that one repository's store may take."""
    given = os.environ.get("HANDOFF_SNAPSHOT_MB", "").strip()
    return ((int(given) if given.isdecimal() else 0) or _DEFAULT_MB) * 1024 * 1024


def thin(database: sqlite3.Connection, folder: Path, newest: str) -> None:
    """Drops what has expired, and while the store is too large the oldest snapshots, routine ones first."""
    if _is_due(folder / "swept"):
        database.execute("DELETE FROM snapshots WHERE taken_at < ?", [time.time() - LIFETIME])
        _drop_unused(database, folder)
        first_format.expire(folder)
    if _size(database) <= size_limit():
        return
    # The two latest go last, because one of them is the copy from before the call that has just run.
    order = "number > (SELECT max(number) - 2 FROM snapshots), routine DESC, taken_at"
    left = database.execute(f"SELECT number FROM snapshots WHERE id != ? ORDER BY {order}", [newest]).fetchall()
    while left and _size(database) > 0.9 * size_limit():  # the margin spares the next copies this work
        count = len(left) // 10 + 1
        database.executemany("DELETE FROM snapshots WHERE number = ?", left[:count])
        del left[:count]
        _drop_unused(database, folder)


def _is_due(marker: Path) -> bool:
    """True once a day."""
    now = time.time()
    with suppress(FileNotFoundError):
        if abs(now - marker.stat().st_mtime) < DAY:
            return False
    marker.touch()
    os.utime(marker, (now, now))
    return True


def _size(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _drop_unused(database: sqlite3.Connection, folder: Path) -> None:
    import shutil

    database.execute(
        "DELETE FROM entries WHERE NOT EXISTS"
        " (SELECT 1 FROM snapshots WHERE series = entries.series AND number >= since AND number < until)"
    )
    # Where a series has lost its latest snapshots, the rows that they had ended hold for its latest one again.
    database.execute(
        "UPDATE entries SET until = :open WHERE until < :open"
        " AND until > (SELECT max(number) FROM snapshots WHERE series = entries.series)",
        {"open": OPEN},
    )
    entries = (read_entry(json.loads(entry)) for (entry,) in database.execute("SELECT entry FROM entries"))
    used = {version.blob for entry in entries for version in entry.versions}
    unused = [row for row in database.execute("SELECT DISTINCT blob FROM contents") if row[0] not in used]
    database.executemany("DELETE FROM contents WHERE blob = ?", unused)
    database.execute("DELETE FROM pieces WHERE name NOT IN (SELECT piece FROM contents)")
    for exported in list(folder.glob("copies/*")):
        if exported.name not in used:
            shutil.rmtree(exported, ignore_errors=True)
