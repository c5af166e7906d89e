"""Undoing what saving, pasting and terminals do to a diff. A file's own bytes in it stay as they are."""

import codecs
import re
from contextlib import suppress

from bot.core.decoding import decode_text

_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_COLOURED_HEADER = re.compile(rb"^(?:\x1b\[[0-9;]*m)+(?:diff |--- |@@)", re.MULTILINE)
_FIRST_HEADER = re.compile(rb"^([ \t>]*)(?:diff --(?:git|cc) .*|--- .*\n\1\+\+\+ .*)", re.MULTILINE)


def diff_lines(data: bytes) -> list[bytes]:
    """Without their line feeds. A carriage return that is left belongs to the file."""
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
    # Git ends no header with a carriage return, so these were added to every line afterwards.
    for _ in range(len(header[0]) - len(header[0].rstrip(b"\r"))):
        lines = [line.removesuffix(b"\r") for line in lines]
    if margin := header[1]:  # indented or quoted in Markdown
        lines = [b"" if line == margin.rstrip() else line.removeprefix(margin) for line in lines]
    return lines
