"""Snapshots of format 1: a JSON file each, and their contents as plain files. They are read until they expire."""

import time
from pathlib import Path
from typing import Any

from bot.core.refusal import RefusalError
from bot.folder.recovery.labels import outline
from bot.folder.recovery.model import LIFETIME, Record, Snapshot, read_entry
from bot.local.state import StateFile


def load(folder: Path, prefix: str = "") -> list[Record]:
    """The unexpired records whose id starts with `prefix`. Without a prefix, one that cannot be read is skipped."""
    found = []
    for file in folder.glob("records/*.json"):
        try:
            if file.name.startswith(prefix) and (record := StateFile(file).load(_record)):
                found.append(record)
        except RefusalError:
            if prefix:
                raise
    return [record for record in found if record.snapshot.taken_at > time.time() - LIFETIME]


def content(folder: Path, blob: str) -> bytes | None:
    try:
        return (folder / "blobs" / blob).read_bytes()
    except OSError:
        return None


def expire(folder: Path) -> None:
    """Deletes expired records, and with the last of them all contents."""
    for file in list(folder.glob("records/*")):
        if file.stat().st_mtime < time.time() - LIFETIME:
            file.unlink()
    if not any(folder.glob("records/*")):
        for file in list(folder.glob("blobs/*")):
            file.unlink()


def _record(stored: Any) -> Record:
    snapshot = Snapshot(**stored["snapshot"])
    if snapshot.label.startswith("before "):  # the rest is a command line as it was typed
        snapshot = snapshot._replace(label=f"before {outline(snapshot.label.removeprefix('before '), snapshot.root)}")
    entries = {path: read_entry(entry) for path, entry in stored["entries"].items()}
    return Record(snapshot._replace(paths=tuple(snapshot.paths), skipped=tuple(snapshot.skipped)), entries)
