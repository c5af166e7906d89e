"""Changing a header file's `CURRENT_HEAD_SHA`, and not one other byte."""

import re
from dataclasses import replace
from itertools import islice

from bot.core.decoding import codec_of, decode_text
from bot.core.header.fold import SHA
from bot.core.header.model import Header
from bot.core.header.reader import read_header

_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_MOST_PLACES = 20


def with_sha(data: bytes, new: str) -> bytes | None:
    """Returns the file with the new SHA, or None if no replacement changes only that field.

    The old SHA may also appear in `BASE_SHA` or in prose, and a link holds it twice. So this replaces one occurrence,
    then two neighbouring ones, and so on, until the file reads as the same header with the new SHA.
    """
    header = _header(data)
    if not (header and (old := header.text(SHA))):
        return None
    codec = codec_of(data)
    wanted = replace(header, values={**header.values, SHA: new})
    text = data.decode(codec)
    found = islice(re.finditer(f"{old[:7]}[0-9a-f]*", text.translate(_NARROW), re.IGNORECASE), _MOST_PLACES)
    places = [[len(text[:at].encode(codec)) for at in place.span()] for place in found]
    for length in range(1, len(places) + 1):
        for first in range(len(places) - length + 1):
            changed = data
            for start, end in reversed(places[first : first + length]):
                changed = changed[:start] + new.encode(codec) + changed[end:]
            if _header(changed) == wanted:
                return changed
    return None


def _header(data: bytes) -> Header | None:
    return read_header(decode_text(data)).header
