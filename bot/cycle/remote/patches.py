"""A file's diff with no git, which many hosts leave out of a server's image."""

import difflib
import io
from itertools import takewhile

_CONTEXT = 3
_MOST_LINES = 3000  # from the first change on. difflib's time grows with the square of that.


def patch(before: bytes, after: bytes) -> bytes:
    """A unified diff. It is empty if a side is binary, or too long to compare."""
    old, new = (io.BytesIO(side).readlines() for side in (before, after))
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
    if b"\0" in before + after or (same < len(old) and max(len(old), len(new)) - same > _MOST_LINES):
        return b""
    # Lines that are all different match at once, so a long history with many like lines stays quick.
    skipped = [b"\0%d" % number for number in range(same - _CONTEXT)]
    old, new = (skipped + side[len(skipped) :] for side in (old, new))
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, n=_CONTEXT)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
