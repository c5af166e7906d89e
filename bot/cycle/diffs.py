"""Showing one file's change."""

import difflib
import io
from itertools import islice

from bot.cycle.model import Change
from bot.language import tr


def diff(change: Change) -> str:
    old = "/dev/null" if change.before is None else f"a/{change.path}"
    head = f"--- {old}\n+++ b/{change.path}\n"
    if change.before == change.after:
        return head + tr("(unchanged)") + "\n"
    sides = (change.before or b"", change.after)
    if not any(sides) or any(b"\0" in side for side in sides):
        return head + tr("({size:,} bytes, not shown as text)", size=len(change.after)) + "\n"
    before, after = (io.BytesIO(side).readlines() for side in sides)
    lines = islice(difflib.diff_bytes(difflib.unified_diff, before, after), 2, None)
    ended = (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
    return head + _readable(b"".join(ended))


def _readable(patch: bytes) -> str:
    """Decodes a patch as UTF-8 or CP932, line by line, because its two sides may be in different encodings."""
    lines = []
    for line in patch.split(b"\n"):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(line.decode("cp932", errors="replace"))
    return "\n".join(lines)
