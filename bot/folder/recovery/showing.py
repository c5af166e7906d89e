"""A snapshot's changes as a unified diff, for reading."""

from collections.abc import Iterator
from difflib import unified_diff

from bot.folder.recovery.files import LeftAloneError
from bot.folder.recovery.model import Record, Version
from bot.folder.recovery.store import Store
from bot.language import tr
from bot.render.escape import printable


def as_diff(store: Store, record: Record) -> str:
    """Compares each saved file with its version in the commit that was checked out."""
    lines: list[str] = []
    for path, entry in record.entries.items():
        try:
            lines += _diff(store, printable(path), entry.base, entry.work)
        except LeftAloneError as reason:
            lines.append(f"{printable(path)}: {reason}\n")
    return "".join(lines)


def _diff(store: Store, path: str, old: Version | None, new: Version | None) -> Iterator[str]:
    names = (f"a/{path}" if old else "/dev/null", f"b/{path}" if new else "/dev/null")
    before, after = (store.get(version).data if version else b"" for version in (old, new))
    if before == after:
        yield tr("{path}: no line differs", path=path) + "\n"
    elif b"\0" in before or b"\0" in after:
        yield f"Binary files {names[0]} and {names[1]} differ\n"
    else:
        for line in unified_diff(_lines(before), _lines(after), *names):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _lines(data: bytes) -> list[str]:
    *whole, last = data.decode(errors="replace").split("\n")
    return [f"{line}\n" for line in whole] + ([last] if last else [])
