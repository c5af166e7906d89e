"""Reading time on the worst known texts, at GitHub's limit and a tenth of it: `python -m benchmarks.reader`."""

import time
from collections.abc import Callable
from itertools import count

from bot.core.header.reader import MAX_TEXT_BYTES, read_header
from bot.core.header.slash_commands import read_commands

# The ending defeats any shortcut for texts without a header or a command.
ENDING = "\n\nThat is all.\n\nWORK_ITEM_ID: pay-1\n\n/handoff `status` -->"

# Name: (opening, repeated part). `@` becomes a counter, so that no two lines are alike.
TEXTS = {
    "one-letter lines": ("", "a\n"),
    "distinct short lines": ("", "@\n"),
    "wrapped value": ("/handoff set NEXT_ACTION: a\nNEXT_ACTION: a\n", "a\n"),
    "bullets": ("", "- @\n"),
    "empty bullets": ("", "-\n"),
    "nested lists": ("", "- " * 40 + "a\n"),
    "quotes": ("", ">\n"),
    "nested quotes": ("", "> - " * 20 + "@\n"),
    "quoted fields": ("", ">WORK_ITEM_ID:<@>\n"),
    "fences": ("", "```\n"),
    "backticks": ("", "`\n"),
    "comment openers": ("a ", "<!--"),
    "comments": ("", "<!--@-->\n"),
    "lines in a comment": ("<!--", "a\n"),
    "angle brackets": ("", "<\n"),
    "line break tags": ("", "@<br>"),
    "brackets in a SHA": ("CURRENT_HEAD_SHA: ", "[a]("),
    "table rows": ("", "|@|b|\n"),
    "unknown keys": ("", "@:\n"),
    "near-miss keys": ("", "WORK_ITEM@: a\n"),
    "one field, repeated": ("", "PR:@\n"),
    "unfilled templates": ("", "WORK_ITEM_ID:<@>\n\na\n"),
    "actions on one line": ("AUTHORIZED_ACTIONS: ", "@,"),
    "actions with slashes": ("AUTHORIZED_ACTIONS: ", "@/"),
    "actions on many lines": ("AUTHORIZED_ACTIONS:\n", "a\n"),
    "many action lists": ("", "AUTHORIZED_ACTIONS: " + "a@,b@/c@,d@," * 20 + "\n"),
    "conditions in a list": ("AUTHORIZED_ACTIONS: " + "merge, a after b, (c), no d/e; " * 300 + "\n", "a\n"),
    "reports": ("", "Prohibited actions: " + "a@ b/c@, " * 20 + "\n\nThat is so.\n\n"),
    "unchanged fields": ("", "WORK_ITEM_ID: same (@)\n"),
    "remarks on IDs": ("", "WORK_ITEM_ID: TBD@" + " ([" * 300 + "\n"),
    "citations": ("WORK_ITEM_ID: a", "【†"),
    "mail fields": ("", "From: @\nOn 1 @\n"),
    "source code": ("```js\n", "ROLE: @\n"),
    "lists of nothing": ("", "SUCCESSOR_WORK_ITEM:" + "-," * 1000 + "<@>\n"),
    "nested backticks": ("WORK_ITEM_ID: " + "`" * 9000 + "a", "`" * 8999 + "a"),
    "addresses in a SHA": ("CURRENT_HEAD_SHA: ", "http://"),
    "escaped line breaks": ("ROLE: a\\nROLE: a", "\\na"),
    "combining marks": ("WORK_ITEM_ID: a", "\u0315\u0300"),
    "commands": ("", "/handoff set PR:@\n"),
    "syncs": ("", "/handoff sync abcdef@\n"),
}


def build(opening: str, part: str, size: int) -> str:
    pieces, room = [opening], size - len((opening + ENDING).encode())
    for number in count():
        piece = part.replace("@", f"{number:x}")
        room -= len(piece.encode())
        if room < 0:
            break
        pieces.append(piece)
    return "".join(pieces) + ENDING


def seconds(read: Callable[[str], object], text: str) -> float:
    """The best of five, in processor time, which other work on the machine disturbs least."""
    times = []
    for _ in range(5):
        start = time.process_time()
        read(text)
        times.append(time.process_time() - start)
    return min(times)


def report() -> None:
    print(f"Seconds to read {MAX_TEXT_BYTES:,} bytes, and the ratio to a tenth of that")
    print(f"{'':24}{'read_header':>16}{'read_commands':>16}")
    for name, (opening, part) in TEXTS.items():
        large, small = build(opening, part, MAX_TEXT_BYTES), build(opening, part, MAX_TEXT_BYTES // 10)
        row = f"{name:24}"
        for read in (read_header, read_commands):
            took = seconds(read, large)
            row += f"{took:9.3f}{took / max(seconds(read, small), 1e-6):6.1f}x"
        print(row)


if __name__ == "__main__":
    report()
