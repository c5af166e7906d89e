"""Showing one file's change, with git's own algorithm."""

from bot.cycle.model import Change
from bot.language import tr
from bot.local.git import Git


def diff(git: Git, change: Change) -> str:
    old = "/dev/null" if change.before is None else f"a/{change.path}"
    head = f"--- {old}\n+++ b/{change.path}\n"
    if change.before == change.after:
        return head + tr("(unchanged)") + "\n"
    blobs = (git.write_blob(data) for data in (change.before or b"", change.after))
    _, mark, hunks = git.run("diff", "--no-color", "--no-ext-diff", "--no-textconv", *blobs).partition(b"\n@@")
    if not hunks:
        return head + tr("({size:,} bytes, not shown as text)", size=len(change.after)) + "\n"
    return head + _readable(mark[1:] + hunks)


def _readable(patch: bytes) -> str:
    """Decodes a patch as UTF-8 or CP932, line by line, because its two sides may be in different encodings."""
    lines = []
    for line in patch.split(b"\n"):
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            lines.append(line.decode("cp932", errors="replace"))
    return "\n".join(lines)
