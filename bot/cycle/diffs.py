"""Showing one file's change."""

from bot.cycle.model import Change
from bot.cycle.trees import Tree
from bot.language import tr


def diff(tree: Tree, change: Change) -> str:
    old = "/dev/null" if change.before is None else f"a/{change.path}"
    head = f"--- {old}\n+++ b/{change.path}\n"
    if change.before == change.after:
        return head + tr("(unchanged)") + "\n"
    _, mark, hunks = tree.diff(change.before or b"", change.after).partition(b"\n@@")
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
