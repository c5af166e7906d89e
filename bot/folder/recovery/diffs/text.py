"""Undoing what editors, pasting and terminals do to a saved diff, while keeping the bytes of the files in it."""

import codecs
import re
from contextlib import suppress

from bot.core.decoding import decode_text

_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_COLOURED_HEADER = re.compile(rb"^(?:\x1b\[[0-9;]*m)+(?:diff |--- |@@)", re.MULTILINE)
_FIRST_HEADER = re.compile(rb"^([ \t>]*)(?:diff --(?:git|cc) .*|--- .*\n\1\+\+\+ .*)", re.MULTILINE)


def diff_lines(data: bytes) -> list[bytes]:
    """Splits a diff into lines without line feeds. Any carriage return that remains is part of the file's content."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:4]:
        with suppress(ValueError):
            data = decode_text(data).encode()
    data = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\0\x1a")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if _COLOURED_HEADER.search(data):
        data = _COLOUR.sub(b"", data)
    lines = data.removesuffix(b"\n").split(b"\n")
    if not (header := _FIRST_HEADER.search(data)):
        return lines
    # Git never ends a header with a carriage return, so any found there were added to every line later. Remove them.
    for _ in range(len(header[0]) - len(header[0].rstrip(b"\r"))):
        lines = [line.removesuffix(b"\r") for line in lines]
    if margin := header[1]:  # indented or quoted in Markdown
        lines = [b"" if line == margin.rstrip() else line.removeprefix(margin) for line in lines]
    return lines
